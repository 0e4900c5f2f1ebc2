package browserpane

import (
	"context"
	"errors"
	"image"
	"math"
	"strings"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
	"porthole/browserpane/proxy"
)

// A tab is one view and what is known of its page. Its pane's mutex guards it.
type tab struct {
	pane        *Pane
	profileName string
	opener      *tab

	// view and profile are nil until the first page, and after unload.
	view    engine.View
	profile *profile
	// laidOut is the layout last given to the view, so that only changes are sent.
	laidOut layout
	// emulated is the emulation last given to the view.
	emulated Emulation

	// url is that of the document in the view. wanted is where a navigation under way is going.
	url, wanted string
	status      engine.Status
	method      string
	// loading lasts from a navigation's start to its load event, and provisional until its document arrives.
	loading, provisional bool
	// parsed is when the document's own scripts had run, or zero before that.
	parsed time.Time
	// documents counts the documents that have arrived, and navigations those that were asked for, in any frame.
	documents, navigations int
	// overtaken is the value of navigations when the last document arrived.
	overtaken int
	// undecided counts the navigations that wait for the guard.
	undecided int
	failure   *LoadError
	crashed   string
	dialog    *openDialog
	resources map[uint64]*resource
	// scripts counts the scripts that have been downloaded. Each runs a moment later, and may start more work.
	scripts int

	// partingDialogs counts the dialogs dismissed so that the page can be left.
	partingDialogs int
	// openRequests counts the requests under way, of any scheme.
	openRequests int
	// endedFor says why the page's process is being ended, where the engine cannot know.
	endedFor string

	// lastReading is the top document as an agent last read it. The next reading gives only what differs.
	lastReading inpage.Outline

	health health
	// drivenAt is when a step last sent it input.
	drivenAt time.Time
	// devReloadAt is when a dev server last told the page to reload.
	devReloadAt time.Time

	frames   map[string]*frame
	calls    map[int]chan string
	lastCall int
	// interrupts end the waits that a dialog would otherwise hang.
	interrupts map[*context.CancelCauseFunc]bool

	receipt inputReceipt
	// activeUntil is how long the last input lets the page open a popup. popupRefused is set once one has been told of.
	activeUntil  time.Time
	popupRefused bool
	// uploads answers the next file chooser.
	uploads []string
}

type layout struct {
	place image.Rectangle
	shown bool
	size  image.Point
	zoom  float64
}

type openDialog struct {
	engine.Dialog
	answer func(accept bool, text string)
	// unrecorded is set if it opened before recording began. A replay would not open it.
	unrecorded bool
}

// A resource is a request that is still under way.
type resource struct {
	method, url string
	started     time.Time
	// outlasted is set once a step has stopped waiting for it. endless is set for what nothing waits for.
	outlasted, endless bool
	// status is 0 until it has been answered.
	status int
	// logged is its entry in the history, if the proxy does not make one.
	logged *history.Request
}

// addressLocked is what the address bar shows.
func (t *tab) addressLocked() string {
	switch {
	case t.wanted != "":
		return t.wanted
	case t.failure != nil:
		return t.failure.URL
	case isBlank(t.url):
		return ""
	}
	return t.url
}

func (t *tab) openProfileLocked() (*profile, error) {
	p := t.pane
	if t.profileName != PrivateProfile {
		return p.browser.profile(t.profileName, nil)
	}
	var err error
	if p.private == nil {
		p.private, err = p.browser.profile(PrivateProfile, p.options.BeforeWrite)
	}
	return p.private, err
}

func (t *tab) makeViewLocked() error {
	p := t.pane
	if p.closed {
		return engine.ErrClosed
	}
	profile, err := t.openProfileLocked()
	if err != nil {
		return err
	}
	size := DefaultViewport
	if !p.place.Empty() {
		size = p.place.Size()
	}
	observer := &observer{tab: t}
	observer.view, err = profile.session.NewView(engine.ViewOptions{
		Observer: observer, Size: size, UserAgentSuffix: proxy.UserAgentTag(p.id),
		IsolatedScript: inpage.Isolated, PageScript: inpage.PageWorld(p.browser.quirks, inpage.Emulation{}),
	})
	if err != nil {
		return err
	}
	t.adoptLocked(observer.view, profile)
	return nil
}

func (t *tab) adoptLocked(view engine.View, profile *profile) {
	t.view, t.profile, t.laidOut, t.emulated = view, profile, layout{zoom: 1}, Emulation{}
	t.resources, t.frames, t.calls = map[uint64]*resource{}, map[string]*frame{}, map[int]chan string{}
	t.arrangeLocked()
}

func (t *tab) arrangeLocked() {
	if t.view == nil {
		return
	}
	p := t.pane
	t.emulateLocked()
	old := t.laidOut
	embedded, inWindow := t.view.(engine.Embedded)
	size, scale := fit(p.viewport, p.place.Size())
	t.laidOut = layout{place: p.place, shown: p.shown && t == p.active, size: size, zoom: p.zoom * scale}
	if old.size != size {
		if size == (image.Point{}) && (p.place.Empty() || !inWindow) {
			t.view.FixSize(DefaultViewport) // there is no place for it to follow
		}
		t.view.FixSize(size)
	}
	if old.zoom != t.laidOut.zoom {
		t.view.SetZoom(t.laidOut.zoom)
	}
	switch {
	case !inWindow:
	case t.laidOut.shown && (!old.shown || old.place != p.place):
		embedded.Show(p.place)
	case !t.laidOut.shown && old.shown:
		embedded.Hide()
	}
}

// fit scales a viewport down to the room that the pane has, so that the page lays out as asked and is seen whole.
func fit(viewport, room image.Point) (size image.Point, scale float64) {
	if room == (image.Point{}) || viewport.X <= room.X && viewport.Y <= room.Y {
		return viewport, 1
	}
	size.X = max(1, min(room.X, viewport.X*room.Y/viewport.Y))
	// The page rounds its width down, and its breakpoints are widths.
	scale = float64(size.X) / (float64(viewport.X) + 0.05)
	size.Y = int(math.Ceil(float64(viewport.Y) * scale))
	return size, scale
}

// unloadLocked frees the view and keeps the address.
func (t *tab) unloadLocked() {
	if t.view == nil {
		return
	}
	_ = t.answerDialogLocked(false, "")
	t.forgetDocumentLocked()
	t.view.Close()
	t.url = t.addressLocked()
	t.view, t.profile, t.failure, t.crashed = nil, nil, nil, ""
	t.wanted, t.loading, t.provisional, t.undecided = "", false, false, 0
	t.status = engine.Status{Title: t.status.Title}
}

// reviveLocked loads the address of a tab that was unloaded.
func (t *tab) reviveLocked() error {
	if t.view != nil || isBlank(t.url) {
		return nil
	}
	address := t.url
	t.url = ""
	return t.loadLocked(address)
}

func (t *tab) loadLocked(address string) error {
	if t.view == nil {
		t.url = ""
		if err := t.makeViewLocked(); err != nil {
			return err
		}
	}
	// The engine reports no load for a move to a fragment of the same document.
	if base, _, hasFragment := strings.Cut(address, "#"); !hasFragment || t.crashed != "" || t.provisional || base != withoutFragment(t.url) {
		t.wanted = address
	}
	t.prepareToLeaveLocked()
	if t.wanted == "" {
		t.partingDialogs = 0 // the document stays
	}
	select {
	case <-t.profile.restored:
		t.view.Load(address)
	default:
		go func(view engine.View, restored chan struct{}) {
			<-restored
			view.Load(address)
		}(t.view, t.profile.restored)
	}
	return nil
}

// A page with a dialog open does nothing else, not even leave.
func (t *tab) prepareToLeaveLocked() {
	if t.answerDialogLocked(false, "") == nil {
		t.partingDialogs = 1
	}
	t.failure, t.crashed = nil, ""
}

func (t *tab) travelLocked(move func(engine.View)) error {
	if t.view == nil {
		return ErrNoPage
	}
	// After a failed load the view still holds the page from before, which is where Back leads.
	failed := t.failure != nil
	t.prepareToLeaveLocked()
	if !failed {
		move(t.view)
	}
	return nil
}

func (t *tab) reloadLocked() error {
	address := t.addressLocked()
	switch {
	case address == "":
		return ErrNoPage
	case t.view == nil || t.failure != nil || t.crashed != "" || t.wanted != "":
		return t.loadLocked(address)
	}
	t.prepareToLeaveLocked()
	t.view.Reload()
	return nil
}

var errNoDialog = errors.New("no dialog is open")

func (t *tab) answerDialogLocked(accept bool, text string) error {
	if t.dialog == nil {
		return errNoDialog
	}
	if t.dialog.Kind == "beforeunload" && !accept {
		t.wanted = ""
	}
	t.dialog.answer(accept, text)
	t.dialog = nil
	t.pane.stateChangedLocked()
	return nil
}

// forgetDocumentLocked drops what belonged to the page that has just gone.
func (t *tab) forgetDocumentLocked() {
	for id := range t.frames {
		t.forgetFrameLocked(id)
	}
	t.documents++
	t.uploads, t.parsed, t.partingDialogs = nil, time.Time{}, 0
	t.openRequests, t.endedFor, t.health = 0, "", health{}
	t.activeUntil, t.popupRefused, t.lastReading = time.Time{}, false, inpage.Outline{}
}

// interruptible returns a context that ends with a *DialogError when the page opens a dialog, or has one open.
func (t *tab) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	p := t.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.dialog != nil {
		cancel(&DialogError{Dialog: t.dialog.Dialog})
	}
	if t.interrupts == nil {
		t.interrupts = map[*context.CancelCauseFunc]bool{}
	}
	t.interrupts[&cancel] = true
	return ctx, func() {
		cancel(nil)
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(t.interrupts, &cancel)
	}
}

// until waits for a condition on the tab, or for a dialog.
func (t *tab) until(ctx context.Context, done func() bool) error {
	ctx, cancel := t.interruptible(ctx)
	defer cancel()
	return t.pane.until(ctx, done)
}
