package agenttools

import (
	"fmt"
	"testing"

	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

func TestAnAgentNeverTakesTheKeyboardFromTheMessageBox(t *testing.T) {
	t.Parallel()
	page := browsertest.Serve(t, `<input aria-label=Name autofocus><select><option>A</select>
		<button onclick="window.focus(); window.open('/')">Popup</button><button>Last</button>`)
	// Keys that the page leaves unhandled, and Tab past its last control, are those that WebKit hands to the window.
	const steps = `{"steps":[{"action":"fill","label":"Name","value":"Ann"},{"action":"type","value":"ie"},
		{"action":"expect","label":"Name","value":"Annie"},{"action":"click","selector":"select"},
		{"action":"press","text":"Last","keys":"x F2 Tab Tab y Enter"},{"action":"click","text":"Popup"},{"action":"tab","value":"close"}]}`
	rounds := []chan struct{}{make(chan struct{}), make(chan struct{})}
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Tool("browser_open", fmt.Sprintf(`{"url":%q}`, page))
		turn.Tool("browser_click", `{"text":"Last"}`)
		for i, begin := range rounds {
			turn.Await(begin)
			turn.Tool("browser_act", steps)
			turn.Say(fmt.Sprintf("Round %d is over. ", i+1))
		}
	})
	w := ui.Open(t, ui.Options{Project: t.TempDir(), Agent: agent})
	w.Send("Try it")
	w.Click(ui.Button("Allow for this thread"))
	w.See(agentBar)

	typed := ""
	for i, begin := range rounds {
		if i == 1 {
			t.Log("the same with the pane off screen")
			w.Click(ui.Role("tab", "Context"))
		}
		w.ClickAt(ui.Centre(w.Box(ui.MessageBox)))
		w.TypeKeys("before")
		w.AwaitValue(ui.MessageBox, typed+"before")
		close(begin)
		w.See(fmt.Sprintf("Round %d is over", i+1))
		w.TypeKeys("after")
		typed += "beforeafter"
		w.AwaitValue(ui.MessageBox, typed)
	}
}
