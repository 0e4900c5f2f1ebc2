package browserpane

import (
	"image"
	"slices"
	"sync"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
)

// State is what the person's toolbar shows.
type State struct {
	URL          string `json:"url"`
	Title        string `json:"title"`
	Local        bool   `json:"local"`
	Loading      bool   `json:"loading"`
	CanGoBack    bool   `json:"canGoBack"`
	CanGoForward bool   `json:"canGoForward"`
	// LoadError says why URL could not be loaded. The view then still holds the page from before.
	LoadError string `json:"loadError"`
	// Crashed says why the page's process ended.
	Crashed string `json:"crashed"`
	// Method is that of the request which the page answers.
	Method string `json:"method"`
	// Unloaded is set for an address that has no view at the moment.
	Unloaded bool           `json:"unloaded"`
	Dialog   *engine.Dialog `json:"dialog"`
	Tabs     []TabInfo      `json:"tabs"`
	Profile  string         `json:"profile"`
	Offline  bool           `json:"offline"`
	// Mocks describes each mock in force, and Emulation what the pages are made to believe.
	Mocks     []string `json:"mocks"`
	Emulation string   `json:"emulation"`
	// AutoDismiss is set while dialogs are dismissed as they open.
	AutoDismiss bool    `json:"autoDismiss"`
	Driver      string  `json:"driver"`
	Zoom        float64 `json:"zoom"`
	// Viewport is the zero size unless one has been set.
	Viewport image.Point `json:"viewport"`
}

// TabInfo describes a tab.
type TabInfo struct {
	Number  int    `json:"number"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Profile string `json:"profile"`
	Local   bool   `json:"local"`
	Active  bool   `json:"active"`
}

// State describes the pane now.
func (p *Pane) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.active
	state := State{
		Loading: t.loading, CanGoBack: t.status.CanGoBack || t.failure != nil && !isBlank(t.url), CanGoForward: t.status.CanGoForward,
		Crashed: t.crashed, Method: t.method, Unloaded: t.view == nil && !isBlank(t.url), Profile: t.profileName,
		Offline: p.offline, AutoDismiss: p.autoDismiss, Zoom: p.zoom, Viewport: p.viewport,
		Mocks: p.overrides.mockLines(), Emulation: p.overrides.emulation.String(),
	}
	for i, each := range p.tabs {
		info := TabInfo{Number: i + 1, URL: each.addressLocked(), Title: each.status.Title, Profile: each.profileName, Active: each == t}
		info.Local = p.browser.hosts.check(info.URL, false) == nil
		if each.failure != nil {
			info.Title = ""
		}
		if info.Active {
			state.URL, state.Title, state.Local = info.URL, info.Title, info.Local
		}
		state.Tabs = append(state.Tabs, info)
	}
	if t.failure != nil {
		state.LoadError = t.failure.Reason
	}
	if t.dialog != nil {
		state.Dialog = &t.dialog.Dialog
	}
	if p.lease != nil {
		state.Driver = p.lease.name
	}
	return state
}

// ChangeKind says what a Change is about.
type ChangeKind string

// The kinds of change. Repeats without details are merged while the listener is busy.
const (
	// StateChanged means that State would answer differently.
	StateChanged ChangeKind = "state"
	// ConsoleChanged means that there are new lines.
	ConsoleChanged ChangeKind = "console"
	// RequestChanged means that a request began, was answered or ended. Change.Seq names it if it ended in failure.
	RequestChanged ChangeKind = "request"
	// EventAdded carries Change.Event.
	EventAdded ChangeKind = "event"
	// Blocked carries Change.Host, which an agent or a replay was refused.
	Blocked ChangeKind = "blocked"
	// PersonInput means that the person pressed a key or a button in the page.
	PersonInput ChangeKind = "input"
)

// A Change is what PaneOptions.OnChange is called with.
type Change struct {
	Kind  ChangeKind
	Seq   int
	Host  string
	Event history.Event
}

const newsKept = 1000

// A newsQueue lets the engine's thread hand over changes without waiting for the listener.
type newsQueue struct {
	listener func(Change)
	mu       sync.Mutex
	waiting  []Change
	running  bool
	closed   bool
}

func newNewsQueue(listener func(Change)) *newsQueue {
	return &newsQueue{listener: listener, closed: listener == nil}
}

func (q *newsQueue) add(change Change) {
	q.mu.Lock()
	defer q.mu.Unlock()
	plain := change == Change{Kind: change.Kind}
	if q.closed || plain && slices.Contains(q.waiting, change) || !plain && len(q.waiting) >= newsKept {
		return
	}
	q.waiting = append(q.waiting, change)
	if !q.running {
		q.running = true
		go q.deliver()
	}
}

func (q *newsQueue) deliver() {
	for {
		q.mu.Lock()
		if q.running = len(q.waiting) > 0 && !q.closed; !q.running {
			q.mu.Unlock()
			return
		}
		change := q.waiting[0]
		q.waiting = q.waiting[1:]
		q.mu.Unlock()
		q.listener(change)
	}
}

func (q *newsQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
}
