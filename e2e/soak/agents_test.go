//go:build soak

package soak

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"porthole/app/core"
	"porthole/app/store"
	"porthole/app/threads"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/e2e/shoptest"
)

var newThread = ui.InApp(func(_ context.Context, app *core.App, title string) (string, error) {
	thread, err := app.Threads.Create(threads.NewThread{ProjectID: app.Threads.List()[0].ProjectID, Title: title})
	if err != nil {
		return "", err
	}
	app.Threads.Show(thread.ID)
	return thread.ID, app.Threads.SetAccess(thread.ID, store.AccessFull)
})

var send = ui.InApp(func(_ context.Context, app *core.App, threadID string) (bool, error) {
	return true, app.Threads.Send(threadID, threadID)
})

// shopOnce uses the page and replays a journey. Each thread signs its coupon field, so crossed panes would show.
func shopOnce(turn *scripted.Turn, shop *shoptest.Shop) {
	turn.Tool("browser_open", fmt.Sprintf(`{"url": %q}`, shop.URL))
	turn.Tool("browser_act", fmt.Sprintf(`{"steps": [
		{"action": "fill", "label": "Coupon", "value": %[1]q, "timeout": 60000},
		{"action": "fill", "label": "Search", "value": "oolong"},
		{"action": "expect", "testid": "results", "text": "2 results", "timeout": 60000},
		{"action": "expect", "label": "Coupon", "value": %[1]q}]}`, turn.Text))
	for _, tool := range []string{"browser_snapshot", "browser_screenshot", "browser_network", "browser_console"} {
		turn.Tool(tool, `{}`)
	}
	turn.Tool("journey_run", `{"name": "Checkout with SUMMER"}`)
	turn.Say(strings.Repeat("The search finds **both** oolongs. ", 20))
}

func TestAgentsSideBySideWithFlatMemory(t *testing.T) {
	shop := shoptest.Start(t)
	var turns atomic.Int64
	finished := map[string]chan struct{}{}
	agent := scripted.NewAgent(t)
	agent.Otherwise = func(turn *scripted.Turn) {
		defer func() { finished[turn.Text] <- struct{}{} }()
		shopOnce(turn, shop)
		turns.Add(1)
	}
	w := ui.Open(t, ui.Options{Project: shop.Dir, Agent: agent})
	for i := range *agentCount {
		finished[newThread.Call(w, fmt.Sprint("Agent ", i+1))] = make(chan struct{}, 1)
	}

	working, stop := context.WithTimeout(t.Context(), *agentTime)
	defer stop()
	var workers sync.WaitGroup
	for id, done := range finished {
		workers.Go(func() {
			for working.Err() == nil {
				if _, err := send.Try(w, id); err != nil {
					t.Error(err)
					return
				}
				select {
				case <-done:
				case <-time.After(5 * time.Minute):
					t.Errorf("a turn of thread %s did not end", id)
					return
				}
			}
		})
	}
	const periods, samples = 10, 12
	var all, own []int
	tick := time.NewTicker(*agentTime / (periods * samples))
	defer tick.Stop()
	for ; len(all) < periods*samples; <-tick.C {
		family := w.Family()
		if len(family) == 0 {
			t.Fatal("the app has ended")
		}
		all, own = append(all, family.Megabytes()), append(own, family[:1].Megabytes())
	}
	workers.Wait()

	t.Logf("%d agents finished %d turns in %s", *agentCount, turns.Load(), *agentTime)
	for name, series := range map[string][]int{"all processes": all, "Porthole's own": own} {
		var medians []int
		for period := range slices.Chunk(series, samples) {
			medians = append(medians, slices.Sorted(slices.Values(period))[samples/2])
		}
		t.Logf("memory of %s in each tenth of the time, in MB: %v", name, medians)
		// Caches and bounded histories fill during the first half.
		if settled, last := slices.Max(medians[:periods/2]), medians[periods-1]; last > settled*110/100 {
			t.Errorf("memory of %s grew from %d to %d MB in the second half", name, settled, last)
		}
	}
	family := w.Family()
	w.Quit()
	family.AwaitEnd(t)
}
