package devserver

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	"porthole/internal/process"
)

var nodeApp = pt.Files{
	"server.js":    `const { greet } = require("./lib/greet"); require("http").createServer((_, res) => res.end(greet)).listen(process.env.PORT, "127.0.0.1")`,
	"lib/greet.js": `exports.greet = "one"`,
	"public/a.js":  "",
	".gitignore":   "*.out",
}

// startNode starts a server as the person would, and returns its address.
func startNode(t *testing.T, dir, command string) (string, *process.Process) {
	t.Helper()
	port := pt.FreePort(t)
	p, err := process.Start(process.Shell(dir, fmt.Sprintf("PORT=%d exec %s", port, command)))
	pt.Must(t, err)
	t.Cleanup(p.Stop)
	address := fmt.Sprint("http://localhost:", port)
	pt.Must(t, Await(t.Context(), address, time.Minute))
	return address, p
}

func freshen(t *testing.T, m *Manager, dir string, edit pt.Files) (stale []string) {
	t.Helper()
	pt.Write(t, dir, edit)
	files, err := project.Survey(t.Context(), dir)
	pt.Must(t, err)
	for _, server := range m.Freshen(t.Context(), dir, files) {
		stale = append(stale, server.Files...)
	}
	return stale
}

func TestServerOnOldCodeIsNamed(t *testing.T) {
	t.Parallel()
	dir, m := pt.New(t, nodeApp), newManager(t)
	startNode(t, dir, "node server.js")
	if stale := freshen(t, m, dir, pt.Files{"public/a.js": "// for the browser"}); stale != nil {
		t.Errorf("a file that the server never loaded: %v", stale)
	}
	if stale := freshen(t, m, dir, pt.Files{"lib/greet.js": `exports.greet = "two"`}); !slices.Equal(stale, []string{"lib/greet.js"}) {
		t.Errorf("got %v", stale)
	}
}

func TestOwnServerOnOldCodeIsRestarted(t *testing.T) {
	t.Parallel()
	dir, m, port := pt.New(t, nodeApp), newManager(t), pt.FreePort(t)
	pt.Write(t, dir, pt.Files{project.ConfigFile: fmt.Sprintf(`{"servers": [{"command": "node server.js", "url": %d}]}`, port)})
	pt.Must(t, m.Ensure(t.Context(), dir))
	stale := freshen(t, m, dir, pt.Files{"lib/greet.js": `exports.greet = "two"`})
	pt.Must(t, m.Settle(t.Context(), dir))
	if got := get(t, fmt.Sprint("http://localhost:", port)); got != "two" || stale != nil {
		t.Errorf("it serves %q, and %v is stale", got, stale)
	}
}

func TestSourcesOfAProcess(t *testing.T) {
	t.Parallel()
	dir := project.RealPath(pt.New(t, pt.Files{
		".gitignore": "dist\nnode_modules", "node_modules/vite/bin/vite.js": "", "node_modules/tsx/loader.mjs": "", "vite.config.ts": "",
		"src/main.ts": `import { db } from "./db.js"; await import('./routes')`, "src/db.ts": "", "src/routes/index.ts": "", "src/Page.tsx": "",
		"dist/main.js": `require("./db")`, "dist/db.js": "",
		"shop/views.py": "", "shop/tests.py": "", "shop/page.html": "", "main.go": "", "main_test.go": "",
	}))
	files, err := project.Survey(t.Context(), dir)
	pt.Must(t, err)
	for command, want := range map[string]string{
		"/bin/node --import node_modules/tsx/loader.mjs src/main.ts": "src/db.ts src/main.ts src/routes/index.ts",
		"/bin/node dist/main": "src/db.ts src/main.ts",
		"/bin/node node_modules/vite/bin/vite.js --config vite.config.ts": "",
		"/bin/bun --hot src/main.ts":                                      "",
		"/bin/python3.12 manage.py runserver --noreload":                  "shop/views.py",
		"/bin/python3.12 -m http.server":                                  "",
		"/tmp/go-build1/exe/shop":                                         "main.go",
		"/bin/php -S localhost:8000 shop/page.html":                       "",
	} {
		args := strings.Fields(command)
		isSource := sourcesOf(dir, dir, args[0], args, files)
		got := slices.DeleteFunc(files.ModifiedAfter(time.Time{}), func(name string) bool { return !isSource(name) })
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", command, got, want)
		}
	}
}

func TestCrashUnderAWatcherIsReportedWithItsOutput(t *testing.T) {
	t.Parallel()
	dir, m := pt.New(t, nodeApp), newManager(t)
	address, _ := startNode(t, dir, "node --watch server.js >server.out 2>&1")
	running := Listening(dir, address)[0]
	if files := OutputFiles(dir); len(files) != 1 || !strings.HasSuffix(files[0], "/server.out") {
		t.Errorf("its output goes to %q", files)
	}

	stale := freshen(t, m, dir, pt.Files{"lib/greet.js": "not javascript ("})
	down, _ := errors.AsType[*DownError](m.AwaitReturn(t.Context(), running))
	if stale != nil || down == nil || !strings.HasPrefix(down.Reason, "has stopped") || !strings.Contains(down.Output, "greet.js:1") {
		t.Fatalf("got %#v, and %v is stale", down, stale)
	}

	// As Django does, it says why it gave up and goes on polling its files.
	pt.Write(t, dir, pt.Files{"lib/greet.js": `console.log("SyntaxError: line 7"); for (;;) { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20) }`})
	pt.Await(t, "it has given up", func() bool { text, _ := m.printedSince(running); return strings.Contains(text, "line 7") })
	if down, _ = errors.AsType[*DownError](m.AwaitReturn(t.Context(), running)); down == nil || !strings.HasPrefix(down.Reason, "has stopped") {
		t.Fatalf("got %#v", down)
	}

	// It sits idle before it listens, as one does that waits for its database.
	pt.Write(t, dir, pt.Files{"lib/greet.js": `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5000)`})
	pt.Must(t, m.AwaitReturn(t.Context(), running))
}

func TestAnotherCheckoutsServerIsRefused(t *testing.T) {
	t.Parallel()
	journey := pt.Files{".porthole/journeys/a.json": "{}"}
	main, plainCopy, copies := pt.New(t, nodeApp), pt.New(t, journey), t.TempDir()
	for _, args := range []string{"init", "add .", "commit -m first", "worktree add " + copies + "/worktree", "clone . " + copies + "/clone"} {
		pt.Must(t, exec.Command("git", append([]string{"-C", main, "-c", "user.name=a", "-c", "user.email=a@b.test"}, strings.Fields(args)...)...).Run())
	}
	pt.Write(t, main, journey)
	address, _ := startNode(t, main, "node server.js")
	for dir, refused := range map[string]bool{
		copies + "/worktree": true, copies + "/clone": true, plainCopy: true,
		main: false, main + "/public": false, pt.New(t, pt.Files{".porthole/journeys/a.json": `{"name": "other"}`}): false,
	} {
		if err := SiteCheck(dir)(t.Context(), address); (err != nil) != refused {
			t.Errorf("from %s: %v", dir, err)
		}
	}
}

func TestJourneyKeepsItsOriginAmongTheFoldersServers(t *testing.T) {
	t.Parallel()
	dir, m := pt.New(t, nodeApp), newManager(t)
	first, _ := startNode(t, dir, "node server.js")
	second, process := startNode(t, dir, "node server.js")
	if a, b := m.BaseFor(t.Context(), dir, first, second), m.BaseFor(t.Context(), dir, second, first); a != first || b != second {
		t.Errorf("journeys from %s and %s run on %s and %s", first, second, a, b)
	}
	if process.Stop(); m.BaseFor(t.Context(), dir, second, "") != first {
		t.Error("a journey whose origin is down does not move")
	}
}

func TestServersStayUpWhileAnotherRunHoldsThem(t *testing.T) {
	t.Parallel()
	dir, m, port := pt.New(t, nodeApp), newManager(t), pt.FreePort(t)
	address := fmt.Sprint("http://localhost:", port)
	pt.Write(t, dir, pt.Files{project.ConfigFile: fmt.Sprintf(`{"servers": [{"command": "node server.js", "url": %d}]}`, port)})
	pt.Must(t, m.Ensure(t.Context(), dir))
	release, upWhileHeld := Hold(t.Context(), dir), false
	m.CloseWhenUnused(context.Background(), dir, func() {
		upWhileHeld = Answers(t.Context(), address)
		release()
	})
	if !upWhileHeld || Answers(t.Context(), address) {
		t.Errorf("up while held: %v; up afterwards: %v", upWhileHeld, Answers(t.Context(), address))
	}
}
