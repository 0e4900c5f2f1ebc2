package browserpane

import (
	"fmt"

	"porthole/browserpane/engine"
)

// maxOpenRequests bounds Porthole's own memory: WebKit keeps a few kilobytes there for each request that has not ended,
// and a loop can start ten thousand a second.
const maxOpenRequests = 20_000

// countRequestLocked ends a page that starts requests far faster than they end, even if no step is there to notice.
func (t *tab) countRequestLocked(phase engine.ResourcePhase) {
	switch {
	case phase >= engine.ResourceFinished:
		t.openRequests = max(0, t.openRequests-1)
	case phase == engine.ResourceStarted:
		if t.openRequests++; t.openRequests > maxOpenRequests && t.endedFor == "" {
			t.endedFor = fmt.Sprintf("it had more than %d requests under way", maxOpenRequests)
			t.view.Terminate()
		}
	}
}
