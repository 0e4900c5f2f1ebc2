package panes

import (
	"image"
	"time"

	"porthole/browserpane"
)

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
func (m *Window) Place(next Placement) {
	m.placing.Lock()
	defer m.placing.Unlock()
	last := m.placement
	if next.Order <= last.Order {
		return
	}
	wantsKeyboard := m.wantsKeyboard
	m.placement, m.wantsKeyboard = next, ""
	if p := m.peek(last.ThreadID); p != nil && last.ThreadID != next.ThreadID {
		p.Picker.Stop()
		p.Hide()
		p.update(func() { p.lastUsed = time.Now() })
	}
	p := m.peek(next.ThreadID)
	if p == nil {
		return
	}
	if next.Hidden {
		m.wantsKeyboard = wantsKeyboard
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

// GoTo opens what the person typed in the address bar, and gives the page the keyboard.
func (p *Pane) GoTo(typed string) error {
	p.EndIfHung()
	p.window.placing.Lock()
	defer p.window.placing.Unlock()
	if err := p.Navigate(browserpane.ResolveAddress(typed)); err != nil {
		return err
	}
	if p.window.placement.ThreadID == p.threadID && !p.window.placement.Hidden {
		p.Focus()
	} else {
		p.window.wantsKeyboard = p.threadID
	}
	return nil
}
