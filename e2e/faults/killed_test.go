package faults

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"porthole/app/core"
	"porthole/app/project"
	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/e2e/shoptest"
)

// hangingSite serves a page that loops for ever, and says whether it has begun to.
func hangingSite(t *testing.T) (url string, hung func() bool) {
	var began atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/began" {
			began.Store(true)
		}
		fmt.Fprint(w, `<!doctype html><script>const r = new XMLHttpRequest(); r.open("GET", "/began", false); r.send(); for (;;);</script>`)
	}))
	t.Cleanup(site.Close)
	return site.URL, began.Load
}

var startServers = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (bool, error) {
	thread := app.Threads.List()[0]
	plan, err := devserver.PlanFor(thread.Folder)
	if err == nil {
		err = app.Shared.Trust.Grant(thread.Folder, plan.Commands())
	}
	if err != nil {
		return false, err
	}
	w, err := app.Workspace(thread.ID)
	if err == nil {
		_, err = w.StartServers(nil)
	}
	return true, err
})

func wantAmong(t *testing.T, family ui.Family, names ...string) {
	t.Helper()
	for _, name := range names {
		if len(family.Named(name)) == 0 {
			t.Fatalf("%s is not among %v", name, family)
		}
	}
}

func TestKillingTheAppLeavesNoProcess(t *testing.T) {
	t.Parallel()
	shop := shoptest.Copy(t)
	url, hung := hangingSite(t)
	w := ui.Open(t, ui.Options{Project: shop.Dir, Agent: scripted.NewAgent(t, func(turn *scripted.Turn) {
		// Starting the servers opens the shop, which can overtake this.
		for !hung() && turn.Context.Err() == nil {
			turn.TryTool("browser_open", opening(url))
		}
	})})
	startServers.Call(w, struct{}{})
	pt.Await(t, "the shop runs", func() bool { return len(w.Family().Named("shop")) > 0 })
	w.Send("Open it")
	pt.Await(t, "the page hangs", hung)
	family := w.Family()
	wantAmong(t, family[1:], "shop", webProcess, "WebKitNetworkPr", family[0].Name) // the agent is the test binary too
	w.Kill()
	family.AwaitEnd(t)
}

func TestKillingAWindowlessRunLeavesNoProcess(t *testing.T) {
	t.Parallel()
	shop, scratch := shoptest.Copy(t), t.TempDir()
	url, hung := hangingSite(t)
	pt.Write(t, shop.Dir, pt.Files{
		"hang.json":        fmt.Sprintf(`{"version": 1, "name": "Hang", "steps": [{"action": "open", "url": %q}, {"action": "expect", "text": "Never"}]}`, url),
		project.ConfigFile: fmt.Sprintf(`{"servers": [{"name": "shop", "command": "api/bin/shop -ui", "url": %q}]}`, shop.URL),
	})
	// Not Display.Start, which would end the whole group itself.
	cmd := ui.NewDisplay(t, image.Pt(64, 64)).Command(ui.Binary(t), "run", "hang.json")
	cmd.Dir, cmd.Env, cmd.Stderr = shop.Dir, append(cmd.Env, "DISPLAY=", "TMPDIR="+scratch), t.Output()
	pt.Must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	pt.Await(t, "the page hangs", hung)
	family := ui.FamilyOf(cmd.Process.Pid)
	wantAmong(t, family, "shop", webProcess, "WebKitNetworkPr", "Xvfb")
	pt.Must(t, cmd.Process.Signal(os.Kill))
	family.AwaitEnd(t)
}
