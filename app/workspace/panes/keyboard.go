package panes

import (
	"slices"
	"strings"

	"porthole/browserpane/engine"
)

// FocusWindow takes the keyboard from the page that is shown.
func (m *Window) FocusWindow() {
	m.placing.Lock()
	defer m.placing.Unlock()
	if p := m.peek(m.placement.ThreadID); p != nil {
		p.Blur()
	}
}

// ClaimKeys names the shortcuts, such as "Ctrl+Shift+B", that belong to the window even while a page has the keyboard.
func (m *Window) ClaimKeys(keys []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keys = keys
}

func (m *Window) shortcut(key engine.KeyEvent) bool {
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
