package flows

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"porthole/app/afterturn"
	"porthole/app/core"
	pt "porthole/app/project/projecttest"
	"porthole/app/workspace"
	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys/journeytest"
)

// The toast goes as soon as the test says so.
const toastPage = `<title>Photos</title><label>Photo <input type="file"></label> <button onclick="save()">Save</button><div role="status"></div><script>
	async function save() {
		const toast = document.querySelector("[role=status]");
		toast.innerHTML = "<p>Your photo was saved</p>";
		new EventSource("/fade").onmessage = () => toast.replaceChildren();
	}
</script>`

func TestRecordingAToastAndAnUpload(t *testing.T) {
	t.Parallel()
	recordAToast(t, "dark", ui.Options{Dark: true})
}

func recordAToast(t *testing.T, look string, options ui.Options) {
	p, fade := journeytest.NewProject(t), make(chan struct{})
	p.File("test/photos/cat.png", "a cat")
	site := browsertest.ServeHandler(t, withFading(browsertest.HTML(toastPage), fade))
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Tool("browser_act", `{"steps": [{"action": "open", "url": "`+site+`"}, {"action": "click", "label": "Photo", "button": "right"}]}`)
		turn.Say("I looked.")
	})
	options.Project, options.Agent, options.Size = p.Dir(), agent, image.Pt(1280, 720)
	w := ui.Open(t, options)
	shot := func(name string) { t.Helper(); w.Screenshot(name + "-" + look); w.CheckAccessibility() }

	t.Log("the browser's question has its buttons in the order of an agent's own, and shows the focus after a click")
	w.Send("Have a look")
	w.Await(ui.Button("Allow once"))
	w.ClickAt(ui.Centre(w.Box(ui.MessageBox)))
	w.Keys("ctrl+shift+a")
	w.Await(ui.CSS(".question button:focus"))
	got := w.Script(`return [...document.querySelectorAll(".question button")].map((b) => b.textContent + ": " + getComputedStyle(b).outlineStyle)`)
	if want := "Don't allow: solid,Allow for this thread: none,Allow once: none"; got != want {
		t.Errorf("the buttons are %s, want %s", got, want)
	}
	shot("question")
	w.Click(ui.Button("Allow once"))
	w.See("I looked.")
	w.AwaitIdle()

	t.Log("Record leaves out what the agent tried, and an upload has its path in the project")
	w.Click(ui.Button("Record"))
	w.See("Use the page as usual")
	shot("recording-fresh")
	clickInPage(w, ui.Target{Label: "Photo"})
	w.ChooseFile("Select File", filepath.Join(p.Dir(), "test/photos/cat.png"))
	w.See(`upload label "Photo"`)
	clickInPage(w, ui.Button("Save"))
	toast := ui.Centre(w.PageBox(ui.Text("Your photo was saved")))

	t.Log("Save asks for an assertion first, and takes one about a toast that has faded since")
	w.Click(ui.Button("Save…"))
	w.See("Your steps are kept")
	shot("needs-assertion")
	w.Click(ui.Button("Point at the result"))
	w.See("Click an element")
	w.Gone(ui.Role("img", "The page"))
	w.MoveTo(toast)
	// The page may not be back under the pointer yet. But a click that follows a pick too soon would be recorded.
	var clicked time.Time
	pt.Await(t, "the toast is picked", func() bool {
		picked := w.Script(`return !document.querySelector(".picking-hint")`) == "true"
		if !picked && time.Since(clicked) > 10*time.Second {
			clicked = time.Now()
			w.Xdotool("click", 1)
		}
		return picked
	})
	w.AwaitValue(field("Text"), "Your photo was saved")
	close(fade)
	w.PageBox(ui.CSS("body:not(:has(p))"))
	w.Fill(field("Text"), "photo was lost")
	w.Click(ui.In(dialog, ui.Button("Add")))
	w.See("is not true now")
	w.Fill(field("Text"), "was saved")
	w.Click(ui.In(dialog, ui.Button("Add")))
	w.Gone(dialog)

	t.Log("Record asks before it drops the person's own steps")
	w.Click(ui.Button("Stop recording"))
	w.See("kept in the Journeys tab")
	w.Click(ui.Button("Record"))
	w.See("3 unsaved steps")
	shot("record-again")
	w.Click(ui.Button("Add to the draft"))

	t.Log("a step is edited in a form")
	choose(w, "More for step 2", "Edit…")
	w.AwaitValue(field("Name"), "Save")
	choose(w, "Element: add a condition", "Inside another element")
	inside := ui.Role("group", "Inside")
	w.Fill(ui.In(inside, ui.Target{Label: "Text"}), "Photo")
	choose(w, "Inside: add a condition", "CSS selector")
	w.Fill(ui.In(inside, ui.Target{Label: "CSS selector"}), "body")
	w.Click(ui.Button("More options"))
	w.Fill(field("Timeout in ms"), "9000")
	shot("step-form")
	w.Click(ui.Button("Change"))
	w.Gone(dialog)
	w.Click(ui.Button("Save…"))
	w.Fill(field("Name"), "Photo")
	w.Fill(field("What it proves"), "A photo is saved.")
	w.Click(ui.Button("Save and replay"))
	w.See("It passed from a clean start")
	w.Click(ui.Button("Done"))
	const file = ".porthole/journeys/photo.json"
	saved := read(t, p, file)
	journeytest.WantText(t, saved, `"files": ["test/photos/cat.png"]`, `"within": {"text": "Photo", "selector": "body"}, "timeout": 9000}`, `"text": "was saved"`)
	if strings.Contains(saved, "right") {
		t.Errorf("the agent's step is in %s", saved)
	}

	t.Log("Run all leaves out a disabled journey, and a failed card goes to the agent")
	p.JourneyWith("wrong", `"origin": "`+site+`",`, openHome, `{"action": "expect", "text": "Videos", "timeout": 200}`)
	w.Click(journeysTab)
	choose(w, "More for Photo", "Disable")
	w.Await(ui.In(ui.Role("region", "Journeys"), ui.Text("disabled")))
	w.Await(ui.Button("More for wrong"))
	w.Click(ui.Button("Run all"))
	w.See("Journey failed: wrong")
	if cards := w.Script(`return document.querySelectorAll("[aria-label='Journey passed: Photo']").length`); cards != "1" {
		t.Errorf("the disabled journey has %s cards, with that of its saving", cards)
	}
	shot("journeys-tab")
	agent.Then(func(turn *scripted.Turn) {
		turn.Expect("Fix its cause", `Step 2 of 2, expect "Videos"`, "file: .porthole/journeys/wrong.json")
		turn.Say("On it.")
	})
	w.Click(ui.Button("Send to the agent"))
	w.See("Sent to the agent", "On it.")
	w.AwaitIdle()
	agent.Then(func(turn *scripted.Turn) {
		turn.Expect("Check failed: npm test", "cart.ts:3")
		turn.Say("Once more, then.")
	})
	postResults.Call(w, afterturn.Results{Lines: []afterturn.Line{
		{State: afterturn.Failed, Text: "Check failed: ", Code: "npm test", Output: "cart.ts:3", Aside: "no automatic fixes left"},
	}})
	w.See("no automatic fixes left")
	shot("turn-unfixed")
	w.Click(ui.Button("Send to the agent"))
	w.See("Once more, then.")
	w.Gone(ui.Button("Send to the agent"))
	choose(w, "More for Photo", "Enable")
	pt.Await(t, "the file is as it was", func() bool { return read(t, p, file) == saved })
}

var postResults = ui.InApp(func(_ context.Context, app *core.App, results afterturn.Results) (int64, error) {
	return workspace.ResultsCard.Post(app.Threads, app.Threads.List()[0].ID, results)
})

// withFading tells the first page that listens when its toast is to go. Later pages keep theirs.
func withFading(page http.Handler, fade <-chan struct{}) http.HandlerFunc {
	var listened atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/fade" {
			page.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		if !listened.Swap(true) {
			select {
			case <-fade:
				fmt.Fprint(w, "data: go\n\n")
			case <-r.Context().Done():
			}
		}
	}
}
