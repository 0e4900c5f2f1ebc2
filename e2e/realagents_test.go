package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/e2e/shoptest"
)

func TestMainJobWithOpencode(t *testing.T) {
	t.Parallel()
	mainJobWithRealAgent(t, "opencode")
}

// mainJobWithRealAgent takes a real agent program through the main job, a Stop and a restart. Only its model is scripted.
func mainJobWithRealAgent(t *testing.T, agentID string) {
	scripted.Isolated(t, func(t *testing.T) {
		shop := shoptest.Start(t)
		model := scripted.NewModel(t)
		bin, env := model.Offline(agentID, t.TempDir())
		w := ui.Open(t, ui.Options{Project: shop.Dir, Path: bin, Env: env})
		buttonSize := pointAtPayButton(w, shop)

		after := func(text string, action scripted.Action) scripted.Step {
			return func(request scripted.Request) scripted.Action {
				if !strings.Contains(request.Text, text) || strings.Contains(request.Text, "<earlier>") {
					t.Errorf("the model should have been sent %q, and no recap", text)
				}
				return action
			}
		}
		note := filepath.Join(shop.Dir, "PAYING.md")
		model.Then(
			func(request scripted.Request) scripted.Action {
				if !isPictureOf(request.Images, buttonSize) || !strings.Contains(strings.ToLower(request.Text), "\nselector: ") {
					t.Errorf("the model lacks the element's selector or picture; it has %d images", len(request.Images))
				}
				return scripted.Action{Write: note, Content: "Paying is safe.\n"}
			},
			after(mainRequest, scripted.Action{Run: "tee COPY.md < PAYING.md | tr a-z A-Z"}),
			after("PAYING IS SAFE", scripted.Action{Tool: "browser_open", Arguments: openArguments(shop)}),
			after("Oolong", scripted.Action{Tool: "browser_act", Arguments: addTwoTeas}),
			after("completed 4 of 4", scripted.Action{Tool: "browser_act", Arguments: readTotal}),
			after("$18.00", scripted.Action{Tool: "journey_save", Arguments: saveTwoTeas}),
			after("two-teas.json", scripted.Action{Say: "The journey is saved."}),
			scripted.Do(scripted.Action{Stall: true}),
			after("The journey is saved.", scripted.Action{Say: "I remember."}),
		)

		w.Send(mainRequest)
		if agentID == "gemini" {
			w.Click(ui.Button("Trust this project"))
		}
		// These are all the questions: one more, such as the agent's own about a browser tool, would stall the turn.
		w.Click(ui.In(ui.Role("group", "The agent wants to edit a file"), ui.Button("Allow once")))
		w.Click(ui.In(ui.Role("group", "The agent wants to run a command"), ui.Button("Allow once")))
		w.Click(ui.Button("Allow for this thread"))
		w.See("The journey is saved.")
		w.AwaitIdle()
		w.Gone(ui.Target{Selector: ".disclosure", Text: "browser_act", Match: "substring"})
		w.Screenshot("real-" + agentID)
		content, err := os.ReadFile(note)
		if projecttest.Must(t, err); string(content) != "Paying is safe.\n" {
			t.Errorf("the file holds %q", content)
		}

		w.Send("Now think for ever")
		w.See("Stalling")
		w.Click(ui.In(ui.CSS(".composer"), ui.Button("Stop")))
		w.See("Stopped.")
		w.Restart()
		w.Send("Do you remember?")
		w.See("I remember.")
		runTwoTeas(t, w, shop, 0)
	})
}
