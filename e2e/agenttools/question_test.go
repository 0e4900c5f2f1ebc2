package agenttools

import (
	"testing"

	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

const restyleForm = `{"type": "object", "required": ["colour"], "properties": {
	"colour": {"type": "string", "title": "Colour", "description": "Which should the <b>button</b> have?", "oneOf": [
		{"const": "green", "title": "Green", "description": "Like the logo"}, {"const": "blue", "title": "Blue"}]},
	"pages": {"type": "array", "title": "Pages", "items": {"enum": ["Cart", "Checkout"]}, "default": ["Cart"]},
	"radius": {"type": "integer", "title": "Corner radius"}}}`

func TestTheAgentAsksAQuestionAndReportsItsUsage(t *testing.T) {
	t.Parallel()
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Write(`{"jsonrpc": "2.0", "method": "session/update", "params": {"update":` +
			`{"sessionUpdate": "usage_update", "used": 170000, "size": 200000, "cost": {"amount": 1.234, "currency": "USD"}}}}`)
		if reply := turn.Ask(turn.Context, "How should it look?", restyleForm); reply != `{"action":"accept","content":{"colour":"blue","pages":["Cart","Checkout"],"radius":8}}` {
			turn.Fatalf("the reply is %s", reply)
		}
		turn.Say("Thank you.")
	})
	w := ui.Open(t, ui.Options{Project: t.TempDir(), Agent: agent, Dark: true})
	w.Send("Restyle the button")
	w.See("85% of context · 1.23 USD", "Which should the <b>button</b> have?")
	w.Click(ui.Button("Answer"))
	w.See("Colour needs an answer.")
	w.Click(ui.Role("radio", "Blue"))
	w.Click(ui.Role("checkbox", "Checkout"))
	w.Fill(ui.Role("textbox", "Corner radius"), "8")
	w.Screenshot("agent-question")
	w.CheckAccessibility()
	w.Press("Enter")
	w.See("Thank you.", "Blue, Cart, Checkout, 8")
	w.Screenshot("agent-question-answered")
}
