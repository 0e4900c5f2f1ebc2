package browserpane

import (
	"context"
	"image"
	"slices"
	"time"
)

// Starting the engine's processes takes longer than most journeys, so a replay reuses those of the previous one.
// A pane keeps them this long after a replay.
const spareLifetime = time.Minute

// A spare is the tab and the private profile of the last replay, emptied for the next.
type spare struct {
	tab     *tab
	profile *profile
	// emptied is closed when usable has been set.
	emptied chan struct{}
	usable  bool
}

// reusableLocked reports whether emptying a tab and its private profile leaves nothing behind.
func (t *tab) reusableLocked() bool {
	return t.view != nil && t.profileName == PrivateProfile && t.crashed == "" && t.dialog == nil &&
		(!t.pane.browser.quirks.KeepsServiceWorkers || !t.profile.hasWorker.Load())
}

// empty blanks a reusable tab and clears its profile. It fails for a page that will not leave, by asking or by hanging.
func (t *tab) empty(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	p := t.pane
	p.mu.Lock()
	profile, used := t.profile, t.documents > 0 || t.wanted != ""
	p.mu.Unlock()
	if profile == nil {
		return ErrNoPage
	}
	if used {
		if err := t.blank(ctx); err != nil {
			return err
		}
		// A window's name outlives its documents.
		if err := t.script(ctx, mainFrame).ForgetName(); err != nil {
			return err
		}
	}
	p.rearrange(func() { t.url, t.failure = "", nil })
	profile.touched.Store(false)
	profile.basicAuth.Clear()
	return profile.session.Clear(ctx)
}

func (t *tab) blank(ctx context.Context) error {
	t.pane.mu.Lock()
	before := t.documents
	err := t.loadLocked("about:blank")
	t.pane.mu.Unlock()
	if err != nil {
		return err
	}
	return t.until(ctx, func() bool { return t.documents > before && !t.loading && t.wanted == "" })
}

// Unload leaves the current page for a blank one, and keeps cookies and storage. An address that differs only in its
// fragment is then loaded afresh.
func (pg *Page) Unload(ctx context.Context) error {
	_, err := pg.do(ctx, func(a *action) error {
		if err := a.ready(); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(a.ctx, DefaultTimeout)
		defer cancel()
		return a.tab.blank(ctx)
	})
	return err
}

// Reset gives a pane in the private profile a clean start: one blank tab, empty cookies and storage, and the default
// viewport.
func (pg *Page) Reset(ctx context.Context) error {
	_, err := pg.do(ctx, func(a *action) error {
		p := a.pane
		if pg.State().Profile != PrivateProfile {
			return refused("only the private profile can be reset")
		}
		p.rearrange(func() {
			for _, t := range slices.Backward(slices.Clone(p.tabs[1:])) {
				p.closeTabLocked(t)
			}
			p.offline, p.autoDismiss, p.viewport, p.background = false, false, image.Point{}, nil
			p.overrides = overrides{}
		})
		if t := p.current(); !locked(p, t.reusableLocked) || t.empty(a.ctx) != nil {
			p.rearrange(func() {
				t.unloadLocked()
				t.profileName, t.url, t.failure = PrivateProfile, "", nil
				p.dropPrivateProfileLocked()
			})
		}
		return context.Cause(a.ctx)
	})
	return err
}

// SetAside parks the pane's tabs as they are, and goes on in one blank tab in an empty private profile.
// The returned function, which may be called after Release, brings the tabs back.
func (pg *Page) SetAside() (giveBack func()) {
	p := pg.pane
	ready := p.takeSpare()
	p.mu.Lock()
	defer p.mu.Unlock()
	tabs, active, private, viewport, zoom, offline := p.tabs, p.active, p.private, p.viewport, p.zoom, p.offline
	background := p.background
	p.tabs, p.private, p.offline, p.background = nil, nil, false, nil
	p.active = p.addTabLocked(PrivateProfile)
	if ready != nil {
		p.tabs[0], p.active, p.private = ready.tab, ready.tab, ready.profile
	}
	active.arrangeLocked()
	parked := p.overrides
	p.viewport, p.zoom, p.overrides = image.Point{}, 1, overrides{}
	p.activateLocked(p.active)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if tabs == nil {
			return
		}
		p.active = active
		p.keepSpareLocked()
		p.tabs, p.private, p.viewport, p.zoom, p.offline = tabs, private, viewport, zoom, offline
		p.background, p.overrides, tabs = background, parked, nil
		if p.closed {
			p.unloadAllLocked()
		} else {
			p.activateLocked(active)
		}
	}
}

// keepSpareLocked frees the pane's tabs and private profile, apart from a first tab that can serve again.
func (p *Pane) keepSpareLocked() {
	p.dropSpareLocked(p.spare)
	if first := p.tabs[0]; !p.closed && first.reusableLocked() && first.opener == nil {
		kept := &spare{tab: first, profile: p.private, emptied: make(chan struct{})}
		p.spare, p.tabs, p.private = kept, p.tabs[1:], nil
		first.arrangeLocked()
		go func() {
			kept.usable = first.empty(context.Background()) == nil
			close(kept.emptied)
			lifetime := map[bool]time.Duration{true: spareLifetime}[kept.usable]
			time.AfterFunc(lifetime, func() { p.rearrange(func() { p.dropSpareLocked(kept) }) })
		}()
	}
	for _, t := range p.tabs {
		t.unloadLocked()
	}
	p.dropPrivateProfileLocked()
}

func (p *Pane) takeSpare() *spare {
	kept := locked(p, func() *spare { return p.spare })
	if kept == nil {
		return nil
	}
	<-kept.emptied
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spare != kept || !kept.usable || !kept.tab.reusableLocked() {
		return nil
	}
	p.spare = nil
	return kept
}

// dropSpareLocked frees a spare, if it is still the pane's.
func (p *Pane) dropSpareLocked(kept *spare) {
	if kept != nil && p.spare == kept {
		p.spare = nil
		kept.tab.unloadLocked()
		kept.profile.close()
	}
}
