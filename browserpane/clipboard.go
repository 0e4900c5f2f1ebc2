package browserpane

import (
	"slices"
	"time"

	"porthole/browserpane/engine"
)

// The clipboard is the person's, and often holds a password. A driver may paste only what it has just copied.
const ownCopyLifetime = 30 * time.Second

var errPaste = &RefusedError{Reason: "only what a press step has just copied can be pasted", Advice: "use fill or type"}

func isChord(key engine.KeyEvent, withControl []string, withShift string) bool {
	return key.Modifiers&engine.Control != 0 && slices.Contains(withControl, key.Key) ||
		key.Modifiers&engine.Shift != 0 && key.Key == withShift
}

// checkClipboard is asked before each key.
func (a *action) checkClipboard(key engine.KeyEvent, e Element, password bool) error {
	copiedAt := &a.pane.browser.copiedAt
	switch {
	case isChord(key, []string{"v", "V"}, "Insert"):
		if last := copiedAt.Load(); last == nil || time.Since(*last) > ownCopyLifetime {
			return errPaste
		}
	case !isChord(key, []string{"c", "x", "Insert"}, "Delete"):
	case password:
		// It could be pasted elsewhere in pieces too small to recognise.
		return refused("a password cannot be copied")
	default:
		selected, err := e.script().HasSelection()
		if err != nil {
			return err
		}
		if selected {
			copiedAt.Store(new(time.Now()))
		}
	}
	return nil
}

// checkMiddleClick refuses the click that pastes the person's last selection into a field.
func (a *action) checkMiddleClick(e Element) error {
	if f, err := e.script().Field(e.handle); err != nil || f.Kind != "text" && f.Kind != "editor" {
		return err
	}
	return errPaste
}
