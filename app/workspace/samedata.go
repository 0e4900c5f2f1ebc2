package workspace

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"porthole/app/events"
	"porthole/browserpane"
	"porthole/internal/local"
)

// DataChanged is published when a project's data has been saved or put back, by any Porthole process.
var DataChanged = events.NewTopic[struct{}]("data.changed")

// autosaveDelay is how long after the person's last input a page may still be saving it.
const autosaveDelay = 2 * time.Second

// beforeRequest holds a request that follows the person's input until their data is back, so that no restore undoes it.
func (s *Shared) beforeRequest(pane *browserpane.Pane, request *http.Request) {
	for _, t := range s.options.Open() {
		if t.OpenPane().Raw() != pane {
			continue
		}
		input := t.lastUse(pane)
		if request.Method != http.MethodGet {
			input = input.Add(autosaveDelay)
		}
		t.endRounds(request.Context(), pane, input, request.URL.String())
		t.ServerErrors.Notice()
	}
}

// endRounds ends the replays that began before input and concern the pane's page or the address that it requests.
func (t *Thread) endRounds(ctx context.Context, pane *browserpane.Pane, input time.Time, requested string) {
	active := t.shared.activeRounds.Load()
	if active == nil {
		return
	}
	for _, round := range *active {
		state := pane.State()
		concerned := state.Local && t.Dir == round.Dir || sameLocalPort(state.URL, round.Site) || sameLocalPort(requested, round.Site)
		if concerned && input.UnixMilli() >= round.At {
			if err := t.host.Data.Interrupt(ctx, round); ctx.Err() == nil {
				logFailure("end a replay", err)
			}
		}
	}
}

// sameLocalPort goes by the port, since a server has several names: localhost, 127.0.0.1, app.localhost.
func sameLocalPort(address, site string) bool {
	a, errA := url.Parse(address)
	b, errB := url.Parse(site)
	return errA == nil && errB == nil && site != "" && local.IsLocalName(a.Hostname()) && local.Port(a) == local.Port(b)
}
