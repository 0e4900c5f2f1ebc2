package gateway

import (
	"slices"
	"testing"

	"porthole/browserpane/history"
)

func TestAReplyTellsOfWhatHappenedBetweenCalls(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.thread.SetFullAccess(true)
	f.open(`<button onclick="setTimeout(() => { note.textContent = 'Could not save'; setTimeout(() => note.textContent = '', 1000) }, 2100)">Save</button>
		<button onclick="setTimeout(() => location.reload(), 2100)">Late</button><button onclick="location.reload()">Now</button>
		<button onclick="setTimeout(() => {}, 1900)">Idle</button><p id=note role=alert></p>`)
	click := func(text string) string { return f.call("browser_click", `{"text": %q}`, text).ok() }
	awaitEvent := func(is func(history.Event) bool) {
		f.await("the event", func() bool { return slices.ContainsFunc(f.pane.Events(0), is) })
	}

	f.lacks(click("Now"), "reload:")
	click("Save")
	awaitEvent(func(e history.Event) bool { return e.Kind == history.AlertEvent })
	f.contains(click("Late"), `alert: "Could not save" came and went`)
	awaitEvent(func(e history.Event) bool { return e.Reloaded })
	f.contains(click("Idle"), "reload: the page was reloaded", "busy: step 1 is still waiting for a timer of 1900 ms")
}
