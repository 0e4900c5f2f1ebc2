package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/core"
	pt "porthole/app/project/projecttest"
	"porthole/app/workspace"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/e2e/shoptest"
)

var targetButton = ui.Button("Point at an element")

func TestPointAndSeeWhatChanged(t *testing.T) {
	t.Parallel()
	pointAndCompare(t, "dark", ui.Options{Dark: true})
}

func pointAndCompare(t *testing.T, look string, options ui.Options) {
	shop := shoptest.StartDev(t)
	options.Project, options.Agent, options.Size = shop.Dir, scripted.NewAgent(t), image.Pt(1280, 720)
	w := ui.Open(t, options)
	browseTo(w, shop.URL+"/cart")
	w.AwaitValue(addressBar, shop.URL+"/cart")
	pay, heading := w.PageBox(ui.Button("Pay now")), w.PageBox(ui.Role("heading", "Your cart"))

	t.Log("the button and Escape stop the pointing")
	for _, stop := range []func(){func() { w.Keys("Escape") }, func() { w.ClickAt(ui.Centre(w.Box(targetButton))) }} {
		w.ClickAt(ui.Centre(w.Box(targetButton)))
		w.See("Click an element")
		stop()
		w.Await(addressBar)
	}

	t.Log("Shift adds elements, each a chip that can be copied or removed")
	w.Keys("ctrl+shift+c")
	w.See("Click an element")
	w.MoveTo(ui.Centre(heading))
	w.Xdotool("keydown", "shift", "click", 1, "keyup", "shift")
	w.See("heading “Your cart”")
	w.MoveTo(ui.Centre(pay))
	awaitColour(t, w, image.Pt(ui.Centre(pay).X, pay.Min.Y-2), outlineColour)
	w.Screenshot("pointing-" + look)
	w.ClickAt(ui.Centre(pay))
	w.See("button “Pay now”")
	w.Await(ui.CSS("#composer:focus"))
	w.Click(ui.Button("Remove heading “Your cart”"))
	w.Click(ui.Text("button “Pay now”"))
	w.Click(ui.Button("Copy for an agent"))
	pt.Await(t, "the pick is on the clipboard", func() bool { return strings.Contains(w.Clipboard(), "component: PayButton") })
	w.Screenshot("pick-preview-" + look)
	w.Click(ui.Button("Close"))

	t.Log("the agent gets the pick, and its change is outlined")
	source, err := os.ReadFile(filepath.Join(shop.Dir, "src/Cart.tsx"))
	pt.Must(t, err)
	styles, err := os.ReadFile(filepath.Join(shop.Dir, "src/shop.css"))
	pt.Must(t, err)
	minimised := make(chan struct{})
	options.Agent.Then(func(turn *scripted.Turn) {
		turn.Expect("component: PayButton", "source: src/Cart.tsx:", "page: "+shop.URL+"/cart", "selector: ", "font-size: ")
		var line int
		_, _ = fmt.Sscanf(turn.Text[strings.Index(turn.Text, "src/Cart.tsx:"):], "src/Cart.tsx:%d", &line)
		if line == 0 || !strings.Contains(strings.Split(string(source), "\n")[line-1], "<button") || len(turn.Images) != 1 || strings.Contains(turn.Text, "heading") {
			turn.Fatalf("line %d and %d pictures in\n%s", line, len(turn.Images), turn.Text)
		}
		turn.Edit("src/shop.css", string(styles)+"\nbutton.primary:disabled { background: crimson }\n")
		turn.Say("It is red now.")
	}, func(turn *scripted.Turn) {
		turn.Edit("NOTES.md", "Nothing that shows.")
		turn.Say("Nothing to do.")
		turn.Await(minimised)
	})
	w.Send("Make this red")
	w.See("1 region changed")
	w.AwaitIdle()
	w.Screenshot("before-after-" + look)
	w.CheckAccessibility()
	w.Click(ui.Button("Open side by side"))
	viewer := ui.Role("dialog", "Before and after")
	for mode, shown := range map[string]ui.Target{"Side by side": ui.Role("img", "Before"), "Slider": ui.Role("slider", "Divider"), "Difference": ui.Role("img", "Difference")} {
		w.Click(ui.In(viewer, ui.Button(mode)))
		pt.Await(t, mode+" has its pictures", func() bool {
			return w.Script(`const all = [...document.querySelectorAll("[role=dialog] img")]; await Promise.all(all.map((img) => img.decode())); return all.length`) != "0"
		})
		w.Await(ui.In(viewer, shown))
		w.Screenshot("compare-" + strings.Fields(mode)[0] + "-" + look)
	}
	w.Click(ui.Button("Close"))

	t.Log("no change is one quiet line, also with the browser put away and the window minimised")
	w.Keys("ctrl+shift+b")
	w.Gone(pageArea)
	w.Send("Anything else?")
	w.See("Nothing to do.")
	w.Xdotool("windowminimize", "--sync", w.ID)
	close(minimised)
	pt.Await(t, "the quiet line is posted", func() bool { return countComparisons.Call(w, struct{}{}) == 2 })
	w.Xdotool("windowactivate", "--sync", w.ID)
	w.See("No visible change")
}

var countComparisons = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (count int, err error) {
	entries, err := app.Threads.Entries(app.Threads.List()[0].ID, 0, 100)
	for _, entry := range entries {
		if _, ok := workspace.PicturesCard.Read(entry); ok {
			count++
		}
	}
	return count, err
})

var outlineColour = color.RGBA{0x4c, 0xc2, 0xc4, 0xff}

const failingPage = `<title>Failing</title><link rel="icon" href="/favicon.ico"><script>
	console.log("hello", { from: "the page" });
	for (let i = 0; i < 3; i++) console.error("Prices are <b>stale</b>");
	Promise.reject(new Error("no coupon"));
	fetch("/api/cart", { method: "POST", body: '{"tea":"Sencha","password":"hunter2hunter2"}' });
	fetch("/api/slow");
	missing();
</script><a href="/fine">Leave</a>`

func TestErrorsAndDrawers(t *testing.T) {
	t.Parallel()
	errorsAndDrawers(t, "light", ui.Options{})
}

func errorsAndDrawers(t *testing.T, look string, options ui.Options) {
	site := newReportingSite(t, map[string]string{"/{$}": failingPage, "/fine": `<script>console.error("Another one")</script>`})
	site.mux.HandleFunc("/api/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	site.mux.HandleFunc("/api/cart", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusConflict)
		_, _ = io.WriteString(w, `{"error":"sold out"}`)
	})
	options.Project, options.Agent, options.Size = pt.New(t, nil), scripted.NewAgent(t), image.Pt(1280, 720)
	w := ui.Open(t, options)
	browseTo(w, site.URL)

	t.Log("repeats fold, and the chip's errors are offered once")
	w.See("4 new errors in the browser")
	w.Click(ui.Target{Role: "button", Text: "Console"})
	w.See(`hello {from: "the page"}`, "Uncaught ReferenceError")
	w.Screenshot("console-" + look)
	w.CheckAccessibility()
	w.Click(ui.Button("Add to message"))
	w.See("4 errors")
	w.Gone(ui.Button("Dismiss the errors"))
	w.ClickAt(inPage(w, 20, 16))
	w.Fill(ui.Role("textbox", "Filter"), "another")
	w.See("Another one", "1 new error in the browser")
	w.Gone(ui.Text("Uncaught ReferenceError"))
	w.Fill(ui.Role("textbox", "Filter"), "")

	t.Log("a cancelled request is listed and is no error")
	w.Click(ui.Target{Role: "button", Text: "Network"})
	w.See("cancelled", "1 new error in the browser")
	w.Screenshot("network-" + look)
	w.Click(ui.Button("Dismiss the errors"))
	w.Gone(ui.Button("Dismiss the errors"))

	t.Log("a request shows its bodies, and can be added or exported")
	w.Click(ui.Role("checkbox", "Errors"))
	w.Gone(ui.Text("cancelled"))
	w.Click(ui.Text("/api/cart"))
	w.See(`"error": "sold out"`, `"tea": "Sencha"`)
	w.Screenshot("request-" + look)
	w.Click(ui.Button("Add to message"))
	w.See("POST /api/cart 409")
	file := filepath.Join(t.TempDir(), "shop.har")
	w.Click(ui.Button("Export HAR"))
	w.ChooseFile("Export HAR", file)
	w.See("Saved")
	har, err := os.ReadFile(file)
	if err != nil || !json.Valid(har) || !strings.Contains(string(har), "sold out") || strings.Contains(string(har), "hunter2") {
		t.Errorf("the HAR: %v\n%s", err, har)
	}

	options.Agent.Then(func(turn *scripted.Turn) {
		turn.Expect("Prices are <b>stale</b>", "Happened 3 times", "Unhandled rejection: Error: no coupon", "Uncaught ReferenceError",
			"Page: "+site.URL+"/", "409 Conflict", "Request headers")
		for _, unwanted := range []string{"hunter2", "Another one", "favicon", "/api/slow"} {
			if strings.Contains(turn.Text, unwanted) {
				turn.Fatalf("%q is in\n%s", unwanted, turn.Text)
			}
		}
		turn.Say("I see them.")
	})
	w.Send("Look at these")
	w.See("I see them.")

	t.Log("the app quits while a file dialog is open")
	w.Click(ui.Button("Export HAR"))
	w.Xdotool("search", "--sync", "--onlyvisible", "--name", "Export HAR")
	w.Quit()
}
