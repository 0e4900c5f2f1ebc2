package browserpane

import (
	"time"

	"porthole/browserpane/history"
)

// As in Chrome, each click or key lets a page open one popup within a few seconds, also after a request.
// The person gets longer, since "Open in a new window" follows the click that opened its menu.
const (
	activation       = 5 * time.Second
	personActivation = 30 * time.Second
)

// takeActivationLocked reports whether the tab may open a popup now.
func (t *tab) takeActivationLocked(address string) bool {
	if time.Now().Before(t.activeUntil) {
		t.activeUntil, t.popupRefused = time.Time{}, false
		return true
	}
	if !t.popupRefused {
		t.pane.addEventLocked(history.Event{Kind: history.TabEvent, Text: "a popup was blocked, since no click or key had asked for it", URL: address, Local: t.isLocalLocked()})
	}
	t.popupRefused = true
	return false
}
