package browserpane

import (
	"slices"

	"porthole/browserpane/history"
)

// A document's health lists this many different exceptions.
const maxExceptions = 100

// health is what has failed in a tab's document. Nothing is on a page that failed to load, so its absence proves nothing.
type health struct {
	// page and script say what failed. remoteScript is one from another host, which is often only analytics.
	page, script, remoteScript string
	// status is what the document was answered with, and request is that request's number in the history.
	status, request int
	exceptions      []history.ConsoleEntry
	// proven is set once a check has found something on the page all the same.
	proven bool
}

func (h *health) noteException(entry history.ConsoleEntry) {
	same := func(earlier history.ConsoleEntry) bool { return earlier.Text == entry.Text }
	if entry.Uncaught && entry.Local && !entry.FetchFailed && len(h.exceptions) < maxExceptions && !slices.ContainsFunc(h.exceptions, same) {
		h.exceptions = append(h.exceptions, entry)
	}
}

// PageStatus is the HTTP status of the local page that is shown, or 0.
func (g *Guard) PageStatus() int {
	return locked(g.pane, func() int { return map[bool]int{true: g.pane.active.health.status}[g.pane.active.isLocalLocked()] })
}
