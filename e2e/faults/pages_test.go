package faults

import (
	"image"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
)

const (
	webProcess = "WebKitWebProces"
	clickGo    = `{"text": "Go", "timeout": 500}`
)

// watchMemory samples the app's own process, and returns a function that gives its greatest growth, in MB.
func watchMemory(w *ui.Window) (growth func() int) {
	own := w.Family()[:1]
	before, peak, stop := own.Megabytes(), 0, make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			peak = max(peak, own.Megabytes())
			select {
			case <-stop:
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	})
	return func() int {
		close(stop)
		watcher.Wait()
		return peak - before
	}
}

func TestBadPagesStayInTheirThread(t *testing.T) {
	t.Parallel()
	site, project := startSite(t), t.TempDir()
	w := ui.Open(t, ui.Options{Project: project})
	bystander := join(t, w, project)
	victim := join(t, w, project)
	bystander.echo(site, "first")

	for _, page := range []struct{ name, script, click, failure string }{
		{"console-loop", `for (let i = 0; ; i++) console.error("x".repeat(2000), i)`, clickGo, "stopped responding"},
		{"request-loop", `for (let i = 0; ; i++) fetch("/echo?" + i)`, clickGo, "the page was lost"},
		{"dialog-loop", `for (;;) alert("Again")`, clickGo, "a dialog is open"},
		{"console-flood", `setInterval(() => { for (let i = 0; i < 200; i++) console.error("x".repeat(2000), Math.random()) })`, clickGo, ""},
		{"request-flood", `for (let i = 0; i < 20; i++) (async () => { for (;;) await (await fetch("/echo?" + Math.random())).text() })()`, clickGo, ""},
		// This loop ends, but only after 200 answers from an app that may be busy.
		{"popup-flood", `for (let i = 0; i < 200; i++) open("/echo")`, `{"text": "Go", "timeout": 30000}`, ""},
	} {
		t.Run(page.name, func(t *testing.T) {
			victim, bystander := agent{victim.ClientSession, t}, agent{bystander.ClientSession, t}
			site.Page("/"+page.name, `<button id="go">Go</button><script>go.onclick = () => {`+page.script+`}</script>`)
			victim.call("browser_open", opening(site.URL+"/"+page.name))
			growth := watchMemory(w)

			var clicking sync.WaitGroup
			var answer string
			var err error
			clicking.Go(func() { answer, _, err = victim.try("browser_click", page.click) })
			bystander.echo(site, page.name)
			w.Await(ui.Button("Settings"))
			clicking.Wait()
			if err != nil || len(answer) > 32<<10 {
				t.Fatalf("the click's answer has %d bytes: %v", len(answer), err)
			}
			if page.failure != "" {
				victim.fails("browser_snapshot", `{}`, page.failure)
			} else {
				victim.call("browser_snapshot", `{}`)
			}
			victim.echo(site, "again")
			if grown := growth(); grown > 200 {
				t.Errorf("the app grew by %d MB", grown)
			}
		})
	}

	t.Run("crash", func(t *testing.T) {
		victim, bystander := agent{victim.ClientSession, t}, agent{bystander.ClientSession, t}
		bystander.echo(site, "kept")
		// Its size is what tells this page's process from the others.
		site.Page("/large", `<script>globalThis.ballast = new Uint8Array(500e6).fill(1)</script>`)
		victim.call("browser_open", opening(site.URL+"/large"))
		largest := slices.MaxFunc(w.Family().Named(webProcess), func(a, b ui.Member) int {
			return ui.Family{a}.Megabytes() - ui.Family{b}.Megabytes()
		})
		pt.Must(t, syscall.Kill(largest.PID, syscall.SIGKILL))
		ui.Family{largest}.AwaitEnd(t)
		victim.fails("browser_click", clickGo, "its process crashed")
		w.Screenshot("page-crashed")
		bystander.call("browser_act", `{"steps": [{"action": "expect", "text": "Heard kept"}]}`)
		victim.echo(site, "again")
	})

	t.Log("the window outlives a crash of its own page")
	own := slices.DeleteFunc(w.Family().Named(webProcess), func(m ui.Member) bool { return m.Parent != w.Family()[0].PID })
	for _, member := range own {
		pt.Must(t, syscall.Kill(member.PID, syscall.SIGKILL))
	}
	if own.AwaitEnd(t); len(own) == 0 {
		t.Fatal("the window has no web process")
	}
	pt.Await(t, "the window is back", func() bool {
		w.ClickAt(image.Pt(100, 500))
		w.Keys("ctrl+a", "ctrl+c")
		return strings.Contains(w.Clipboard(), "Tried it in the browser")
	})

	family := w.Family()
	w.Quit()
	family.AwaitEnd(t)
}
