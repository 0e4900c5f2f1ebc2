package browserpane

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"porthole/browserpane/engine"
)

// Retry loads the current tab again if its load failed. Unlike Reload it is not the person's doing, so it neither
// stops a driver nor lifts the guard.
func (p *Pane) Retry() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active.failure != nil && p.lease == nil && p.active.reloadLocked() == nil {
		p.stateChangedLocked()
	}
}

// hungLimit is how long a page may take to answer when the person wants to leave it.
const hungLimit = 2 * time.Second

// EndIfHung ends the process of a page that answers nothing, as in an endless loop. It could not be left otherwise.
func (p *Pane) EndIfHung() {
	t := p.current()
	if locked(p, func() bool { return t.view == nil || t.crashed != "" || isBlank(t.url) }) {
		return
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), hungLimit, errNoAnswer)
	defer cancel()
	if !errors.Is(t.ping(ctx), errNoAnswer) {
		return
	}
	p.withView(engine.View.Terminate)
	ctx, cancel = context.WithTimeout(context.Background(), DefaultTimeout)
	defer cancel()
	_ = p.until(ctx, func() bool { return t.crashed != "" })
}

func (p *Pane) loadedTabs() []*tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.tabs), func(t *tab) bool { return t.view == nil })
}

// HasView reports whether the pane holds a page in memory.
func (p *Pane) HasView() bool { return len(p.loadedTabs()) > 0 }

// CanUnload reports whether every page would come back as it is.
func (p *Pane) CanUnload(ctx context.Context) bool {
	return !slices.ContainsFunc(p.loadedTabs(), func(t *tab) bool { return t.lostOnReload(ctx) != "" })
}

// lostOnReload says what loading the tab's page again would lose or repeat, or "".
func (t *tab) lostOnReload(ctx context.Context) string {
	t.pane.mu.Lock()
	method, broken := t.method, t.crashed != "" || t.failure != nil
	t.pane.mu.Unlock()
	if broken {
		return ""
	}
	if method != "" && method != "GET" {
		return "it answers a " + method
	}
	return t.lostOnReloadIn(ctx, mainFrame)
}

func (t *tab) lostOnReloadIn(ctx context.Context, frameID string) string {
	reason, err := t.script(ctx, frameID).LostOnReload()
	children, framesErr := t.script(ctx, frameID).FrameIds()
	if err = cmp.Or(err, framesErr); err != nil && !isGone(err) {
		return "it is busy, or waiting for an answer"
	}
	for _, child := range children {
		if reason == "" && child != "" {
			reason = t.lostOnReloadIn(ctx, child)
		}
	}
	return reason
}
