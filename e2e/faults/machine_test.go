package faults

import (
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys/journeytest"
)

// A media element makes WebKit look for D-Bus, and Intl throws on a language that is no tag.
const localPage = `<audio src="/none"></audio><script>
	document.write("Hello " + new Intl.DateTimeFormat(navigator.language).resolvedOptions().locale)</script>`

// A command is porthole without a display, in a project with one journey that waits for "Hello en-US".
type command struct {
	*exec.Cmd
	stdout, stderr strings.Builder
}

func newCommand(t *testing.T, env []string, args ...string) *command {
	project := journeytest.NewProject(t)
	project.Journey("Hello", `{"action": "open", "url": "/"}`, `{"action": "expect", "text": "Hello en-US", "timeout": 60000}`)
	c := &command{Cmd: exec.Command(ui.Binary(t), args...)}
	c.Dir, c.Env, c.Stdout, c.Stderr = project.Dir(), env, &c.stdout, &c.stderr
	return c
}

// ends also waits until no process holds the command's output.
func (c *command) ends(t *testing.T, code int, words ...string) {
	t.Helper()
	if c.Process == nil {
		pt.Must(t, c.Start())
	}
	_ = c.Wait()
	if got := c.ProcessState.ExitCode(); got != code || c.stderr.Len() > 0 {
		t.Fatalf("exit status %d, want %d and nothing on stderr\n%s%s", got, code, &c.stdout, &c.stderr)
	}
	journeytest.WantText(t, c.stdout.String(), words...)
}

func killDisplay(t *testing.T, pid int) {
	t.Helper()
	display := ui.FamilyOf(pid).Named("Xvfb")
	pt.Must(t, syscall.Kill(display[0].PID, syscall.SIGKILL))
	display.AwaitEnd(t)
}

func TestJourneysRunOnOddMachines(t *testing.T) {
	t.Parallel()
	scripted.Isolated(t, func(t *testing.T) {
		site, full := browsertest.Serve(t, localPage), t.TempDir()
		mountDisk(t, full)
		pt.Write(t, full, pt.Files{"notes": "mine"})
		fillDisk(t, full)
		run := func(env ...string) *command {
			bare := []string{"PORTHOLE_HOME=", "XDG_RUNTIME_DIR=", "TMPDIR=" + t.TempDir()}
			return newCommand(t, append(append(ui.WindowlessEnv(t, t.TempDir()), bare...), env...), "run", "--base-url", site)
		}
		run("HOME="+full, "LC_ALL=C.utf8").ends(t, 0, "1 passed")
		run("HOME="+full, "TMPDIR="+full).ends(t, 2, full, "no space left on device")

		// As in WSL2, for a user without a home folder.
		pt.Must(t, syscall.Mount("none", "/tmp/.X11-unix", "tmpfs", syscall.MS_RDONLY, ""))
		run("HOME=/dev/null").ends(t, 0, "1 passed")
	})
}

func TestAPageThatCannotStartNamesTheFullDisk(t *testing.T) {
	t.Parallel()
	scripted.Isolated(t, func(t *testing.T) {
		site, disk := startSite(t), t.TempDir()
		mountDisk(t, disk)
		cmd := exec.Command(ui.Binary(t), "mcp", "--headless", "--access", "full", "--project", t.TempDir())
		cmd.Env = append(ui.WindowlessEnv(t, t.TempDir()), "XDG_RUNTIME_DIR="+disk)
		a := connect(t, cmd)
		a.echo(site, "first")
		free := fillDisk(t, disk)
		pages := ui.FamilyOf(cmd.Process.Pid).Named(webProcess)
		pt.Must(t, syscall.Kill(pages[0].PID, syscall.SIGKILL))
		a.fails("browser_click", `{"text": "Never", "timeout": 60000}`, "crashed")
		a.fails("browser_open", opening(site.URL+"/echo"), "no space left on device")
		free()
		a.echo(site, "again")
	})
}

func TestARunThatLosesItsDisplaySaysSo(t *testing.T) {
	t.Parallel()
	loaded := make(chan struct{})
	notify := sync.OnceFunc(func() { close(loaded) })
	site := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/loaded" {
			notify()
		}
		browsertest.HTML(`<img src="/loaded">`)(w, r)
	}))
	run := newCommand(t, ui.WindowlessEnv(t, t.TempDir()), "run", "--base-url", site, "--junit", "junit.xml")
	pt.Must(t, run.Start())
	<-loaded
	family := ui.FamilyOf(run.Process.Pid)
	killDisplay(t, run.Process.Pid)
	run.ends(t, 2, "display (Xvfb) has ended")
	journeytest.WantText(t, read(t, run.Dir, "junit.xml"), `failures="0" errors="1"`, "Xvfb")
	family.AwaitEnd(t)
}

func TestToolsThatLoseTheirDisplaySaySo(t *testing.T) {
	t.Parallel()
	site := startSite(t)
	cmd := exec.Command(ui.Binary(t), "mcp", "--headless", "--access", "full", "--project", t.TempDir())
	cmd.Env = ui.WindowlessEnv(t, t.TempDir())
	a := connect(t, cmd)
	a.echo(site, "first")
	killDisplay(t, cmd.Process.Pid)
	a.fails("browser_click", `{"text": "Never", "timeout": 60000}`, "display (Xvfb) has ended")
	a.fails("browser_open", opening(site.URL), "display (Xvfb) has ended", "restart porthole mcp")
}

func TestViewTransitionsWorkInTheWindowOnNvidiaAndWithoutABus(t *testing.T) {
	t.Parallel()
	site, project := startSite(t), t.TempDir()
	const automatic = `<style>@view-transition { navigation: auto }</style>`
	site.Page("/one", automatic+`<button onclick="document.startViewTransition(() => next.hidden = false)">Go</button>
		<a id="next" hidden href="/two">Next</a>`)
	site.Page("/two", automatic+`Second page`)
	w := ui.Open(t, ui.Options{Project: project, Env: []string{"WEBKIT_DISABLE_DMABUF_RENDERER=1", "DBUS_SESSION_BUS_ADDRESS=unix:path=/gone/bus"}})
	a := join(t, w, project)
	a.call("browser_open", opening(site.URL+"/one"))
	a.call("browser_act", `{"steps": [{"action": "click", "text": "Go"}, {"action": "click", "text": "Next"},
		{"action": "expect", "text": "Second page"}]}`)
	a.echo(site, "alive")
}
