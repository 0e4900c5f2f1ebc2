package panes

import (
	"image"
	"slices"
	"strings"
	"time"

	"porthole/app/events"
	"porthole/browserpane"
	"porthole/browserpane/engine"
)

// The events for the window.
var (
	Changed = events.NewTopic[View]("browser.changed")
	// Downloaded carries the path of a file that the person has downloaded.
	Downloaded = events.NewTopic[string]("browser.downloaded")
	// ShortcutPressed carries one of the window's shortcuts that was pressed while a page had the keyboard.
	ShortcutPressed = events.NewTopic[string]("browser.shortcut")
)

// View is all that the Browser tab shows around a page.
type View struct {
	browserpane.State
	ThreadID string `json:"threadId"`
	// Revision rises with each change, so that a reader can tell the later of two copies.
	Revision int  `json:"revision"`
	Picking  bool `json:"picking"`
	// RefusedHost is the last one that an agent or a replay was kept out of.
	RefusedHost string `json:"refusedHost"`
	// AwaitingServer is set for a page that will load by itself once its server answers.
	AwaitingServer bool `json:"awaitingServer"`
	ConsoleErrors  int  `json:"consoleErrors"`
	NetworkErrors  int  `json:"networkErrors"`
}

// View describes a thread's browser now.
func (m *Manager) View(threadID string) (View, error) {
	p, err := m.get(threadID)
	if err != nil {
		return View{}, err
	}
	return p.view(func() {}), nil
}

func (p *threadPane) view(change func()) View {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.revision++
	return View{
		State: p.State(), ThreadID: p.threadID, Revision: p.revision, Picking: p.picking, RefusedHost: p.refusedHost,
		AwaitingServer: p.awaiting, ConsoleErrors: p.counts[Console], NetworkErrors: p.counts[Network],
	}
}

// update applies a change under the pane's lock, and tells the window.
func (m *Manager) update(p *threadPane, change func()) { Changed.Publish(m.bus, p.view(change)) }

// ForgetRefusals takes down the offer to allow a host, in every thread that makes it.
func (m *Manager) ForgetRefusals(hosts ...string) {
	for _, p := range m.all() {
		m.update(p, func() {
			if slices.Contains(hosts, p.refusedHost) {
				p.refusedHost = ""
			}
		})
	}
}

// A Placement is where the window wants a thread's page, in its own CSS pixels. An empty ThreadID means none.
type Placement struct {
	// Order rises with each placement, since calls from the window can overtake each other.
	Order    int64   `json:"order"`
	ThreadID string  `json:"threadId"`
	Left     int     `json:"left"`
	Top      int     `json:"top"`
	Right    int     `json:"right"`
	Bottom   int     `json:"bottom"`
	Zoom     float64 `json:"zoom"`
	// Hidden takes the page off screen while a menu or dialog needs its room.
	Hidden bool `json:"hidden"`
}

// Place shows one thread's page and hides any other.
func (m *Manager) Place(next Placement) {
	m.placing.Lock()
	defer m.placing.Unlock()
	last := m.placement
	if next.Order <= last.Order {
		return
	}
	wantsKeyboard := m.wantsKeyboard
	m.placement, m.wantsKeyboard = next, ""
	if p := m.peek(last.ThreadID); p != nil && last.ThreadID != next.ThreadID {
		p.picker.Stop()
		p.Hide()
		m.update(p, func() { p.lastUsed = time.Now() })
	}
	p := m.peek(next.ThreadID)
	if p == nil {
		return
	}
	if next.Hidden {
		p.Hide()
		return
	}
	if p.State().Zoom != next.Zoom {
		p.SetZoom(next.Zoom)
	}
	p.Show(image.Rect(next.Left, next.Top, next.Right, next.Bottom))
	if wantsKeyboard == next.ThreadID {
		p.Focus()
	}
	if last.ThreadID != next.ThreadID {
		go m.unloadIdle()
	}
}

// Navigate opens what the person typed in the address bar, and gives the page the keyboard.
func (m *Manager) Navigate(threadID, typed string) error {
	p, err := m.get(threadID)
	if err != nil {
		return err
	}
	p.EndIfHung()
	m.placing.Lock()
	defer m.placing.Unlock()
	if err := p.Navigate(browserpane.ResolveAddress(typed)); err != nil {
		return err
	}
	if m.placement.ThreadID == threadID {
		p.Focus()
	} else {
		m.wantsKeyboard = threadID
	}
	return nil
}

// FocusWindow takes the keyboard from the page that is shown.
func (m *Manager) FocusWindow() {
	m.placing.Lock()
	defer m.placing.Unlock()
	if p := m.peek(m.placement.ThreadID); p != nil {
		p.Blur()
	}
}

// ClaimKeys names the shortcuts, such as "Ctrl+Shift+B", that belong to the window even while a page has the keyboard.
func (m *Manager) ClaimKeys(keys []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keys = keys
}

func (m *Manager) shortcut(key engine.KeyEvent) bool {
	var name strings.Builder
	for _, held := range []struct {
		modifier engine.Modifiers
		name     string
	}{{engine.Control, "Ctrl+"}, {engine.Alt, "Alt+"}, {engine.Shift, "Shift+"}} {
		if key.Modifiers&held.modifier != 0 {
			name.WriteString(held.name)
		}
	}
	name.WriteString(strings.TrimPrefix(key.Key, "Arrow"))
	m.mu.Lock()
	claimed := slices.ContainsFunc(m.keys, func(keys string) bool { return strings.EqualFold(keys, name.String()) })
	m.mu.Unlock()
	if claimed {
		go ShortcutPressed.Publish(m.bus, name.String())
	}
	return claimed
}
