package browserpane

import (
	"cmp"
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
)

// DefaultViewport is the size of a pane that has never been shown.
var DefaultViewport = image.Pt(1280, 720)

// PaneOptions configure a pane.
type PaneOptions struct {
	// Profile is SharedProfile if empty.
	Profile string
	// OnChange is called in order, from a goroutine of the pane's own. It may use the pane.
	OnChange func(Change)
	// OnShortcut gets the person's function keys and those with Control or Alt, while the page has the keyboard.
	// True keeps the key from the page. It must not block.
	OnShortcut func(engine.Shortcut) bool
	// BeforeWrite is asked before the pane's private profile sends anything that may change a server's data: a request
	// such as a POST, an app's own WebSocket, or whatever goes to a host whose traffic is not read. An error stops it.
	BeforeWrite func() error
}

// A Pane is one browser with its tabs and its history of console lines, requests and events.
// The person uses it directly, so nothing here checks that a page is local.
type Pane struct {
	browser *Browser
	id      int
	options PaneOptions
	news    *newsQueue
	// leased holds a token while someone drives.
	leased chan struct{}

	// mu guards the rest, and the tabs. Methods whose names end in Locked need it held.
	mu sync.Mutex
	// changed is closed and replaced whenever anything below changes.
	changed chan struct{}
	tabs    []*tab
	active  *tab
	private *profile
	spare   *spare
	closed  bool

	place    image.Rectangle
	shown    bool
	viewport image.Point
	zoom     float64

	offline, autoDismiss bool
	overrides            overrides
	// savesInline is set while a download step waits for its file.
	savesInline bool
	// guarded is set from an agent's first action until the person's next: navigation elsewhere is then stopped.
	guarded bool
	lease   *lease
	// lastInput and lastInputAt are the history's Seq and the time when the last input or navigation step began.
	lastInput     int
	lastInputAt   time.Time
	personInputAt time.Time
	// acting is set from a step's first input until its end.
	acting bool
	// navigated is set if the last input was a navigation step, so that the page before it does not count.
	navigated bool
	// sightings are what the documents that have been left since the last input showed after it.
	sightings []inpage.Sighting
	// background names requests that no step waits for.
	background []string
	nextRef    int
	history    history.History
	// unreached is the last request that no server answered.
	unreached *history.Request
	// downloading counts the downloads under way.
	downloading int
	// listeners hear the events that the isolated script emits.
	listeners map[string][]func(*tab, pageEvent)
}

// NewPane returns a pane with one blank tab. Its view is made with its first page.
func (b *Browser) NewPane(options PaneOptions) (*Pane, error) {
	name := cmp.Or(options.Profile, SharedProfile)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, errBrowserClosed
	}
	if err := b.checkProfileLocked(name); err != nil {
		return nil, err
	}
	b.lastPane++
	p := &Pane{
		browser: b, id: b.lastPane, options: options, news: newNewsQueue(options.OnChange), leased: make(chan struct{}, 1),
		changed: make(chan struct{}), zoom: 1, nextRef: 1, listeners: map[string][]func(*tab, pageEvent){},
	}
	p.active = p.addTabLocked(name)
	b.panes[p.id] = p
	return p, nil
}

// Close frees the pane's views, and its private profile if it has one.
func (p *Pane) Close() {
	p.browser.mu.Lock()
	delete(p.browser.panes, p.id)
	p.browser.mu.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	p.closed = true
	if p.lease != nil {
		p.lease.stop(engine.ErrClosed)
	}
	p.unloadAllLocked()
	p.wakeLocked()
	p.news.close()
}

func (p *Pane) unloadAllLocked() {
	for _, t := range p.tabs {
		t.unloadLocked()
	}
	p.dropPrivateProfileLocked()
	p.dropSpareLocked(p.spare)
}

// wakeLocked makes waiters check their conditions again.
func (p *Pane) wakeLocked() {
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *Pane) stateChangedLocked() {
	p.wakeLocked()
	p.news.add(Change{Kind: StateChanged})
}

// until waits for a condition, which is asked with p.mu held.
func (p *Pane) until(ctx context.Context, done func() bool) error {
	for {
		p.mu.Lock()
		ok, changed := done(), p.changed
		p.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// locked runs f with p.mu held.
func locked[T any](p *Pane, f func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return f()
}

func (p *Pane) current() *tab { return locked(p, func() *tab { return p.active }) }

// byPerson runs something that the person asked for, after which the page may go anywhere.
func (p *Pane) byPerson(do func(t *tab) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return engine.ErrClosed
	}
	p.guarded = false
	if p.lease != nil && p.lease.acted {
		p.lease.stop(ErrTakenOver)
	}
	defer p.stateChangedLocked()
	return do(p.active)
}

// Navigate loads an address in the current tab. [ResolveAddress] makes one from what was typed.
func (p *Pane) Navigate(address string) error {
	return p.stepByPerson(Observed{Action: "open", URL: address}, func(t *tab) error { return t.loadLocked(address) })
}

// Back goes back in the current tab.
func (p *Pane) Back() {
	_ = p.stepByPerson(Observed{Action: "back"}, func(t *tab) error { return t.travelLocked(engine.View.Back) })
}

// Forward goes forward in the current tab.
func (p *Pane) Forward() {
	_ = p.stepByPerson(Observed{Action: "forward"}, func(t *tab) error { return t.travelLocked(engine.View.Forward) })
}

// Reload loads the current page again, also one that failed, crashed or was unloaded.
func (p *Pane) Reload() { _ = p.stepByPerson(Observed{Action: "reload"}, (*tab).reloadLocked) }

// Stop ends the current load.
func (p *Pane) Stop() { p.withView(engine.View.Stop) }

// Focus gives the page the keyboard.
func (p *Pane) Focus() { p.inWindow(engine.Embedded.Focus) }

// Blur gives the keyboard back to the window.
func (p *Pane) Blur() { p.inWindow(engine.Embedded.Blur) }

// ShowInspector opens the engine's own inspector.
func (p *Pane) ShowInspector() { p.inWindow(engine.Embedded.ShowInspector) }

func (p *Pane) inWindow(do func(engine.Embedded)) {
	p.withView(func(view engine.View) {
		if embedded, ok := view.(engine.Embedded); ok {
			do(embedded)
		}
	})
}

func (p *Pane) withView(do func(engine.View)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active.view != nil {
		do(p.active.view)
	}
}

// Warm starts the current tab's processes ahead of its first page.
func (p *Pane) Warm() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active.view != nil {
		return nil
	}
	err := p.active.makeViewLocked()
	if err == nil {
		// A call starts the process, and unlike a blank page leaves nothing in the history.
		go func(view engine.View) { _, _ = view.Call(context.Background(), `return ""`, "") }(p.active.view)
	}
	return err
}

// Unload frees the pane's views and keeps its addresses. Each page loads again when it is next shown or driven.
// It reports false, and does nothing, while the pane is shown or driven.
func (p *Pane) Unload() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown || p.lease != nil {
		return false
	}
	for _, t := range p.tabs {
		t.unloadLocked()
	}
	p.stateChangedLocked()
	return true
}

// Restore gives a blank tab an address, which is loaded when the pane is first shown or driven.
func (p *Pane) Restore(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.active; t.view == nil {
		t.url = address
		p.arrangeLocked()
		p.stateChangedLocked()
	}
}

// Show places the pane in the window, in the window's CSS pixels.
func (p *Pane) Show(place image.Rectangle) { p.rearrange(func() { p.place, p.shown = place, true }) }

// Hide takes the pane off screen. Its page keeps its size, and goes on running.
func (p *Pane) Hide() { p.rearrange(func() { p.shown = false }) }

// SetZoom scales the page. 1 is its natural size.
func (p *Pane) SetZoom(factor float64) {
	p.rearrange(func() {
		p.zoom = min(max(factor, 0.05), 5)
		p.stateChangedLocked()
	})
}

// SetViewport holds the page at a size, as the viewport step does. The zero size lets it follow Show again.
func (p *Pane) SetViewport(size image.Point) {
	p.rearrange(func() {
		p.viewport = size
		p.stateChangedLocked()
	})
}

func (p *Pane) rearrange(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.arrangeLocked()
}

// arrangeLocked brings every view in line with the pane's place, size and zoom.
func (p *Pane) arrangeLocked() {
	if p.shown {
		_ = p.active.reviveLocked()
	}
	for _, t := range p.tabs {
		t.arrangeLocked()
	}
}

// AnswerDialog answers the current tab's dialog.
func (p *Pane) AnswerDialog(accept bool, text string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.active.noteAnswerLocked(accept, text)
	return p.active.answerDialogLocked(accept, text)
}

// TakeOver stops the driver before its next input.
func (p *Pane) TakeOver() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.guarded = false
	if p.lease != nil {
		p.lease.stop(ErrTakenOver)
	}
}

// LastInput is when the person last pressed a key or a button in the page. It is set before the page hears of it.
func (p *Pane) LastInput() time.Time { return locked(p, func() time.Time { return p.personInputAt }) }

// ErrNoPage is returned for a tab that shows nothing yet.
var ErrNoPage = errors.New("no page is open")

// Picture renders the current tab as the person sees it, secrets and all.
func (p *Pane) Picture(ctx context.Context) (*image.RGBA, error) {
	view := locked(p, func() engine.View { return p.active.view })
	if view == nil {
		return nil, ErrNoPage
	}
	return view.Picture(ctx, false)
}

// Cookies returns the current tab's cookies, values included.
func (p *Pane) Cookies(ctx context.Context) ([]engine.Cookie, error) {
	profile, err := p.currentProfile()
	if err != nil {
		return nil, err
	}
	return profile.cookies(ctx)
}

func (p *Pane) currentProfile() (*profile, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.active.openProfileLocked()
}
