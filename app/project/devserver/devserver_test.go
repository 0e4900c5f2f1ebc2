package devserver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	"porthole/internal/local"
	"porthole/internal/process"
)

const serveFolder = "exec php -S 127.0.0.1:$PORT"

func newManager(t *testing.T) *Manager {
	m := New(Options{})
	t.Cleanup(m.Close)
	return m
}

func localhost(port int) string { return fmt.Sprint("http://localhost:", port) }

// serve starts a server as the person would, in a terminal of their own.
func serve(t *testing.T, dir, host string, port int) {
	t.Helper()
	p, err := process.Start(process.Shell(dir, fmt.Sprintf("exec php -S %s:%d", host, port)))
	pt.Must(t, err)
	t.Cleanup(p.Stop)
	pt.Must(t, Await(t.Context(), fmt.Sprintf("http://%s:%d", host, port), time.Minute))
}

func get(t *testing.T, address string) string {
	t.Helper()
	response, err := local.Get(t.Context(), address)
	pt.Must(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestSitesAreThoseOfTheFolder(t *testing.T) {
	dir := pt.New(t, pt.Files{
		"web/index.php":    `<?php header("Location: /login.html");`,
		"web/login.html":   "<title> Tea &amp;\n café </title>",
		"six/index.html":   "<title>Six</title>",
		"mail/index.html":  "<title>Mailpit</title>",
		"trees/fix/.git":   "gitdir: /repo/.git/worktrees/fix",
		"trees/fix/a.html": "",
	})
	mail, web, six, worktree, other := pt.FreePort(t), pt.FreePort(t), pt.FreePort(t), pt.FreePort(t), pt.FreePort(t)
	serve(t, filepath.Join(dir, "mail"), "127.0.0.1", mail)
	serve(t, filepath.Join(dir, "web"), "127.0.0.1", web)
	serve(t, filepath.Join(dir, "six"), "[::1]", six)
	serve(t, filepath.Join(dir, "trees/fix"), "127.0.0.1", worktree)
	serve(t, t.TempDir(), "127.0.0.1", other)

	m := newManager(t)
	titles := map[string]string{}
	pt.Await(t, "three sites are listed", func() bool {
		for _, site := range m.Sites(t.Context(), dir) {
			titles[site.URL] = site.Title
		}
		return len(titles) >= 3
	})
	if want := map[string]string{localhost(web): "Tea & café", localhost(six): "Six", localhost(mail): "Mailpit"}; !reflect.DeepEqual(titles, want) {
		t.Errorf("got %v, want %v", titles, want)
	}
	for address, want := range map[string]bool{
		localhost(web) + "/cart": true, fmt.Sprint("http://shop.localhost:", web): true, fmt.Sprint("http://[::1]:", six): true,
		localhost(mail): false, localhost(worktree): false, localhost(other): false,
	} {
		if got := m.Owns(t.Context(), dir, address); got != want {
			t.Errorf("Owns(%s) = %v", address, got)
		}
	}
	if base, _ := m.Base(t.Context(), dir); base != localhost(min(web, six)) {
		t.Errorf("base %s", base)
	}
}

func TestDeclaredSites(t *testing.T) {
	dir := pt.New(t, pt.Files{
		".env": "\ufeffWEB=8081\r\nnot a line\rHOST=shop.test\rexport APP_URL=\"https://${HOST}/app\" # ours",
		"docker-compose.yml": `
services:
  db: {ports: ["5432:5432"]}
  long: {ports: [{target: 80, published: 8083}]}
  web:
    ports: ["${WEB:-80}:80", "127.0.0.1:${UNSET:-8082}:3000/tcp", "8443:443", "53:53/udp", 9000]`,
	})
	var got []string
	for _, site := range declared(dir, project.Config{Servers: []project.Server{{URL: "https://shop.example"}}}) {
		got = append(got, site.Name+" "+site.URL)
	}
	want := []string{"APP_URL https://shop.test", "long " + localhost(8083), "web " + localhost(8081), "web " + localhost(8082), "web https://localhost:8443"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestOnlyABrokenComposeFileIsAProblem(t *testing.T) {
	dir := pt.New(t, pt.Files{
		"compose.yaml":          "x-base: &base {ports: ['80:80']}\nservices: {web: {<<: *base}}",
		"compose.override.yaml": "services:\n  web: {ports: !reset null}\n  api: {ports: !override ['81:80']}",
	})
	pt.Must(t, ComposeProblem(dir))
	pt.Write(t, dir, pt.Files{"docker-compose.yml": "services:\n  web:\n\tports: []"})
	if got := fmt.Sprint(ComposeProblem(dir)); !strings.Contains(got, "docker-compose.yml") || !strings.Contains(got, "line 3") {
		t.Errorf("the problem is %s", got)
	}
}

func TestEachCheckoutGetsItsOwnServers(t *testing.T) {
	web, api := pt.FreePort(t), pt.FreePort(t)
	files := pt.Files{
		"index.php": `<?php echo __DIR__, " ", getenv("PORT_API");`,
		project.ConfigFile: fmt.Sprintf(`{"servers": [{"name": "web", "command": %q, "url": %d},
			{"name": "api", "command": %[1]q, "url": %[3]d}, {"name": "worker", "command": "sleep 600"}]}`, serveFolder, web, api),
	}
	main, clone := pt.New(t, files), pt.New(t, files)
	files[".git"] = "gitdir: /repo/.git/worktrees/fix"
	worktree := pt.New(t, files)

	t.Chdir(clone) // as for `porthole run`; where Porthole itself runs must not matter
	m := newManager(t)
	for _, dir := range []string{worktree, main, clone} {
		pt.Must(t, m.Ensure(t.Context(), dir))
		base, _ := m.Base(t.Context(), dir)
		if (base == localhost(web)) != (dir == main) {
			t.Errorf("%s runs at %s", dir, base)
		}
		if got, want := get(t, base), project.RealPath(dir)+" "+explicitPort(m.Status(dir)[1].URL); got != want {
			t.Errorf("%s serves %q, want %q", base, got, want)
		}
	}
	if m.Owns(t.Context(), clone, localhost(web)) || m.Owns(t.Context(), worktree, localhost(web)) {
		t.Error("another checkout's server counts as the folder's own")
	}

	second := newManager(t)
	if pt.Must(t, second.Ensure(t.Context(), main)); len(second.Status(main)) != 0 {
		t.Errorf("servers that are up were started again: %v", second.Status(main))
	}
	if m.Close(); Answers(t.Context(), localhost(web)) {
		t.Error("a server outlived its manager")
	}
}

func TestWatchedServerRestartsAndReportsWhyItIsDown(t *testing.T) {
	port := pt.FreePort(t)
	dir := pt.New(t, pt.Files{
		"src/build.sh":     "echo one > index.html",
		project.ConfigFile: fmt.Sprintf(`{"servers": [{"name": "web", "command": "sh src/build.sh && %s", "url": %d, "watch": "src"}]}`, serveFolder, port),
	})
	m := newManager(t)
	pt.Must(t, m.Ensure(t.Context(), dir))

	pt.Write(t, dir, pt.Files{"src/build.sh": `printf '\033[31msyntax error\033[0m\n'; exit 3`})
	down, _ := errors.AsType[*DownError](m.Settle(t.Context(), dir))
	if down == nil || down.Reason != "ended with exit status 3" || !strings.HasSuffix(down.Output, "\nsyntax error") {
		t.Fatalf("got %#v", down)
	}

	pt.Write(t, dir, pt.Files{"src/build.sh": "echo three > index.html"})
	pt.Await(t, "it restarts by itself", func() bool { return m.Status(dir)[0].State == Ready })
	if got := get(t, localhost(port)); got != "three\n" {
		t.Errorf("serves %q", got)
	}
}

func TestPackageScriptIsFoundWhereItListens(t *testing.T) {
	port := pt.FreePort(t)
	dir := pt.New(t, pt.Files{"index.html": "", "package.json": fmt.Sprintf(`{"scripts": {"dev": "php -S 127.0.0.1:%d"}}`, port)})
	t.Setenv("npm_config_update_notifier", "false")
	m := newManager(t)
	plan, err := PlanFor(dir)
	pt.Must(t, errors.Join(err, m.Start(plan), m.Settle(t.Context(), dir)))
	if base, _ := m.Base(t.Context(), dir); base != localhost(port) {
		t.Errorf("base %q, want %s", base, localhost(port))
	}

	pt.Write(t, dir, pt.Files{"package.json": `{"scripts": {"dev": "touch untrusted"}}`})
	m.runsOf(dir)[0].attempt().process.Stop()
	pt.Await(t, "the crash is seen", func() bool { return m.Status(dir)[0].State == Down })
	err = m.Settle(t.Context(), dir)
	if _, missing := os.Stat(filepath.Join(dir, "untrusted")); missing == nil || err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("a restart ran a script that nobody had trusted: %v", err)
	}
}

func TestSilentServerTimesOut(t *testing.T) {
	dir := pt.New(t, pt.Files{project.ConfigFile: fmt.Sprintf(`{"servers": [{"command": "sleep 600", "url": %d, "timeout": 50}]}`, pt.FreePort(t))})
	if err := newManager(t).Ensure(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "did not answer at http://localhost:") {
		t.Errorf("got %v", err)
	}
}
