package browserpane

import (
	"context"
	"slices"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
)

// How long a call waits for another driver before it gets a *BusyError.
const queuePatience = 3 * time.Second

// A Guard is all of a pane that tools and replays may hold. It has no way to the raw view.
type Guard struct{ pane *Pane }

// Guard returns the pane's guard.
func (p *Pane) Guard() *Guard { return &Guard{p} }

// A lease is the right to drive a pane, which one driver has at a time.
type lease struct {
	name  string
	began time.Time
	// givenUp is the history's Seq at the start, or when a quiet wait last gave up on a write that the page does not follow.
	givenUp int
	stopped context.Context
	stop    context.CancelCauseFunc
	// acted is set once it has navigated or sent input. The pane's mutex guards it.
	acted bool
	// refusesWrites is guarded by it too.
	refusesWrites bool
	// settled is the pane's progress when it last settled. The next read, wait or input clears it.
	settled progress
}

// Drive leases the pane until the page's Release. Calls under one name queue for as long as ctx allows;
// another name waits briefly, and then gets a *BusyError.
func (g *Guard) Drive(ctx context.Context, name string) (*Page, error) {
	p := g.pane
	patience := time.NewTicker(queuePatience)
	defer patience.Stop()
	for {
		select {
		case p.leased <- struct{}{}:
			return g.grant(name)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-patience.C:
			if holder := locked(p, func() *lease { return p.lease }); holder != nil && holder.name != name {
				return nil, &BusyError{Driver: holder.name}
			}
		}
	}
}

func (g *Guard) grant(name string) (*Page, error) {
	p := g.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		<-p.leased
		return nil, engine.ErrClosed
	}
	d := &lease{name: name, began: time.Now(), givenUp: p.history.Seq()}
	d.stopped, d.stop = context.WithCancelCause(context.Background())
	p.lease = d
	p.stateChangedLocked()
	return &Page{Guard: g, lease: d}, nil
}

// Seq is the number of the newest entry in the history, for asking later what has come since.
func (g *Guard) Seq() int { return g.pane.Seq() }

// Console lists what local pages have logged after seq.
func (g *Guard) Console(after int) []history.ConsoleEntry {
	return slices.DeleteFunc(g.pane.Console(after), func(e history.ConsoleEntry) bool { return !e.Local })
}

// Requests lists the requests of local pages after seq, without headers and bodies.
func (g *Guard) Requests(after int) []history.Request {
	return slices.DeleteFunc(g.pane.Requests(after), func(r history.Request) bool { return !r.Local })
}

// FailedRequests is Requests for those that have failed.
func (g *Guard) FailedRequests(after int) []history.Request {
	return g.pane.requests(after, func(r *history.Request) bool { return r.Local && r.Failed() })
}

// Request returns one of those in full.
func (g *Guard) Request(seq int) (history.Request, bool) {
	if r, ok := g.pane.Request(seq); ok && r.Local {
		return r, true
	}
	return history.Request{}, false
}

// Events lists what has happened to local pages after seq.
func (g *Guard) Events(after int) []history.Event {
	return slices.DeleteFunc(g.pane.Events(after), func(e history.Event) bool { return !e.Local })
}

// HAR writes some of Requests in full, as an HTTP Archive.
func (g *Guard) HAR(requests []history.Request) []byte {
	return g.pane.har(slices.DeleteFunc(slices.Clone(requests), func(r history.Request) bool {
		raw, _ := g.pane.RawRequest(r.Seq)
		return !raw.Local
	}))
}

// State describes the pane. Of a page that is not local it gives no address, title or dialog.
func (g *Guard) State() State {
	state, b := g.pane.State(), g.pane.browser
	for i := range state.Tabs {
		info := &state.Tabs[i]
		info.URL, info.Title = b.Redact(info.URL), b.secrets.Text(info.Title)
		if !info.Local {
			info.URL, info.Title = "", ""
		}
		if info.Active {
			state.URL, state.Title = info.URL, info.Title
		}
	}
	for i, line := range state.Mocks {
		state.Mocks[i] = b.Redact(line)
	}
	if d := state.Dialog; d != nil && state.Local {
		state.Dialog = &engine.Dialog{Kind: d.Kind, Message: b.Redact(d.Message), Default: b.Redact(d.Default)}
	} else {
		state.Dialog = nil
	}
	return state
}

// CheckAddress returns a *NotLocalError for an address that tools may not use.
func (g *Guard) CheckAddress(address string) error { return g.pane.browser.hosts.check(address, true) }

// Redact is [Browser.Redact].
func (g *Guard) Redact(text string) string { return g.pane.browser.Redact(text) }

// RedactText removes known secrets, and leaves alone what only looks like a secret's field. It is for page text.
func (g *Guard) RedactText(text string) string { return g.pane.browser.secrets.Text(text) }

// AddSecret is [Browser.AddSecret].
func (g *Guard) AddSecret(value string) { g.pane.browser.AddSecret(value) }

// NewFile reserves a file among the downloads.
func (g *Guard) NewFile(name string) (string, error) { return g.pane.browser.newFile(name) }

// Profiles is [Browser.Profiles].
func (g *Guard) Profiles() []ProfileInfo { return g.pane.browser.Profiles() }

// SaveProfile is [Browser.SaveProfile]. Asking the person is the caller's job.
func (g *Guard) SaveProfile(info ProfileInfo) error { return g.pane.browser.SaveProfile(info) }

// DeleteProfile is [Browser.DeleteProfile]. Asking the person is the caller's job.
func (g *Guard) DeleteProfile(name string) error { return g.pane.browser.DeleteProfile(name) }
