package panes

import (
	"context"
	"time"

	"porthole/browserpane"
)

func serverMayBeDown(s browserpane.State) bool { return s.LoadError != "" && s.Local && !s.Offline }

// awaitServer loads a local page whose server was down, once that answers again.
func (p *Pane) awaitServer(state browserpane.State) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if state.LoadError == "" && !state.Loading {
		p.retried = false
	}
	if p.awaiting || !serverMayBeDown(state) {
		return
	}
	p.awaiting = true
	go func(retried bool) {
		reload, wasDown := p.pollServer()
		// A server that is up and still fails the page gets one more try, not a loop.
		reload = reload && (wasDown || !retried)
		p.update(func() { p.awaiting, p.retried = false, !wasDown })
		if reload {
			p.Retry()
		}
	}(p.retried)
}

func (p *Pane) pollServer() (up, wasDown bool) {
	for pause := 100 * time.Millisecond; p.window.peek(p.threadID) == p; pause = min(pause*5/4, time.Second) {
		state := p.State()
		if !serverMayBeDown(state) {
			break
		}
		ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
		up := p.window.browser.Answers(ctx, state.URL)
		cancel()
		if up && state.Driver == "" {
			return true, wasDown
		}
		wasDown = wasDown || !up
		time.Sleep(pause)
	}
	return false, wasDown
}
