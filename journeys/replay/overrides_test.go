package replay_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"porthole/journeys/journeytest"
	"porthole/journeys/replay"
)

func TestAMocksErrorFailsNothingAndShowsInTheResult(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/list", `<p id=p></p><script>fetch("/api/items", {method: "POST"}).then((r) => r.json()).then((data) => p.textContent = data.error + navigator.language)</script>`)
	f.play(f.Journey("mocked", `{"action": "mock", "request": "POST /api/items", "with": {"status": 500, "body": {"error": "Down "}}}`,
		`{"action": "mock", "request": "/api/other", "with": {"fail": true}}`, `{"action": "emulate", "with": {"locale": "nb"}}`,
		`{"action": "open", "url": "/list"}`, `{"action": "expect", "text": "Down nb", "request": "POST /api/items 500"}`),
		replay.Passed, "mocked: POST /api/items answers 500", "no request matched the mock: /api/other")
	f.app.Page("/next", `<p id=p></p><script>fetch("/api/other").then((r) => p.textContent = r.status + " " + (navigator.language == "nb"))</script>`)
	f.play(f.Journey("next", `{"action": "open", "url": "/next"}`, `{"action": "expect", "text": "404 false"}`), replay.Passed)
}

func TestOpenTakesSecretsThatNoResultShows(t *testing.T) {
	t.Parallel()
	const secret = "Zq7 x&9/f8e"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		fmt.Fprint(w, "query ", r.FormValue("k") == secret, ", basic ", password == secret, ", ", r.FormValue("p"))
	}))
	t.Cleanup(server.Close)
	f := setUp(t)
	f.options.Code = func(context.Context, string) (string, error) { return secret, nil }
	result := f.play(f.JourneyWith("a", `"params": {"p": "{{ask.KEY}}"},`,
		`{"action": "open", "url": "`+server.URL+`/?k={{ask.KEY}}&p={{p}}"}`, `{"action": "expect", "text": "query true, basic false, {{p}}"}`,
		`{"action": "open", "url": "`+strings.Replace(server.URL, "//", "//ann:{{ask.KEY}}@", 1)+`/?k={{ask.KEY}}"}`,
		`{"action": "expect", "text": "basic true"}`, `{"action": "expect", "text": "never", "timeout": 50}`), replay.Failed, "Step 5 of 5")
	if data, _ := json.Marshal([]any{result, result.Steps}); strings.Contains(string(data), "Zq7") {
		t.Errorf("the secret is in %s", data)
	}
	for _, address := range []string{"/{{secret.A}}", "http://{{secret.A}}/", "/?{{secret.A}}=1", "http://localhost:{{secret.A}}/"} {
		journeytest.WantError(t, f.Journey("bad", `{"action": "open", "url": "`+address+`"}`).Err, "may only be")
	}
}
