//go:build full

package faults

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"porthole/app/control"
	"porthole/app/home"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
)

func TestTheWindowWorksOnWaylandWithoutX(t *testing.T) {
	t.Parallel()
	site, project := startSite(t), t.TempDir()
	// The harness needs X, so there it only gives the agent's thread its access.
	w := ui.Open(t, ui.Options{Project: project})
	join(t, w, project).Close()
	w.Quit()

	socket := filepath.Join(w.Home, "wayland")
	w.Env = append(w.Env, "DISPLAY=", "XDG_RUNTIME_DIR="+w.Home, "WAYLAND_DISPLAY=wayland")
	w.Start(w.Command("weston", "--backend=headless-backend.so", "--use-pixman", "--no-config", "--debug",
		"--socket=wayland", "--width=1600", "--height=1000", "--idle-time=0"))
	pt.Await(t, "Weston listens", func() bool { _, err := os.Stat(socket); return err == nil })
	cmd := w.Command(ui.Binary(t))
	cmd.Stderr = t.Output()
	app := w.Start(cmd)
	dirs, err := home.At(w.Home)
	pt.Must(t, err)
	pt.Await(t, "the app answers", func() bool {
		_, err := control.App(dirs.Runtime).Call(t.Context(), control.Request{Op: control.OpPing})
		return err == nil
	})

	// A private browser would ask before it typed, so these calls succeed only in the window.
	a := connect(t, w.Command(ui.Binary(t), "mcp", "--project", project))
	a.echo(site, "wayland")
	a.call("browser_act", `{"steps": [{"action": "click", "label": "Word"}, {"action": "press", "keys": "End Shift+x"},
		{"action": "expect", "text": "Heard waylandX"}]}`)
	a.call("browser_screenshot", `{}`)
	journeytest.WantText(t, a.call("journey_save", saveEcho), "Journey passed")
	if dir := os.Getenv("PORTHOLE_SHOTS"); dir != "" {
		w.Run("env", "-C", dir, "weston-screenshooter")
	}

	family := ui.FamilyOf(cmd.Process.Pid)
	pt.Must(t, cmd.Process.Signal(syscall.SIGTERM))
	pt.Must(t, app.Wait())
	family.AwaitEnd(t)
}
