package e2e

import (
	"image"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"porthole/app/home"
	"porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

// TestReleaseBinary uses nothing but the keyboard on the program that ships.
func TestReleaseBinary(t *testing.T) {
	t.Parallel()
	heard := make(chan string, 1)
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) { heard <- turn.Text + " in " + turn.Dir })
	display := ui.NewDisplay(t, image.Pt(1440, 900))
	dirs, err := home.At(t.TempDir())
	projecttest.Must(t, err)
	ui.AddAgent(t, dirs, agent)
	display.Env = append(display.Env, "PORTHOLE_HOME="+dirs.Data)
	project := t.TempDir()
	cmd := display.Command(ui.Binary(t), project)
	app := display.Start(cmd)
	window := display.AwaitWindow()

	// Typing starts the agent, which is the sign that the message box has the keyboard.
	projecttest.Await(t, "the message box takes keys", func() bool {
		display.Keys("x")
		return agent.Running() == 1
	})
	display.Keys("ctrl+a")
	display.TypeKeys("Hello there")
	display.Keys("Return")
	projecttest.Await(t, "the agent has the message", func() bool { return len(heard) > 0 })
	if got := <-heard; got != "Hello there in "+project {
		t.Errorf("the agent heard %q", got)
	}

	t.Log("a second start raises the first window, on its own project")
	display.Xdotool("windowminimize", "--sync", window)
	display.Run(ui.Binary(t), t.TempDir())
	if raised := display.AwaitWindow(); raised != window {
		t.Errorf("window %s is active, not the first, %s", raised, window)
	}
	projecttest.Await(t, "the new project's thread takes keys", func() bool {
		display.Keys("x")
		return agent.Running() == 2
	})

	projecttest.Must(t, cmd.Process.Signal(syscall.SIGTERM))
	projecttest.Must(t, app.Wait())
	projecttest.Await(t, "the agent has ended", func() bool { return agent.Running() == 0 })
}

func TestWindowSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	display := ui.NewDisplay(t, image.Pt(1440, 900))
	dir := projecttest.New(t, projecttest.Files{"settings.json": `{"gatewayOf": true}`})
	display.Env = append(display.Env, "PORTHOLE_HOME="+dir)
	cmd := display.Command(ui.Binary(t))
	app := display.Start(cmd)
	display.AwaitWindow()
	projecttest.Await(t, "the window shows the reason", func() bool {
		display.Keys("ctrl+a", "ctrl+c")
		return strings.Contains(display.Clipboard(), "settings.json:1")
	})
	projecttest.Must(t, cmd.Process.Signal(syscall.SIGTERM))
	if app.Wait() == nil {
		t.Error("the exit status says that all went well")
	}
}

func TestWindowSaysWhenPagesHaveNoSandbox(t *testing.T) {
	t.Parallel()
	// Where this cannot make namespaces, neither can the sandbox.
	breakSandbox := []string{"unshare", "--map-root-user", "--mount", "sh", "-c", `mount --bind /bin/false /usr/bin/bwrap && exec "$@"`, "sh"}
	if exec.Command(breakSandbox[0], append(breakSandbox[1:], "true")...).Run() != nil {
		breakSandbox = nil
	}
	site := newReportingSite(t, map[string]string{"/": bluePage})
	w := ui.Open(t, ui.Options{Project: t.TempDir(), Through: breakSandbox})
	notice := ui.Role("region", "No sandbox")
	w.Await(ui.In(notice, ui.Text("porthole doctor")))
	w.CheckAccessibility()
	browseTo(w, site.URL)
	site.await("blue")
	w.Click(ui.Button("Dismiss the sandbox notice"))
	w.Gone(notice)
}

const bareSessionBus = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`

func TestDroppedFilesAndNotifications(t *testing.T) {
	t.Parallel()
	files := projecttest.New(t, projecttest.Files{"bus.conf": bareSessionBus, "mock up.gif": "GIF89a\x01\x00\x01\x00\x00\x00\x00;"})
	desk := ui.NewDisplay(t, image.Pt(64, 64))
	bus := "DBUS_SESSION_BUS_ADDRESS=" + desk.Announced("dbus-daemon", "--print-address", "--config-file", filepath.Join(files, "bus.conf"))
	desk.Env = append(desk.Env, bus)
	calls := filepath.Join(files, "calls")
	desk.Start(desk.Command("sh", "-c", `exec dbus-monitor "member='Notify'" > "$0"`, calls))
	called := func(text string) func() bool {
		return func() bool { log, _ := os.ReadFile(calls); return strings.Contains(string(log), text) }
	}
	projecttest.Await(t, "the monitor listens", called("NameLost"))

	away := make(chan struct{})
	w := ui.Open(t, ui.Options{Project: t.TempDir(), Env: []string{bus}, Agent: scripted.NewAgent(t, func(turn *scripted.Turn) {
		if len(turn.Images) != 1 {
			turn.Fatalf("got %d images", len(turn.Images))
		}
		turn.Await(away)
		turn.AskToEdit("a.txt", "a")
	})})

	source := filepath.Join(files, "dragsource")
	w.Run("sh", "-c", `gcc -o "$0" "$1" $(pkg-config --cflags --libs gtk+-3.0)`, source, ui.Checkout(t, "e2e/testdata/dragsource.c"))
	w.Announced(source, (&url.URL{Scheme: "file", Path: filepath.Join(files, "mock up.gif")}).String(), "0", "910")
	w.Script(`addEventListener("dragover", () => (globalThis.draggedOver = true))`)
	w.Xdotool("mousemove", 20, 930, "mousedown", 1)
	target := ui.Centre(w.Box(ui.MessageBox))
	projecttest.Await(t, "the file is over the window", func() bool {
		w.MoveTo(target.Add(image.Pt(5, 0)))
		w.MoveTo(target)
		return w.Script("return globalThis.draggedOver") == "true"
	})
	w.Xdotool("mouseup", 1)
	w.Await(ui.Button("Remove mock up.gif"))

	w.Send("Match this")
	w.Await(ui.Button("Match this, working"))
	w.Click(ui.In(ui.CSS(".sidebar-head"), ui.Button("New thread")))
	w.Await(ui.Role("heading", "New thread"))
	close(away)
	projecttest.Await(t, "the person is notified", called("The agent wants to edit a file"))
}
