package e2e

import (
	"testing"

	"porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys"
)

func TestAMessageFromThePersonEndsTheChecks(t *testing.T) {
	t.Parallel()
	dir := projecttest.New(t, projecttest.Files{".porthole/config.json": `{"checks": "sleep 600"}`})
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) { turn.Edit("a.js", "1") }, func(turn *scripted.Turn) {
		turn.Expect("Never mind")
		turn.Say("Understood")
	})
	w := ui.Open(t, ui.Options{Project: dir, Agent: agent})
	w.Click(ui.Role("tab", "Context"))
	w.Click(ui.Role("switch", "Replay after each turn"))
	w.Send("Change it")
	w.Click(ui.Button("Trust and run"))
	w.See("Running sleep 600")
	w.Fill(ui.MessageBox, "Never mind")
	w.Press("Enter")
	w.See("Understood", "stopped")
	t.Log("the change is still untested, so the checks begin again after that turn")
	w.Do(journeys.Step{Action: journeys.Expect, Target: ui.Text("Running sleep 600"), Count: new(2)})
}
