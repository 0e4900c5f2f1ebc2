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
// The spare ones go to the page first.
func (m *Window) ClaimKeys(keys, spare []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keys, m.spareKeys = keys, spare
}

func (m *Window) shortcut(key engine.Shortcut) bool {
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
	wanted := m.keys
	if key.Unhandled {
		wanted = m.spareKeys
	}
	claimed := slices.ContainsFunc(wanted, func(keys string) bool { return strings.EqualFold(keys, name.String()) })
	m.mu.Unlock()
	if claimed {
		go ShortcutPressed.Publish(m.bus, name.String())
	}
	return claimed
}
