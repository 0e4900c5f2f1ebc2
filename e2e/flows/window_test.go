package flows

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"porthole/app/core"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys/journeytest"
)

var (
	journeysTab = ui.Role("tab", "Journeys")
	browserTab  = ui.Role("tab", "Browser")
	dialog      = ui.Target{Role: "dialog"}
)

func field(label string) ui.Target { return ui.In(dialog, ui.Target{Label: label}) }

func clickInPage(w *ui.Window, target ui.Target) { w.ClickAt(ui.Centre(w.PageBox(target))) }

// typeInPage waits for the focus, since a busy page can get keys ahead of the click before them.
func typeInPage(w *ui.Window, target ui.Target, text string) {
	clickInPage(w, target)
	w.PageBox(ui.CSS(":focus"))
	w.TypeKeys(text)
}

func choose(w *ui.Window, menu, item string) {
	w.Click(ui.Button(menu))
	w.Click(ui.Target{Selector: "[role^=menuitem]", Name: item})
}

func visit(w *ui.Window, address string) {
	w.Click(browserTab)
	w.Keys("ctrl+l")
	w.Fill(ui.Role("textbox", "Address"), address)
	w.Press("Enter")
}

func read(t *testing.T, p journeytest.Project, file string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Dir(), file))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRecordSaveReplayAndMendByHand(t *testing.T) {
	t.Parallel()
	p, app := journeytest.NewProject(t), journeytest.StartApp(t)
	w := ui.Open(t, ui.Options{Project: p.Dir(), Dark: true})

	t.Log("the person's real clicks and keys are recorded, and outlive a restart")
	visit(w, app.URL)
	w.PageBox(ui.Text("Tea desk"))
	w.Click(ui.Button("Record"))
	w.See("Use the page as usual")
	typeInPage(w, ui.Target{Label: "Name"}, "Ann")
	w.See("with “Ann”")
	clickInPage(w, ui.Button("Pay now"))
	w.See(`click button "Pay now"`)
	w.PageBox(ui.Text("$18"))

	t.Log("an assertion is added by pointing, and only if it is true")
	total := ui.Centre(w.PageBox(ui.Target{TestID: "total"}))
	w.Click(ui.Button("Add assertion"))
	w.See("Click an element")
	w.ClickAt(total)
	w.AwaitValue(field("Text"), "$18")
	w.Screenshot("journeys-check")
	w.CheckAccessibility()
	w.Fill(field("Text"), "$19")
	w.Click(ui.In(dialog, ui.Button("Add")))
	w.See("is not true now")
	w.Fill(field("Text"), "$18")
	w.Click(ui.In(dialog, ui.Button("Add")))
	w.Gone(dialog)
	w.See(`expect testid "total" with "$18"`)
	w.Screenshot("journeys-recording")
	w.CheckAccessibility()
	w.Restart()

	w.Click(journeysTab)
	choose(w, "More for step 1", "Turn into a parameter…")
	w.Fill(field("Name"), "who")
	w.Press("Enter")
	w.See("Parameters: who = “Ann”")
	w.Screenshot("journeys-draft")
	w.Click(ui.Button("Save…"))
	w.Fill(field("Name"), "Pay <b>Ann</b>")
	w.Fill(field("What it proves"), "Paying comes to $18.")
	w.Screenshot("journeys-save")
	w.Click(ui.Button("Save and replay"))
	w.See("It passed from a clean start", "Journey passed: Pay <b>Ann</b>")
	w.Click(ui.Button("Done"))
	const file = ".porthole/journeys/pay-b-ann-b.json"
	journeytest.WantText(t, read(t, p, file), `"params": {"who": "Ann"},
  "steps": [
    {"action": "open", "url": "/"},
    {"action": "fill", "label": "Name *", "value": "{{who}}"},
    {"action": "click", "role": "button", "name": "Pay now", "gate": true},
    {"action": "expect", "testid": "total", "text": "$18"}
  ]`)

	t.Log("the list follows the folder, and Run all goes on after a bad file")
	p.File(".porthole/journeys/broken.json", `{"steps": [{"action": "clikc"}]}`)
	w.See(`did you mean "click"?`)
	app.Broken.Store(true)
	w.Click(ui.Button("Run all"))
	w.See("Journey could not run: broken", "Journey failed: Pay <b>Ann</b>", `Step 4 of 4, expect testid "total" with "$18"`)
	w.Click(ui.Button("Details"))
	w.Await(ui.Role("img", "The page when the step failed"))
	w.Screenshot("journeys-failed")
	w.CheckAccessibility()

	t.Log("mending runs to the failed step, and a kept patch reaches the file")
	w.Click(ui.Button("Mend"))
	w.Await(ui.Target{Selector: "[aria-current=step]", Text: "total"})
	choose(w, "More for step 4", "Patch…")
	w.Fill(field("Text"), "$18.50")
	w.Click(ui.Button("Patch and try"))
	w.Await(ui.In(ui.Target{Role: "listitem", Text: "$18.50"}, ui.Role("img", "passed")))
	w.Screenshot("journeys-mending")
	w.CheckAccessibility()
	w.Click(ui.Button("Keep patches"))
	w.Gone(ui.Button("Keep patches"))
	journeytest.WantText(t, read(t, p, file), `"text": "$18.50"`)
	w.Click(ui.Button("Stop mending"))

	t.Log("▶ passes the gate, in the thread's browser")
	paid := app.Payments.Load()
	w.Click(journeysTab)
	w.Click(ui.Button("Replay Pay <b>Ann</b>"))
	w.Await(ui.Button("Stop replay"))
	w.Gone(ui.Button("Stop replay"))
	w.Click(journeysTab)
	w.Await(ui.In(ui.Role("region", "Journeys"), ui.Text("passed")))
	if app.Payments.Load() != paid+1 {
		t.Errorf("%d payments, want one more than %d", app.Payments.Load(), paid)
	}

	t.Log("a range of a saved journey is copied into the draft, and its inputs are made optional")
	choose(w, "More for Pay <b>Ann</b>", "Edit steps")
	choose(w, "More for the draft", "Copy steps from a journey…")
	w.Fill(ui.In(dialog, ui.Target{Label: "From step"}), "2")
	w.Fill(ui.In(dialog, ui.Target{Label: "To step"}), "3")
	w.Click(ui.In(dialog, ui.Button("Copy")))
	w.Await(ui.Button("More for step 6"))
	w.Gone(ui.Button("More for step 7"))
	choose(w, "More for the draft", "Skip inputs whose value is empty")
	choose(w, "More for step 5", "Edit…")
	w.Await(ui.Target{Label: "Skip it if its value is empty", Selector: ":checked"})
}

func TestOnlyThePersonLetsAnAgentsReplayPassAGate(t *testing.T) {
	t.Parallel()
	p, app := journeytest.NewProject(t), journeytest.StartApp(t)
	const pay = `{"action": "click", "text": "Pay now", "gate": true}`
	p.JourneyWith("pay", `"origin": "`+app.URL+`",`, `{"action": "open", "url": "/"}`, pay, pay,
		`{"action": "fill", "label": "Name", "value": "{{ask.CODE}}"}`, `{"action": "expect", "text": "$18"}`)
	replies := make(chan string, 2)
	run := func(turn *scripted.Turn) {
		text, _ := turn.TryTool("journey_run", `{"name": "pay"}`)
		replies <- text
		turn.Say("Done.")
	}
	agent := scripted.NewAgent(t, run, run)
	w := ui.Open(t, ui.Options{Project: p.Dir(), Agent: agent})
	atGate := func(step string, payments int32) {
		t.Helper()
		w.Await(ui.Target{Role: "group", Text: "Next is step " + step, Nth: new(0)})
		w.Await(ui.Button("Allow once"))
		if app.Payments.Load() != payments {
			t.Fatalf("%d payments before the gate was answered", app.Payments.Load())
		}
	}

	w.Send("Replay it")
	w.See(`It will pause for you at step 2, click "Pay now"; step 3`)
	w.Click(ui.Button("Allow for this thread"))
	atGate("2", 0)
	w.Click(ui.Role("switch", `Pause before step 3, click "Pay now"`))
	w.Await(ui.CSS("[role=switch][aria-checked=false]"))
	w.Screenshot("journeys-gate")
	w.Click(ui.Button("Allow once"))
	w.See("Signing in needs the code CODE")
	w.Fill(ui.Target{Selector: "[role=group] input"}, "k-778899")
	w.Press("Enter")
	w.See("Journey passed: pay")
	journeytest.WantText(t, <-replies, "gates: step 2", "Journey passed")
	w.AwaitIdle()

	w.Send("Again")
	atGate("2", 2)
	w.Click(ui.Button("Don't allow"))
	journeytest.WantText(t, <-replies, "did not allow", "next: do not try again")
	if app.Payments.Load() != 2 {
		t.Errorf("%d payments after a refusal", app.Payments.Load())
	}
	w.AwaitIdle()

	t.Log("after Take over, the person's steps follow the agent's in one draft")
	agent.Then(func(turn *scripted.Turn) {
		turn.Tool("browser_act", `{"steps": [{"action": "open", "url": "`+app.URL+`"}, {"action": "click", "text": "Accept"}]}`)
		turn.Say("Your turn.")
	})
	w.Send("Begin")
	w.See("Your turn.")
	w.Click(ui.Button("Take over"))
	steps := ui.Role("list", "Recorded steps")
	w.Await(ui.In(steps, ui.Text(`click "Accept"`)))
	w.Gone(ui.Button("Take over"))
	clickInPage(w, ui.Button("Follow"))
	w.Await(ui.In(steps, ui.Text(`3 click button "Follow" you`)))
}

// replayAutomatically starts the replay that follows a turn, and notes its result in the conversation.
var replayAutomatically = ui.InApp(func(_ context.Context, app *core.App, label string) (struct{}, error) {
	thread := app.Threads.List()[0].ID
	w, err := app.Workspace(thread)
	if err != nil {
		return struct{}{}, err
	}
	go func() {
		result := w.ReplayAutomatically(context.Background(), ".porthole/journeys/order.json")
		app.Threads.Notice(thread, label+" "+string(result.Status))
	}()
	return struct{}{}, nil
})

func TestAutomaticReplaysPassOnlyGatesApprovedAsTheyStand(t *testing.T) {
	t.Parallel()
	p, app := journeytest.NewProject(t), journeytest.StartApp(t)
	p.Journey("pay", `{"action": "click", "text": "Pay now", "gate": true}`)
	p.JourneyWith("order", `"origin": "`+app.URL+`",`, openHome, `{"action": "use", "value": "pay"}`, heading)
	w := ui.Open(t, ui.Options{Project: p.Dir()})
	replay := func(label, answer, status string, payments int32) {
		t.Helper()
		replayAutomatically.Call(w, label)
		if answer != "" {
			w.Click(ui.Button(answer))
		}
		if w.See(label + " " + status); app.Payments.Load() != payments {
			t.Fatalf("%s: %d payments, want %d", label, app.Payments.Load(), payments)
		}
	}
	replay("new", "Approve", "passed", 1)
	replay("approved", "", "passed", 2)
	p.Journey("pay", `{"action": "click", "text": "Pay now", "clicks": 2, "gate": true}`)
	replay("changed", "Leave it out", "error", 2)
	replay("declined", "", "error", 2)

	t.Log("a sign-in made by hand is saved as a login, and used")
	visit(w, app.URL+"/sign-in")
	typeInPage(w, ui.Target{Label: "Password"}, journeytest.Password)
	w.Keys("Return")
	w.PageBox(ui.Text("Signed in"))
	w.Click(journeysTab)
	w.Click(ui.Button("Save this sign-in…"))
	w.Fill(field("Name"), "Ann")
	w.Fill(field("Text that shows you are signed in"), "Signed in")
	w.Click(ui.Button("Save login"))
	w.See("remembered only until Porthole quits")
	choose(w, "More for order", "Replay with…")
	w.Fill(field("Signed in as"), "Ann")
	w.Screenshot("journeys-replay-with")
	w.Click(ui.In(dialog, ui.Button("Replay")))
	w.See("Journey passed: order (as Ann)")
}
