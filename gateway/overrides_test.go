package gateway

import "testing"

func TestAMockAsksAndIsRepeatedInEachReply(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(`<button onclick="fetch('/api/items').then((r) => this.after('status ' + r.status))">Load</button>`)
	call := f.call("browser_act", `{"steps":[{"action":"mock","request":"GET /api/items","with":{"status":500,"body":[]}},{"action":"click","text":"Load"}]}`)
	f.lacks(call.answered(AllowForThread).ok("status 500", "mocked: GET /api/items answers 500 (1 request so far)"), "error:")
	f.call("browser_network", `{}`).ok("/api/items 500 (mocked)")
	f.lacks(f.call("browser_act", `{"steps":[{"action":"mock","request":"GET /api/items"}]}`).ok(), "mocked:")
	f.call("browser_act", `{"steps":[{"action":"emulate","with":{"status":500}}]}`).fails(`emulate does not take "status"`)
}
