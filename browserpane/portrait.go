package browserpane

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
)

const (
	// Picturing is the pane's driver while the second picture is taken.
	Picturing = "Porthole, which is taking the picture after a turn"
	// restLimit bounds the wait for a page that never stops asking its server.
	restLimit = 10 * time.Second
	// stillLimit bounds the wait for fonts, pictures and animations.
	stillLimit = 2 * time.Second
)

// A Portrait is a picture of a local page, without secrets, and the state needed to take it again the same way.
type Portrait struct {
	Picture *image.RGBA
	// Scale is how many of its pixels make a CSS pixel.
	Scale float64
	URL   string
	// NotReloaded says why Again pictured the page as it stood, such as "it has unsent input".
	NotReloaded string
	// Served is the request that brought the document. It is empty if no server was asked, or the pane has forgotten it.
	Served history.Request
	// Routed is set if the document has changed its address since, as a router in the page does.
	Routed bool
	// Exceptions are the different ones that the document has thrown.
	Exceptions []history.ConsoleEntry

	tab             *tab
	profile, method string
	framing         framing
	emulation       Emulation
	viewState       inpage.ViewState
	// longPolls are the requests that were open at the first picture. The second does not wait for them.
	longPolls []string
}

type framing struct {
	size image.Point
	zoom float64
}

func (t *tab) framingLocked() framing {
	return framing{cmp.Or(t.laidOut.size, t.pane.place.Size(), DefaultViewport), t.laidOut.zoom}
}

// Portrait pictures the current tab as it stands, whether or not it is shown.
func (p *Pane) Portrait(ctx context.Context) (*Portrait, error) {
	p.mu.Lock()
	t := p.active
	portrait := &Portrait{URL: t.url, tab: t, profile: t.profileName, method: t.method, framing: t.framingLocked(), emulation: t.emulated, longPolls: t.unansweredLocked()}
	shows := t.view != nil && t.failure == nil && t.crashed == "" && t.isLocalLocked()
	p.mu.Unlock()
	if !shows {
		return nil, ErrNoPage
	}
	if err := t.unhover(ctx); err != nil {
		return nil, err
	}
	var err error
	if portrait.viewState, err = t.script(ctx, mainFrame).ViewState(); err != nil {
		return nil, err
	}
	shot, err := t.shoot(ctx, false, false)
	if err != nil {
		return nil, err
	}
	portrait.Picture, portrait.Scale = shot.picture, shot.at.ScaleX
	p.mu.Lock()
	request, exceptions := t.health.request, slices.Clone(t.health.exceptions)
	p.mu.Unlock()
	portrait.Exceptions = p.browser.redactConsole(exceptions)
	if served, kept := p.RawRequest(request); kept && !served.Mocked {
		portrait.Served, portrait.Routed = p.browser.RedactRequest(served), served.URL != withoutFragment(portrait.URL)
	}
	return portrait, nil
}

// unhover takes an agent's pointer off the page: a reload would lose its :hover, which would show as a change.
func (t *tab) unhover(ctx context.Context) error {
	t.pane.mu.Lock()
	left := t.pane.guarded && t.view != nil
	if left {
		t.view.Pointer(engine.PointerEvent{Action: engine.Move, X: -1, Y: -1})
	}
	t.pane.mu.Unlock()
	if !left {
		return nil
	}
	return t.script(ctx, mainFrame).AwaitStill(stillLimit.Milliseconds())
}

// Again pictures the same page as the server now serves it, at the same size and scroll position. It reloads the page
// unless that would lose or repeat something. If the pane has moved on or is in use, it takes a second view.
func (first *Portrait) Again(ctx context.Context) (*Portrait, error) {
	t, p := first.tab, first.tab.pane
	stillThere := func() bool { return p.active == t && t.view != nil && t.addressLocked() == first.URL }
	if !locked(p, stillThere) {
		return first.inSecondView(ctx)
	}
	page, err := p.Guard().Drive(ctx, Picturing)
	if _, busy := errors.AsType[*BusyError](err); busy {
		return first.inSecondView(ctx)
	} else if err != nil {
		return nil, err
	}
	defer page.Release()
	if !locked(p, stillThere) {
		return first.inSecondView(ctx)
	}

	if state, err := t.script(ctx, mainFrame).ViewState(); err == nil {
		// The person gets the page back where they had it.
		defer func() { _ = t.tell(mainFrame).RestoreViewState(state) }()
	}
	defer t.reframe(first.framing)()
	lostOnReload := t.lostOnReload(ctx)
	if lostOnReload == "" {
		guarded := locked(p, func() bool { return p.guarded })
		_, err := page.Reload(ctx)
		p.rearrange(func() { p.guarded = p.guarded && guarded })
		if locked(p, t.stayIfAskedLocked) {
			lostOnReload = "it asks before it is left"
		} else if err != nil {
			return nil, err
		}
	}
	second, err := first.retake(ctx, p)
	if err == nil {
		second.NotReloaded = lostOnReload
	}
	return second, err
}

// stayIfAskedLocked answers the page's beforeunload, since the person asked for no reload.
func (t *tab) stayIfAskedLocked() bool {
	return t.dialog != nil && t.dialog.Kind == "beforeunload" && t.answerDialogLocked(false, "") == nil
}

// reframe gives the view another size and zoom until undo is called. The size is held even if it is right, since a
// bar above the page may come or go meanwhile.
func (t *tab) reframe(to framing) (undo func()) {
	set := func(size func() (image.Point, float64)) {
		t.pane.mu.Lock()
		defer t.pane.mu.Unlock()
		if fixed, zoom := size(); t.view != nil {
			t.view.FixSize(fixed)
			t.view.SetZoom(zoom)
		}
	}
	set(func() (image.Point, float64) { return to.size, to.zoom })
	return func() { set(func() (image.Point, float64) { return t.laidOut.size, t.laidOut.zoom }) }
}

func (first *Portrait) inSecondView(ctx context.Context) (*Portrait, error) {
	if first.method != "GET" {
		return nil, errors.New("the page answered a " + first.method + " and has been left, so it cannot be loaded again")
	}
	own := first.tab.pane
	p, err := own.browser.NewPane(PaneOptions{Profile: first.profile})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if first.profile == PrivateProfile {
		// The second view borrows the sign-in, and must not close it.
		borrowed := locked(own, func() *profile { return own.private })
		if borrowed != nil {
			p.rearrange(func() { p.private = borrowed })
			defer p.rearrange(func() { p.private = nil })
		}
	}
	p.SetViewport(first.framing.size)
	p.SetZoom(first.framing.zoom)
	p.changeOverrides(func(o *overrides) { o.emulation = first.emulation })
	page, err := p.Guard().Drive(ctx, Picturing)
	if err != nil {
		return nil, err
	}
	defer page.Release()
	if _, err := page.Open(ctx, first.URL); err != nil {
		return nil, err
	}
	return first.retake(ctx, p)
}

// unansweredLocked lists the page's requests that are under way, without their queries.
func (t *tab) unansweredLocked() (addresses []string) {
	for _, r := range t.resources {
		if r.logged == nil {
			addresses = append(addresses, withoutQuery(r.url))
		}
	}
	return addresses
}

// retake restores the scroll position and focus of the first picture, waits for the page and pictures it. It waits
// longer than a step does, since a half-loaded page would show as a change.
func (first *Portrait) retake(ctx context.Context, p *Pane) (*Portrait, error) {
	t := p.current()
	answered := func() bool {
		return !t.provisional && !slices.ContainsFunc(t.unansweredLocked(), func(address string) bool { return !slices.Contains(first.longPolls, address) })
	}
	resting, cancel := context.WithTimeout(ctx, restLimit)
	defer cancel()
	// An answer leads to rendering and scrolling to lazy pictures, and either to more requests.
	for calm := 0; calm < 2 && resting.Err() == nil; calm++ {
		seen := p.Seq()
		_ = t.until(resting, answered)
		err := cmp.Or(t.script(ctx, mainFrame).AwaitStill(stillLimit.Milliseconds()), t.script(ctx, mainFrame).RestoreViewState(first.viewState))
		if err != nil && !isGone(err) {
			return nil, err
		}
		if err != nil || len(p.Requests(seen)) > 0 || !locked(p, answered) {
			calm = 0
		}
	}
	return p.Portrait(ctx)
}
