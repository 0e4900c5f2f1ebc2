package replay_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"porthole/browserpane/browsertest"
	"porthole/journeys/replay"
)

// serveSaving serves a page that shows "Saved" as soon as its button is clicked, and then runs a script.
func (f *fixture) serveSaving(onClick, onLoad string) {
	mux := http.NewServeMux()
	mux.Handle("/{$}", browsertest.HTML(`<button id=b>Save</button><p id=result></p><p id=problem></p><script>
	const post = (address) => fetch(address, {method: "POST"})
	b.onclick = () => { result.textContent = "Saved"; `+onClick+` }
	;{`+onLoad+`}</script>`))
	mux.HandleFunc("/answer/{status}/{ms}", func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.PathValue("status"))
		ms, _ := strconv.Atoi(r.PathValue("ms"))
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
			w.WriteHeader(status)
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("/reset", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	mux.Handle("/echo", websocket.Handler(func(ws *websocket.Conn) { _, _ = io.Copy(ws, ws) }))
	f.options.Base = browsertest.ServeHandler(f.t, mux)
}

const (
	saved = `{"action": "expect", "text": "Saved"}`
	// The click does not wait for long, so that the end of the replay has to.
	save = `{"action": "click", "text": "Save", "timeout": 1000}`
)

func TestAPassIsTheLastWord(t *testing.T) {
	t.Parallel()
	const overlay = `let o = document.createElement("vite-error-overlay"); o.attachShadow({mode: "open"}).innerHTML = "<pre class=message>Unexpected token</pre>"; document.body.append(o)`
	f := setUp(t)
	for name, c := range map[string]struct {
		script, fields string
		want           replay.Status
		text           string
	}{
		"a late 500":        {`post("/answer/500/1500")`, ``, replay.Failed, "After step 3 of 3"},
		"a beacon":          {`navigator.sendBeacon("/answer/500/1500")`, ``, replay.Failed, "POST /answer/500/1500 500"},
		"a late exception":  {`setTimeout(() => missing(), 1500)`, ``, replay.Failed, "uncaught exception"},
		"a write is reset":  {`post("/reset").catch(() => {})`, ``, replay.Failed, "POST /reset failed"},
		"that is allowed":   {`post("/reset").catch(() => {})`, `"allowErrors": ["/reset"],`, replay.Passed, "page error: POST /reset failed"},
		"a read is reset":   {`fetch("/reset").catch(() => {})`, ``, replay.Passed, "page error: GET /reset failed"},
		"a 404":             {`post("/answer/404/0")`, ``, replay.Passed, "page error: POST /answer/404/0 404"},
		"a rollback":        {`setTimeout(() => post("/answer/422/0").then(() => result.textContent = ""), 1500)`, ``, replay.Failed, "once a write had failed"},
		"a silent rollback": {`setTimeout(() => result.textContent = "Failed", 1500)`, ``, replay.Passed, "no longer did once the page was quiet"},
		"a write given up":  {`fetch("/answer/200/99000", {method: "PUT", signal: AbortSignal.timeout(1500)}).catch(() => {})`, ``, replay.Passed, "cancelled before the server had answered: PUT"},
		"an error overlay":  {`setTimeout(() => {` + overlay + `}, 1500)`, ``, replay.Failed, "the dev server shows an error: Unexpected token"},
	} {
		t.Log(name)
		f.serveSaving(c.script, "")
		f.play(f.JourneyWith("late", c.fields, open, save, saved), c.want, c.text)
	}
}

func TestAWriteThatIsNeverAnsweredFailsUnlessItIsBackground(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.serveSaving(`post("/answer/200/999000")`, "")
	f.play(f.Journey("hangs", open, save, saved), replay.Failed, `never answered; if it is a long poll, add "background": ["POST /answer/200/999000"]`)
	if result := f.play(f.JourneyWith("named", `"background": ["POST /answer"],`, open, save, saved), replay.Passed); len(result.Warnings)+len(result.Errors) > 0 {
		t.Error(result.Text())
	}
}

func TestAJourneyOfAbsenceAloneNeedsAPageThatLoaded(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.serveSaving("", "")
	const missing, there = `{"action": "open", "url": "/missing"}`, `{"action": "expect", "url": "/missing"}`
	shows := func(text string) string { return fmt.Sprintf(`{"action": "expect", "text": %q}`, text) }
	f.play(f.Journey("alone", missing, there), replay.Failed, "Step 2 of 2", "answered with 404")
	f.play(f.Journey("elsewhere", missing, there, open, shows("Save")), replay.Failed, "Step 2 of 4")
	f.play(f.Journey("meant", missing, there, shows("not found")), replay.Passed)
	f.play(f.JourneyWith("allowed", `"allowErrors": ["404"],`, missing, there), replay.Passed)
}
