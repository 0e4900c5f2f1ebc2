// Package harness opens Porthole's real window for a test, on a display of its own, and drives it as a person would.
//
// Set PORTHOLE_SHOTS to a folder to keep the screenshots that tests take.
package harness

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"porthole/app/home"
	"porthole/app/project/projecttest"
	"porthole/app/settings"
	"porthole/e2e/scripted"
	"porthole/internal/process"
)

// Options describe the window to open. None is required.
type Options struct {
	// Project is the folder to open.
	Project string
	// Agent is added in Settings. Without it, no agent is installed.
	Agent *scripted.Agent
	// Prepare can fill the app's folders before its first start.
	Prepare func(home.Dirs)
	// Env adds variables, as NAME=value.
	Env []string
	// Path is a folder to put first on PATH.
	Path string
	// Through is a command that execs the app, which follows it as arguments.
	Through []string
	Dark    bool
	// Size is in CSS pixels; Scale is how many of the screen's make one.
	Size  image.Point
	Scale int
}

// Window is a running Porthole. It closes with the test; if that has failed, its log and a screenshot are reported.
type Window struct {
	*Display
	// Home is its PORTHOLE_HOME, which Display.Env sets too, so that Command can run `porthole mcp` against it.
	Home string
	// ID is the X window's.
	ID string

	t       testing.TB
	scale   int
	through []string
	client  *http.Client
	cmd     *exec.Cmd
	process *process.Process
}

// Open starts Porthole and waits for its UI.
func Open(t testing.TB, options Options) *Window {
	t.Helper()
	w := &Window{t: t, Home: scratchDir(t), scale: cmp.Or(options.Scale, 1), through: options.Through}
	w.Display = NewDisplay(t, image.Pt(1600, 1000).Mul(w.scale))
	w.Env = append(w.Env, "PORTHOLE_HOME="+w.Home, fmt.Sprint("GDK_SCALE=", w.scale))
	if options.Dark {
		w.Env = append(w.Env, "GTK_THEME=Adwaita:dark")
	}
	if options.Path != "" {
		w.Env = append(w.Env, "PATH="+options.Path+":"+toolsDir)
	}
	w.Env = append(w.Env, options.Env...)
	dirs, err := home.At(w.Home)
	projecttest.Must(t, err)
	if options.Agent != nil {
		AddAgent(t, dirs, options.Agent)
	}
	if options.Prepare != nil {
		options.Prepare(dirs)
	}
	t.Cleanup(w.finish)
	w.start(options.Project)
	if options.Size != (image.Point{}) {
		w.Resize(options.Size)
	}
	return w
}

// AddAgent puts a scripted agent in the settings of an app that is not running.
func AddAgent(t testing.TB, dirs home.Dirs, agent *scripted.Agent) {
	t.Helper()
	file, err := settings.Open(dirs.Config)
	projecttest.Must(t, err)
	projecttest.Must(t, file.Update(func(s *settings.Settings) { s.Agents = append(s.Agents, agent.Setting()) }))
}

func (w *Window) logPath() string { return filepath.Join(w.Home, "test.log") }

func (w *Window) start(project string) {
	w.t.Helper()
	self, err := os.Executable()
	projecttest.Must(w.t, err)
	log, err := os.OpenFile(w.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	projecttest.Must(w.t, err)
	defer log.Close()
	socket := filepath.Join(w.Home, "test.sock")
	os.Remove(socket)
	command := append(slices.Clone(w.through), self, windowArgument, socket, project)
	w.cmd = w.Command(command[0], command[1:]...)
	w.cmd.Dir, w.cmd.Stdout, w.cmd.Stderr = w.Home, log, log
	w.process, err = process.Start(w.cmd)
	projecttest.Must(w.t, err)
	w.client = &http.Client{Timeout: 3 * time.Minute, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) },
	}}
	projecttest.Await(w.t, "the app has started", func() bool {
		if w.ended() {
			w.t.Fatalf("the app ended: %v", w.process.Wait())
		}
		connection, err := net.Dial("unix", socket)
		return err == nil && connection.Close() == nil
	})
	w.ID = w.AwaitWindow()
	w.Await(Role("button", "Settings"))
}

func (w *Window) ended() bool {
	select {
	case <-w.process.Done():
		return true
	default:
		return false
	}
}

// Quit closes the app, and fails the test unless it ends cleanly.
func (w *Window) Quit() {
	w.t.Helper()
	projecttest.Must(w.t, w.cmd.Process.Signal(syscall.SIGTERM))
	w.AwaitEnd()
}

// RequestClose does what the window's close button does.
func (w *Window) RequestClose() { w.Keys("alt+F4") }

// AwaitEnd waits for the app to end, and fails the test unless it does so cleanly.
func (w *Window) AwaitEnd() {
	w.t.Helper()
	projecttest.Await(w.t, "the app has ended", w.ended)
	if err := w.process.Wait(); err != nil {
		w.t.Errorf("the app did not close cleanly: %v", err)
	}
}

// Kill ends the app as kill -9 does.
func (w *Window) Kill() {
	w.t.Helper()
	projecttest.Must(w.t, w.cmd.Process.Kill())
	<-w.process.Done()
}

// Restart closes the app if it is running, and starts it again with no project named.
func (w *Window) Restart() {
	w.t.Helper()
	if !w.ended() {
		w.Quit()
	}
	w.start("")
}

func (w *Window) finish() {
	if w.process == nil {
		return
	}
	defer func() {
		w.process.Stop()
		if log, _ := os.ReadFile(w.logPath()); w.t.Failed() {
			w.t.Logf("the app's log:\n%s", log[:min(len(log), 8<<10)])
		}
	}()
	if w.t.Failed() {
		path := filepath.Join(cmp.Or(os.Getenv("PORTHOLE_SHOTS"), os.TempDir()), "failed-"+strings.ReplaceAll(w.t.Name(), "/", "-")+".png")
		if w.Command("import", "-silent", "-window", "root", path).Run() == nil {
			w.t.Log("the screen:", path)
		}
	} else if !w.ended() {
		w.Quit()
	}
}

// Size is the window's, in CSS pixels.
func (w *Window) Size() (size image.Point) {
	w.t.Helper()
	geometry := w.Xdotool("getwindowgeometry", w.ID)
	_, err := fmt.Sscanf(geometry[strings.LastIndex(geometry, " "):], " %dx%d", &size.X, &size.Y)
	projecttest.Must(w.t, err)
	return size.Div(w.scale)
}

// Resize gives the window a size in CSS pixels, and waits until the UI has it.
func (w *Window) Resize(size image.Point) {
	w.t.Helper()
	w.Xdotool("windowsize", w.ID, size.X*w.scale, size.Y*w.scale)
	projecttest.Await(w.t, "the UI has the new size", func() bool { return w.Box(CSS("#root")).Size() == size })
}

// Screenshot returns what the screen shows of the window, panes included.
func (w *Window) Screenshot(name string) image.Image {
	w.t.Helper()
	w.Script(`await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`)
	picture := w.picture(w.Size().Mul(w.scale))
	if dir := os.Getenv("PORTHOLE_SHOTS"); dir != "" {
		var data strings.Builder
		projecttest.Must(w.t, png.Encode(&data, picture))
		projecttest.Write(w.t, dir, projecttest.Files{name + ".png": data.String()})
	}
	return picture
}

// MoveTo moves the real pointer to a point of the window, in CSS pixels.
func (w *Window) MoveTo(point image.Point) {
	w.t.Helper()
	w.Xdotool("mousemove", point.X*w.scale, point.Y*w.scale)
}

// ClickAt clicks a point of the window with the real pointer. It reaches a pane too.
func (w *Window) ClickAt(point image.Point) {
	w.t.Helper()
	if size := w.Size(); !point.In(image.Rectangle{Max: size}) {
		w.t.Fatalf("%v lies outside the window of %v", point, size)
	}
	w.MoveTo(point)
	w.Xdotool("click", 1)
}
