package browserpane_test

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	bp "porthole/browserpane"
	"porthole/browserpane/browsertest"
)

func TestWhateverMayWriteIsAskedAboutFirst(t *testing.T) {
	t.Parallel()
	var asked, arrived atomic.Int32
	origin := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/do" {
			arrived.Add(1)
		}
		browsertest.HTML("<p>Tea")(w, r)
	}))
	pane, err := browsertest.New(t).NewPane(bp.PaneOptions{Profile: bp.PrivateProfile, BeforeWrite: func() error {
		asked.Add(1)
		return errors.New("not now")
	}})
	if err != nil {
		t.Fatal(err)
	}
	page, err := pane.Guard().Drive(t.Context(), "test")
	d := driven{t, page, pane, t.Context()}
	d.ok(err)
	d.did(page.Open(d.ctx, origin))
	remote := browsertest.Remote(origin)
	socket := func(protocols string) string {
		return `new Promise(end => new WebSocket("ws://" + location.host + "/do", ` + protocols + `).onclose = end)`
	}
	for script, mayWrite := range map[string]bool{
		`fetch("/do")`:                   false,
		socket(`"vite-hmr"`):             false,
		`fetch("/do", {method: "POST"})`: true,
		socket("[]"):                     true,
		`fetch("` + remote + `/do")`:     true,
		`fetch("` + strings.Replace(remote, "http", "https", 1) + `/do")`: true,
	} {
		asked.Store(0)
		arrived.Store(0)
		_, _, err := page.Eval(d.ctx, script+".then(() => 1, () => 1)")
		d.ok(err)
		if (asked.Load() > 0) != mayWrite || (arrived.Load() == 0) != mayWrite {
			t.Errorf("%s: asked %d times, and arrived %d times", script, asked.Load(), arrived.Load())
		}
	}
}
