package pictures_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
)

// An openPage is a page in the pane that a turn can rewrite. Without a text it answers 500.
type openPage struct {
	*fixture
	html atomic.Pointer[string]
	url  string
}

func show(t *testing.T, html string) *openPage {
	p := &openPage{fixture: setUp(t)}
	p.html.Store(&html)
	p.url = browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if html := *p.html.Load(); html == "" {
			http.Error(w, "down", http.StatusInternalServerError)
		} else {
			browsertest.HTML(html)(w, r)
		}
	})) + "/page"
	p.run("open " + p.url)
	return p
}

// turn rewrites the page, runs some steps, and checks what is said of the page afterwards.
func (p *openPage) turn(html, wantFault, wantDoubt string, steps ...string) {
	p.t.Helper()
	p.pair.Before(p.t.Context(), p.pane)
	p.html.Store(&html)
	for _, step := range steps {
		p.run(step)
	}
	fault, doubt := p.pair.TakeAndCheck(p.t.Context())
	var line string
	if fault != nil {
		line = fault.Line
	}
	if line != wantFault || !strings.Contains(doubt, wantDoubt) || wantDoubt == "" && doubt != "" {
		p.t.Errorf("got %q with the doubt %q, want %q and %q", line, doubt, wantFault, wantDoubt)
	}
}

func throwing(message string) string {
	return `<input aria-label=Note><script>throw new Error("` + message + `")</script>`
}

const thrown = "uncaught exception: Error: "

func TestAFaultOfTheOpenPageCountsUntilItIsMended(t *testing.T) {
	t.Parallel()
	p := show(t, throwing("old"))
	p.turn(throwing("old"), "", "")
	p.turn("", "GET /page 500", "")
	p.turn(throwing("new"), thrown+"new", "")
	p.turn(throwing("new"), thrown+"new", "")
	p.turn("Mended", thrown+"new", "could not be reloaded", "Note")
	p.turn("Mended", "", "", "open "+p.url)
	if p.pair.Broken() {
		t.Error("the mended page still counts as broken")
	}
}

func TestAnErrorWithOtherNumbersIsOnlyAWarning(t *testing.T) {
	t.Parallel()
	p := show(t, throwing("no row 7"))
	p.turn(throwing("no row 12"), thrown+"no row 12", "only in its numbers")
	p.turn(throwing("no row 13")+throwing("new"), thrown+"new", "")
}

func TestAnAddressThatARouterMadeUpIsOnlyAWarning(t *testing.T) {
	t.Parallel()
	p := show(t, `<script>history.pushState(null, "", "/routed")</script>`)
	p.turn("", "GET /routed 500", "had not been loaded")
}

func TestTheOpenPageIsJudgedThoughThePaneHasLeftIt(t *testing.T) {
	t.Parallel()
	p := show(t, "Sound")
	p.turn(throwing("new"), thrown+"new", "", "open "+p.address)
}

func TestAnotherTabsErrorsAreNotTheOpenPages(t *testing.T) {
	t.Parallel()
	p := show(t, `<button onclick="window.open('/second')">Second</button>
		<script>if (!opener) new BroadcastChannel("loads").onmessage = () => { throw new Error("first tab") }</script>`)
	p.run("Second")
	p.turn(`<script>new BroadcastChannel("loads").postMessage(1); setTimeout(() => {}, 300)</script>`, "", "")
	pt.Await(t, "the first tab has thrown", func() bool {
		errors, _ := p.pane.ConsoleErrors(0)
		return len(errors) > 0
	})
}

func TestABrokenPageThatGivesNoPictureIsNotTakenForMended(t *testing.T) {
	t.Parallel()
	p := show(t, "Sound")
	p.turn(throwing("new"), thrown+"new", "")
	late, cancel := context.WithCancel(t.Context())
	cancel()
	p.pair.Before(late, p.pane)
	if fault, doubt := p.pair.TakeAndCheck(t.Context()); fault == nil || !strings.Contains(doubt, "could not be reloaded") {
		t.Errorf("got %v with the doubt %q", fault, doubt)
	}
	p.run("open " + p.address)
	p.turn(throwing("new"), "", "")
}
