//go:build full

package realagents

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"porthole/app/core"
	"porthole/app/project/projecttest"
	"porthole/app/store"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

var countThreads = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (int, error) {
	return len(app.Threads.List()), nil
})

var giveFullAccess = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (struct{}, error) {
	return struct{}{}, app.Threads.SetAccess(app.Threads.List()[0].ID, store.AccessFull)
})

// inChat runs a test on an agent in a chat thread. The person has also set that agent up for the terminal, which must
// make no difference here.
func inChat(t *testing.T, id string, test func(*testing.T, *terminal, *ui.Window)) {
	t.Parallel()
	scripted.Isolated(t, func(t *testing.T) {
		term := newTerminal(t, programs[id], t.TempDir(), nil, nil)
		w := ui.Open(t, ui.Options{Project: term.dir, Env: term.env, Path: term.bin})
		test(t, term, w)
		w.AwaitIdle()
		if count := countThreads.Call(w, struct{}{}); count != 1 {
			t.Errorf("there are %d threads", count)
		}
	})
}

const askColour = `{"questions": [{"question": "Which colour should the button be?", "header": "Colour", "id": "colour", "multiSelect": false,
	"options": [{"label": "Green", "description": "Like the logo"}, {"label": "Blue", "description": "Like the links"}]}]}`

func TestClaudeCodeAsksThePerson(t *testing.T) {
	inChat(t, "claude", func(t *testing.T, term *terminal, w *ui.Window) {
		term.Then(
			scripted.Do(openCart(t)),
			term.after(tool("AskUserQuestion", askColour), "No tea"),
			term.after(say("Blue it is."), `"Blue"`, "but paler"),
		)
		w.Send("Restyle the button")
		w.Click(ui.Role("radio", "Blue Like the links"))
		w.Fill(ui.Role("textbox", "Other"), "but paler")
		w.Screenshot("real-question")
		w.Click(ui.Button("Answer"))
		w.See("Blue it is.")
		w.Await(ui.CSS(".usage"))
	})
}

func TestCodexUsesItsThreadsBrowser(t *testing.T) {
	inChat(t, "codex", func(t *testing.T, term *terminal, w *ui.Window) {
		term.Then(scripted.Do(openCart(t)), term.after(say("It is empty."), "No tea"))
		w.Send("Look at the cart")
		w.See("It is empty.", "In the browser")
	})
}

func TestGeminiAsksAboutItsPlanEvenWithFullAccess(t *testing.T) {
	inChat(t, "gemini", func(t *testing.T, term *terminal, w *ui.Window) {
		term.Then(
			scripted.Do(openCart(t)),
			term.after(tool("enter_plan_mode", `{}`), "No tea"),
			func(request scripted.Request) scripted.Action {
				plans := filepath.Join(term.home, regexp.MustCompile(`\.gemini/tmp/[\w/-]+/plans`).FindString(request.Text))
				if err := os.WriteFile(filepath.Join(plans, "plan.md"), []byte("Paint it green.\n"), 0o644); err != nil {
					t.Error(err)
				}
				return tool("exit_plan_mode", `{"plan_filename": "plan.md"}`)
			},
			term.after(say("I will start."), "approved implementation plan"),
		)
		giveFullAccess.Call(w, struct{}{})
		w.Send("Plan a new button")
		w.Click(ui.Button("Trust this project"))
		w.Click(ui.In(ui.Role("group", "The agent wants to change its mode"), ui.Button("Allow")))
		w.See("I will start.")
		w.Gone(ui.Target{Text: "MODE_UPDATE", Match: "substring"})
	})
}

func TestOpencodesSubagentGetsItsPermissions(t *testing.T) {
	inChat(t, "opencode", func(t *testing.T, term *terminal, w *ui.Window) {
		note := filepath.Join(term.dir, "note.txt")
		term.Then(
			scripted.Do(openCart(t)),
			term.after(tool("task", `{"subagent_type": "general", "description": "Take a note", "prompt": "Take a note"}`), "No tea"),
			scripted.Do(scripted.Action{Run: "echo tea | tr a-z A-Z | sed s/A/APOT/"}),
			term.after(scripted.Action{Write: note, Content: "Buy tea.\n"}, "TEAPOT"),
			scripted.Do(say("The subagent is done.")),
			term.after(say("It is noted."), "The subagent is done."),
		)
		w.Send("Delegate this")
		w.Click(ui.In(ui.Role("group", "A subagent wants to run a command"), ui.Button("Allow once")))
		w.Await(ui.Role("group", "A subagent wants to edit a file"))
		w.Screenshot("real-subagent")
		w.Click(ui.Button("Accept edits"))
		w.See("It is noted.")
		_, err := os.Stat(note)
		projecttest.Must(t, err)
	})
}
