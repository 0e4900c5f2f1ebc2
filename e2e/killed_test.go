//go:build full

package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"porthole/app/core"
	"porthole/app/project/projecttest"
	"porthole/app/threads"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

var sendToFirstThread = ui.InApp(func(_ context.Context, app *core.App, text string) (struct{}, error) {
	return struct{}{}, app.Threads.Send(app.Threads.List()[0].ID, text)
})

// storedTurns lists each message, followed by "cut" if its turn is marked so, and then the queued ones.
var storedTurns = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (turns []string, err error) {
	id := app.Threads.List()[0].ID
	entries, err := app.Threads.Entries(id, 0, 100_000)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if message, ok := threads.MessageCard.Read(entry); ok {
			turns = append(turns, message.Text)
		} else if problem, ok := threads.ProblemCard.Read(entry); ok && strings.Contains(problem.Title, "cut short") {
			turns = append(turns, "cut")
		}
	}
	draft, err := app.Threads.Draft(id)
	for _, message := range draft.Queue {
		turns = append(turns, message.Text, "queued")
	}
	return turns, err
})

func TestKilledAtRandomMomentsOfATurn(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	progress := make(chan struct{})
	agent := scripted.NewAgent(t)
	agent.Otherwise = func(turn *scripted.Turn) {
		for step := 0; turn.Context.Err() == nil; step++ {
			turn.Say("Working. ")
			turn.Edit("notes.txt", fmt.Sprintln(step))
			select {
			case progress <- struct{}{}:
			case <-turn.Context.Done():
			}
		}
	}
	w := ui.Open(t, ui.Options{Project: t.TempDir(), Agent: agent})
	for round := range 50 {
		sendToFirstThread.Call(w, fmt.Sprint("message ", round))
		// A quarter of the kills come at once, while the turn or the agent is starting.
		for range random.IntN(80) - 20 {
			<-progress
		}
		w.Kill()
		projecttest.Await(t, "the agent has ended", func() bool { return agent.Running() == 0 })
		w.Restart()

		turns := storedTurns.Call(w, struct{}{})
		if len(turns) != 2*(round+1) {
			t.Fatalf("after %d messages: %q", round+1, turns)
		}
		for i := range round + 1 {
			if fate := turns[2*i+1]; turns[2*i] != fmt.Sprint("message ", i) || fate != "cut" && fate != "queued" {
				t.Fatalf("message %d is lost or unmarked: %q", i, turns)
			}
		}
	}
}
