// Package panes gives the window what it needs to show a thread's browser.
package panes

import (
	"sync"
	"time"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane"
	"porthole/browserpane/history"
)

// A Window shows one pane at a time. It is safe for concurrent use.
type Window struct {
	browser *browserpane.Browser
	threads *threads.Service
	store   *store.Store
	bus     *events.Bus
	all     func() []*Pane

	mu sync.Mutex
	// keys are the window's shortcuts, and spareKeys those that it gets only if the page has no use for them.
	keys, spareKeys []string

	// placing orders what the window asks for, and guards the fields below.
	placing   sync.Mutex
	placement Placement
	// wantsKeyboard is the thread whose page gets the keyboard once it is shown.
	wantsKeyboard string
}

// A Pane is a thread's pane, with what the person has made of it.
type Pane struct {
	*browserpane.Pane
	Picker *browserpane.Picker

	window              *Window
	threadID, projectID string
	// savedURL and visited are what was last stored. Only changed uses them.
	savedURL string
	visited  store.Visit

	mu                    sync.Mutex
	revision              int
	settings              store.PageSettings
	downloads             []Download
	picking, pickingAreas bool
	pickBegan, pickEnded  time.Time
	refusedHost           string
	// cleared is, for each log, the last entry that the person has cleared away.
	cleared map[LogKind]int
	// counts are the errors in each log, as of the last logged event.
	counts     map[LogKind]int
	logPending bool
	awaiting   bool
	// retried is set while a page that failed has been tried again without its server having been seen down.
	retried  bool
	lastUsed time.Time
}

// NewWindow returns a Window that makes its panes in browser. all lists those that are open.
func NewWindow(browser *browserpane.Browser, service *threads.Service, st *store.Store, bus *events.Bus, all func() []*Pane) *Window {
	return &Window{browser: browser, threads: service, store: st, bus: bus, all: all}
}

// NewPane makes a thread's pane, at its last address. onChange gets the pane's changes in order.
func (m *Window) NewPane(threadID string, onChange func(*browserpane.Pane, browserpane.Change)) (*Pane, error) {
	thread, err := m.threads.Get(threadID)
	if err != nil {
		return nil, err
	}
	settings, err := m.store.PageSettings(threadID)
	if err != nil {
		return nil, err
	}
	p := &Pane{window: m, threadID: threadID, projectID: thread.ProjectID, settings: settings, savedURL: thread.URL, cleared: map[LogKind]int{}, lastUsed: time.Now()}
	p.Pane, err = m.browser.NewPane(browserpane.PaneOptions{Profile: m.profileToRestore(settings.Profile), OnShortcut: m.shortcut, OnChange: func(change browserpane.Change) {
		p.changed(change)
		onChange(p.Pane, change)
	}})
	if err != nil {
		return nil, err
	}
	p.Picker = browserpane.NewPicker(p.Pane)
	if thread.URL != "" {
		p.Restore(thread.URL)
	}
	if settings.Viewport.X > 0 {
		p.SetViewport(settings.Viewport)
	}
	if settings.ColorScheme != "" {
		_ = p.SetColorScheme(settings.ColorScheme) // one that it does not know is left out
	}
	return p, nil
}

// Raw is the pane inside p, or nil if p is.
func (p *Pane) Raw() *browserpane.Pane {
	if p == nil {
		return nil
	}
	return p.Pane
}

func (m *Window) peek(threadID string) *Pane {
	for _, p := range m.all() {
		if p.threadID == threadID {
			return p
		}
	}
	return nil
}

func (p *Pane) changed(change browserpane.Change) {
	switch change.Kind {
	case browserpane.StateChanged:
		state := p.State()
		p.remember(state)
		p.awaitServer(state)
		p.update(func() { p.lastUsed = time.Now() })
	case browserpane.ConsoleChanged, browserpane.RequestChanged:
		p.logged()
	case browserpane.EventAdded:
		if change.Event.Kind == history.DownloadEvent {
			p.noteDownload(change.Event)
		}
	case browserpane.Blocked:
		p.update(func() { p.refusedHost = change.Host })
	}
}
