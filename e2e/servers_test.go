package e2e

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/internal/ports"
	"porthole/journeys"
)

func TestDevServers(t *testing.T) {
	t.Parallel()
	web, docs, compose := pt.FreePort(t), pt.FreePort(t), pt.FreePort(t)
	config := func(worker string) string {
		return fmt.Sprintf(`{"servers": [{"name": "web", "command": "php -S 127.0.0.1:$PORT", "url": %d},
			{"name": "worker", "command": %q}]}`, web, worker)
	}
	dir := pt.New(t, pt.Files{
		"index.html": "<title>Our app</title>", "docs/index.html": "<title>Our &lt;b>docs</title>",
		"compose.yaml":     fmt.Sprintf(`services: {admin: {ports: ["%d:80"]}}`, compose),
		project.ConfigFile: config("touch ran; echo Waiting for jobs; sleep 600"),
	})
	w := ui.Open(t, ui.Options{Project: dir, Dark: true})
	w.See("No server is running from this folder", "admin in Compose · not answering")
	w.Screenshot("servers-none")

	t.Log("a server that the person starts appears, and a click opens it")
	theirs := startInFolder(t, filepath.Join(dir, "docs"), fmt.Sprintf("php -S [::1]:%d", docs))
	w.See("Our <b>docs")
	w.Screenshot("servers-found")
	w.CheckAccessibility()
	w.Click(ui.Text("Our <b>docs"))
	awaitTitleInPane(t, w, "Our <b>docs")
	w.Click(ui.Role("tab", "Context"))
	w.Await(ui.In(ui.Role("region", "Servers"), ui.Text("Our <b>docs")))
	theirs.Stop()
	w.Gone(ui.In(ui.Role("region", "Servers"), ui.Text("Our <b>docs")))

	t.Log("commands run only once they are trusted, and again when they change")
	start, trust := ui.Button("Start web, worker"), ui.Button("Trust and start")
	w.Click(start)
	w.See("php -S 127.0.0.1:$PORT")
	w.Screenshot("servers-trust")
	w.Click(ui.Button("Cancel"))
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Fatal("a command ran before it was trusted")
	}
	w.Click(start)
	w.Click(trust)
	w.See("Our app", "web is ready")
	w.Click(ui.Button("worker is ready"))
	w.Await(ui.Target{Role: "region", Name: "Output of worker", Text: "Waiting for jobs"})
	stop := func() {
		w.Click(ui.Button("Stop servers"))
		w.See("No server is running from this folder")
	}
	stop()
	w.Click(start)
	w.See("Our app", "web is ready", "worker is ready")
	stop()
	pt.Write(t, dir, pt.Files{project.ConfigFile: config("echo No queue to connect to; exit 4")})
	w.Click(start)
	w.Click(trust)
	w.See("web is ready", "worker ended with exit status 4", "No queue to connect to")
	w.Screenshot("servers-context")
	w.CheckAccessibility()

	t.Log("a mistake in the settings is shown, and the servers end with the app")
	pt.Write(t, dir, pt.Files{project.ConfigFile: `{"server": []}`})
	w.See(`unknown field "server"`)
	w.Await(ui.Button(".porthole/config.json:1"))
	if w.Quit(); portInUse(t, web) {
		t.Error("a server outlived Porthole")
	}
}

// pathWithoutToolchains returns a folder with only the programs that an installed Porthole needs.
func pathWithoutToolchains(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"sh", "git", "bwrap", "xdg-dbus-proxy", "Xvfb"} {
		path, err := exec.LookPath(name)
		pt.Must(t, err)
		pt.Must(t, os.Symlink(path, filepath.Join(dir, name)))
	}
	return dir
}

func TestExampleShopNeedsNoToolchain(t *testing.T) {
	t.Parallel()
	scripted.Isolated(t, tryTheExampleShop) // the shop has a port of its own, which other tests want too
}

func tryTheExampleShop(t *testing.T) {
	w := ui.Open(t, ui.Options{Env: []string{"PATH=" + pathWithoutToolchains(t)}, Size: image.Pt(1280, 720)})
	taken := t.TempDir()
	w.Click(ui.Button("Try the example shop"))
	folder := ui.Role("textbox", "Folder")
	dir := w.Read(folder)
	w.Screenshot("example-dialog")
	w.Fill(folder, taken)
	w.Click(ui.Button("Copy and start"))
	w.See(taken + " already exists")

	w.Fill(folder, dir)
	w.Click(ui.Button("Copy and start"))
	awaitTitleInPane(t, w, "Tea shop")
	stepInPane.Call(w, journeys.Step{Action: journeys.Expect, Target: ui.Role("article", "Sencha")})
	w.Screenshot("example-open")

	t.Log("its tour needs no agent, and leaves the repository as it began")
	tour := ui.Role("group", "Tour")
	sencha := ui.Centre(w.PageBox(ui.Role("heading", "Sencha")))
	w.Click(ui.Button("Start pointing"))
	w.Await(ui.CSS("[aria-pressed=true]"))
	w.ClickAt(sencha)
	w.Click(ui.Button("Make the edit"))
	w.Await(ui.In(ui.Role("group", "Results of the turn"), ui.Text("$23.00")))
	w.Await(ui.In(tour, ui.Text("The card above")))
	w.Screenshot("example-evidence")
	w.CheckAccessibility()
	w.Click(ui.Button("Show the change"))
	w.Await(ui.In(diffList, ui.Text("handlingCents")))
	w.Screenshot("example-undo")
	w.Click(ui.In(toolsPanel, ui.Button("Undo")))
	w.Click(ui.In(anyDialog, ui.Button("Undo")))
	w.Click(ui.In(tour, ui.Button("Finish")))
	w.Gone(tour)
	if got := w.Run("git", "-C", dir, "log", "--format=%s") + w.Run("git", "-C", dir, "status", "--short"); got != "Open the tea shop\n" {
		t.Errorf("git shows %q", got)
	}

	run := w.Command(ui.Binary(t), "run", "--project", dir)
	run.Dir = taken
	if out, err := run.CombinedOutput(); err != nil {
		t.Errorf("its journeys did not pass: %v\n%s", err, out)
	}
}

func TestWorktreeIsSetUpAndServedOnItsOwnPort(t *testing.T) {
	t.Parallel()
	port := pt.FreePort(t)
	dir := filepath.Join(pt.New(t, pt.Files{
		"site/index.html": "<title>Main checkout</title>", "site/.gitignore": ".env", "site/.env": "Worktree",
		"site/" + project.ConfigFile: fmt.Sprintf(`{"servers": [{"name": "web", "command": "php -S 127.0.0.1:$PORT", "url": %d}],
			"worktree": {"copy": ".env", "setup": "echo \"<title>$(cat .env)</title>\" > index.html"}}`, port),
	}), "site")
	w := ui.Open(t, ui.Options{Project: dir, Agent: scripted.NewAgent(t)})
	commitAll(w, dir)
	w.Click(ui.Button("Start web"))
	w.Click(ui.Button("Trust and start"))
	awaitTitleInPane(t, w, "Main checkout")

	w.Click(ui.Button("Actions for site"))
	w.Click(ui.Role("menuitem", "New thread in a worktree"))
	w.Click(ui.Button("Trust and run"))
	w.See("Setting up the worktree")
	w.AwaitIdle()
	w.Click(ui.Button("Start web"))
	awaitTitleInPane(t, w, "Worktree")
	w.Click(ui.Role("tab", "Context"))
	w.Await(ui.In(ui.Role("region", "Servers"), ui.Text("Worktree")))
	if w.Gone(ui.Text(fmt.Sprint("localhost:", port))); !portInUse(t, port) {
		t.Error("the project's own server no longer runs")
	}
}

func portInUse(t *testing.T, port int) bool {
	all, err := ports.Listening()
	pt.Must(t, err)
	return slices.ContainsFunc(all, func(l ports.Listener) bool { return l.Port() == port })
}
