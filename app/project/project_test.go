package project

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
)

func TestConfigAsPeopleWriteIt(t *testing.T) {
	got, err := Load(pt.New(t, pt.Files{ConfigFile: "\ufeff{ // ours\r\n" + `
		"servers": [{"command": "vite", "url": 5173}, {"name": "my api", "url": "app.test/up", "dir": "./api/", "env": {"N": 1}},],
		"checks": "npm test", "data": {"sqlite": "./db/dev.db"}, "mailpit": null}`}))
	pt.Must(t, err)
	want := Config{
		Servers: []Server{
			{Name: "server1", Command: "vite", URL: "http://localhost:5173"},
			{Name: "my api", URL: "http://app.test/up", Dir: "api", Env: map[string]string{"N": "1"}},
		},
		Checks: []string{"npm test"},
		Data:   Data{SQLite: "db/dev.db"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if name := got.Servers[1].PortVariable(); name != "PORT_MY_API" {
		t.Errorf("port variable %s", name)
	}
}

func TestConfigErrorsNameLineAndCause(t *testing.T) {
	for body, want := range map[string]string{
		`"sevrers": []`:                                          `"servers"`,
		`"version": 2, "later": true`:                            `this Porthole reads version 1`,
		`"servers": [{"name": "web"}]`:                           `needs a "command"`,
		`"servers": [{"url": "ftp://localhost"}]`:                `must be an address`,
		`"servers": [{"url": 99999}]`:                            `must be an address`,
		`"servers": [{"url": 1, "env": {"A B": ""}}]`:            `environment variable`,
		`"servers": [{"name":"a","url":1},{"name":"A","url":2}]`: `two servers`,
		`"servers": [{"url": 1, "dir": "../other"}]`:             `inside the project`,
		`"logs": ["/var/log/syslog"]`:                            `inside the project`,
		`"logs": ["[a"]`:                                         `neither a path nor a pattern`,
		`"checks": [" "]`:                                        `empty command`,
		`"data": {"sqlite": "~/other.db"}`:                       `inside the project`,
		`"data": {"snapshot": "dump"}`:                           `both "snapshot" and "restore"`,
		`"data": {"sqlite": "a.db", "restore": "load"}`:          `either "sqlite"`,
	} {
		_, err := parse([]byte("{\n" + body + "\n}"))
		if err == nil || !strings.HasPrefix(err.Error(), ConfigFile+":2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %s", body, err, want)
		}
	}
}

func TestABrokenManifestIsNamedAndAMissingOneIsNot(t *testing.T) {
	if server, err := PackageServer(t.TempDir()); server != nil || err != nil {
		t.Errorf("without one: got %v, %v", server, err)
	}
	dir := pt.New(t, pt.Files{"package.json": "{\n<<<<<<< HEAD\n}"})
	if _, err := PackageServer(dir); err == nil || !strings.HasPrefix(err.Error(), "package.json:2") {
		t.Errorf("with a merge conflict: got %v", err)
	}
}

func TestTrustEndsWithAnyChange(t *testing.T) {
	dir := pt.New(t, pt.Files{"pnpm-lock.yaml": "", "package.json": `{"scripts": {"dev": "npm run -s css && vite", "css": "sass"}}`})
	offered, err := PackageServer(dir)
	pt.Must(t, err)
	server := *offered
	if got, want := ServerCommands(dir, []Server{server})[0].String(), "pnpm run dev\n    dev: npm run -s css && vite\n    css: sass"; got != want {
		t.Errorf("the person is shown %q, want %q", got, want)
	}
	trust := NewTrust(t.TempDir())
	trusted := func(project string, s Server) bool {
		return len(trust.Untrusted(project, ServerCommands(dir, []Server{s}))) == 0
	}
	if trusted(dir, server) {
		t.Fatal("trusted before it was seen")
	}
	pt.Must(t, trust.Grant(dir, ServerCommands(dir, []Server{server})))
	if !trusted(dir, server) {
		t.Fatal("not trusted after Grant")
	}
	if trusted(t.TempDir(), server) {
		t.Error("trusted in another project")
	}
	if trusted(dir, Server{Command: server.Command, Env: map[string]string{"NODE_OPTIONS": "-r ./x"}}) {
		t.Error("trusted with another environment")
	}
	pt.Write(t, dir, pt.Files{"package.json": `{"scripts": {"dev": "npm run -s css && vite", "css": "sass", "precss": "x"}}`})
	if trusted(dir, server) {
		t.Error("trusted after a script was added")
	}
}

func TestSurveySeesOnlySourceChanges(t *testing.T) {
	for _, repository := range []bool{true, false} {
		dir := pt.New(t, pt.Files{
			".gitignore": "out/\n", ConfigFile: `{"data": {"sqlite": "dev.db"}}`,
			"edited.js": "1", "deleted.js": "1", "same.js": "1", "nested/lib.js": "1",
		})
		_, err := git(t.Context(), dir, "init", "-q", "nested")
		pt.Must(t, err)
		if repository {
			_, err = git(t.Context(), dir, "init", "-q")
			pt.Must(t, err)
		}
		before, err := Survey(t.Context(), dir)
		pt.Must(t, err)
		pt.Write(t, dir, pt.Files{
			"edited.js": "22", "src/é new.js": "", "nested/lib.js": "22",
			"out/bundle.js": "", "dev.db": "", "dev.db-wal": "", "storage/logs/laravel.log": "",
		})
		pt.Must(t, os.Remove(filepath.Join(dir, "deleted.js")))
		after, err := Survey(t.Context(), dir)
		pt.Must(t, err)
		if got, want := after.Changes(before), []string{"deleted.js", "edited.js", "nested/lib.js", "src/é new.js"}; !slices.Equal(got, want) {
			t.Errorf("repository %v: got %q, want %q", repository, got, want)
		}
	}
}

func TestLinksDoNotLeadOutOfTheProject(t *testing.T) {
	outside := filepath.Join(pt.New(t, pt.Files{"private": "x"}), "private")
	dir := pt.New(t, pt.Files{".env": "A=1", "app.log": ""})
	pt.Must(t, os.Symlink(outside, filepath.Join(dir, "linked.log")))
	if got := (Config{Logs: []string{"*.log"}}).LogFiles(dir); !slices.Equal(got, []string{"app.log"}) {
		t.Errorf("log files %q", got)
	}
	worktree := t.TempDir()
	if err := (Worktree{Copy: []string{".env*", "linked.log"}}).CopyFiles(dir, worktree); err == nil {
		t.Error("the link was not reported")
	}
	if got := Match(worktree, []string{"."}); !slices.Equal(got, []string{".env"}) {
		t.Errorf("copied %q", got)
	}
}
