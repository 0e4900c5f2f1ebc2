// Package panes gives each thread its browser, and the window what it needs to show one.
package panes

import (
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane"
)

// A Manager holds the threads' panes. It is safe for concurrent use.
type Manager struct {
	browser *browserpane.Browser
	threads *threads.Service
	store   *store.Store
	bus     *events.Bus

	mu        sync.Mutex
	open      map[string]*threadPane
	listeners []func(threadID string, change browserpane.Change)
	// keys are the window's shortcuts, in lower case.
	keys []string

	// placing orders what the window asks for, and guards the fields below.
	placing   sync.Mutex
	placement Placement
	// wantsKeyboard is the thread whose page gets the keyboard once it is shown.
	wantsKeyboard string
}

// A threadPane is a thread's pane, with what the person has made of it.
type threadPane struct {
	*browserpane.Pane
	threadID string
	picker   *browserpane.Picker

	mu          sync.Mutex
	revision    int
	savedURL    string
	picking     bool
	refusedHost string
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

// New returns a Manager that makes its panes in browser.
func New(browser *browserpane.Browser, service *threads.Service, st *store.Store, bus *events.Bus) *Manager {
	m := &Manager{browser: browser, threads: service, store: st, bus: bus, open: map[string]*threadPane{}}
	service.OnDelete(func(thread threads.Thread) { m.Close(thread.ID) })
	return m
}

// Browser is what all panes share.
func (m *Manager) Browser() *browserpane.Browser { return m.browser }

// Pane returns a thread's pane. A new one has the thread's last address, which it loads when first shown or driven.
func (m *Manager) Pane(threadID string) (*browserpane.Pane, error) {
	p, err := m.get(threadID)
	if err != nil {
		return nil, err
	}
	return p.Pane, nil
}

// Peek returns a thread's pane if it has one yet.
func (m *Manager) Peek(threadID string) (*browserpane.Pane, bool) {
	if p := m.peek(threadID); p != nil {
		return p.Pane, true
	}
	return nil, false
}

// ThreadOf returns the thread that a pane belongs to.
func (m *Manager) ThreadOf(pane *browserpane.Pane) (threadID string, ok bool) {
	for _, p := range m.all() {
		if p.Pane == pane {
			return p.threadID, true
		}
	}
	return "", false
}

func (m *Manager) peek(threadID string) *threadPane {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.open[threadID]
}

func (m *Manager) all() []*threadPane {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := make([]*threadPane, 0, len(m.open))
	for _, p := range m.open {
		all = append(all, p)
	}
	return all
}

func (m *Manager) get(threadID string) (*threadPane, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.open[threadID]; p != nil {
		return p, nil
	}
	thread, err := m.threads.Get(threadID)
	if err != nil {
		return nil, err
	}
	p := &threadPane{threadID: threadID, savedURL: thread.URL, cleared: map[LogKind]int{}, lastUsed: time.Now()}
	p.Pane, err = m.browser.NewPane(browserpane.PaneOptions{
		OnChange:   func(change browserpane.Change) { m.changed(p, change) },
		OnShortcut: m.shortcut,
	})
	if err != nil {
		return nil, err
	}
	p.picker = browserpane.NewPicker(p.Pane)
	if thread.URL != "" {
		p.Restore(thread.URL)
	}
	m.open[threadID] = p
	return p, nil
}

// Close frees a thread's pane.
func (m *Manager) Close(threadID string) {
	m.mu.Lock()
	p := m.open[threadID]
	delete(m.open, threadID)
	m.mu.Unlock()
	if p != nil {
		p.Close()
	}
}

// OnChange adds a listener for the news of every pane. Each pane's arrives in order.
func (m *Manager) OnChange(listener func(threadID string, change browserpane.Change)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.listeners = append(slices.Clip(m.listeners), listener)
}

func (m *Manager) changed(p *threadPane, change browserpane.Change) {
	m.mu.Lock()
	listeners := m.listeners
	m.mu.Unlock()
	switch change.Kind {
	case browserpane.StateChanged:
		state := p.State()
		m.rememberAddress(p, state)
		m.awaitServer(p, state)
		m.update(p, func() { p.lastUsed = time.Now() })
	case browserpane.ConsoleChanged, browserpane.RequestChanged:
		m.logged(p)
	case browserpane.EventAdded:
		if path := change.Event.Path; path != "" && p.State().Driver == "" {
			Downloaded.Publish(m.bus, path)
		}
	case browserpane.Blocked:
		m.update(p, func() { p.refusedHost = change.Host })
	}
	for _, listener := range listeners {
		listener(p.threadID, change)
	}
}

// rememberAddress keeps the address for the next start. A private page is not remembered, and so neither is a replay's.
func (m *Manager) rememberAddress(p *threadPane, state browserpane.State) {
	if state.Profile == browserpane.PrivateProfile || state.URL == p.savedURL {
		return
	}
	p.savedURL = state.URL
	if err := m.threads.SetURL(p.threadID, state.URL); err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Warn("cannot remember a thread's address", "error", err)
	}
}

// CloseAll frees every pane, and the browser.
func (m *Manager) CloseAll() {
	for _, p := range m.all() {
		m.Close(p.threadID)
	}
	m.browser.Close()
}
