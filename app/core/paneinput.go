package core

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"porthole/app/samedata"
	"porthole/browserpane"
	"porthole/internal/local"
)

// autosaveDelay is how long after the person's last input a page may still be saving it.
const autosaveDelay = 2 * time.Second

// endRoundsOnInput gives the person their data back as soon as they use a site on which a replay runs.
func (a *App) endRoundsOnInput(threadID string, change browserpane.Change) {
	if pane, open := a.Panes.Peek(threadID); open && change.Kind == browserpane.PersonInput {
		go a.endRounds(context.Background(), pane, pane.LastInput(), "")
	}
}

// beforePaneRequest holds a request that follows the person's input until their data is back, so that no restore
// undoes it.
func (a *App) beforePaneRequest(pane *browserpane.Pane, request *http.Request) {
	input := pane.LastInput()
	if request.Method != http.MethodGet {
		input = input.Add(autosaveDelay)
	}
	a.endRounds(request.Context(), pane, input, request.URL.String())
	if threadID, ok := a.Panes.ThreadOf(pane); ok {
		a.noticeUse(threadID)
	}
}

// endRounds ends the rounds that began before input and concern the pane's page or the address that it requests.
func (a *App) endRounds(ctx context.Context, pane *browserpane.Pane, input time.Time, requested string) {
	active := a.activeRounds.Load()
	if active == nil {
		return
	}
	for _, round := range *active {
		if input.UnixMilli() >= round.At && (a.showsAppOf(pane, round) || sameLocalPort(requested, round.Site)) {
			if err := a.Data.Interrupt(ctx, round); err != nil && ctx.Err() == nil {
				slog.Error("cannot end a replay", "error", err)
			}
		}
	}
}

func (a *App) showsAppOf(pane *browserpane.Pane, round samedata.Round) bool {
	state := pane.State()
	threadID, _ := a.Panes.ThreadOf(pane)
	thread, _ := a.Threads.Get(threadID)
	return state.Local && thread.Folder == round.Dir || sameLocalPort(state.URL, round.Site)
}

// sameLocalPort goes by the port, since a server has several names: localhost, 127.0.0.1, app.localhost.
func sameLocalPort(address, site string) bool {
	a, errA := url.Parse(address)
	b, errB := url.Parse(site)
	return errA == nil && errB == nil && site != "" && local.IsLocalName(a.Hostname()) && local.Port(a) == local.Port(b)
}
