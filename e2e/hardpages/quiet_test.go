package hardpages

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"porthole/browserpane/history"
)

// working opens a page whose button Go runs a script. The script can call show and hide, and use the routes here.
// The button is disabled while a socket opens.
func working(t *testing.T, onClick, onLoad string) *page {
	t.Helper()
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	return open(t, `<button id=b>Go</button><main>Shop<p id=plain></p><ul id=list></ul></main><p id=toast role=status style="min-height:9px"></p><script>
	const show = (at = plain) => at.textContent = "Oops", hide = (at = plain) => at.textContent = ""
	const socket = (path) => new Promise((open) => { b.disabled = true; new WebSocket(path).onopen = (e) => { b.disabled = false; open(e.target) } })
	const worker = (code) => new Worker(URL.createObjectURL(new Blob([code])))
	b.onclick = async () => {`+onClick+`}
	;{`+onLoad+`}</script>`, routes{
		"/slow": slow(600*time.Millisecond, "text/plain", "done"), "/slower": slow(2500*time.Millisecond, "text/plain", "done"),
		"/updates": slow(time.Hour, "", ""), "/long-poll": slow(time.Hour, "", ""), "/busy": status(http.StatusServiceUnavailable),
		"/stream": slow(time.Hour, "", ""),
		"/late": websocket.Handler(func(ws *websocket.Conn) {
			for _, err := ws.Read(make([]byte, 100)); err == nil; _, err = ws.Read(make([]byte, 100)) {
				_, _ = io.WriteString(ws, "working")
				delay(ws.Request(), 600*time.Millisecond)
				_, _ = io.WriteString(ws, "failed")
			}
		}).ServeHTTP,
		"/mute": websocket.Handler(func(ws *websocket.Conn) { _, _ = io.Copy(io.Discard, ws) }).ServeHTTP,
		"/ticker": websocket.Handler(func(ws *websocket.Conn) {
			for _, err := io.WriteString(ws, "price 1"); err == nil; _, err = io.WriteString(ws, "price "+time.Now().Format("05.000")) {
				delay(ws.Request(), 50*time.Millisecond)
			}
		}).ServeHTTP,
	})
}

const neverShown = `expect text:"Oops", state:"absent", timeout:60000`

func TestAbsenceWaitsForAllThatCouldShowIt(t *testing.T) {
	t.Parallel()
	each(t, map[string][2]string{
		"a debounce":             {`setTimeout(show, 900)`},
		"a debounce by interval": {`let id = setInterval(() => { clearInterval(id); show() }, 700)`},
		"a countdown":            {`let n = 3; (function tick() { --n ? setTimeout(tick, 550) : show() })()`},
		"a run of sleeps":        {`for (let n = 0; n < 6; n++) await new Promise((done) => setTimeout(done, 200)); show()`},
		"polling a job":          {`let n = 6; (async function ask() { await fetch("/"); --n ? setTimeout(ask, 200) : show() })()`},
		"a retry":                {`let n = 2; (function send() { fetch("/busy").then(() => --n ? setTimeout(send, 2200) : show()) })()`},
		"two slow saves":         {`for (let n of [1, 2]) await fetch("/slow", {method: "POST"}); show()`},
		"a socket":               {`ws.onmessage = (e) => e.data == "failed" && show(); ws.send("go")`, `socket("/late").then((s) => ws = s)`},
		"a worker":               {`w.onmessage = () => show(); w.postMessage(1)`, `w = worker("onmessage = () => setTimeout(postMessage, 700, 1)")`},
		"slices by message": {`let end = Date.now() + 1500, c = new MessageChannel()
			c.port1.onmessage = () => Date.now() < end ? c.port2.postMessage(0) : show(); c.port2.postMessage(0)`},
		"slices by timer":   {`let end = Date.now() + 800; (function next() { Date.now() < end ? setTimeout(next) : show() })()`},
		"frames":            {`let end = Date.now() + 800; (function next() { Date.now() < end ? requestAnimationFrame(next) : show() })()`},
		"a long fade":       {`list.textContent = "x"; list.animate({opacity: [1, 0]}, 1200).onfinish = () => show()`},
		"a slow load":       {``, `fetch("/slower").then(() => show())`},
		"a timer from load": {``, `setTimeout(show, 1500)`},
	}, func(t *testing.T, script [2]string) {
		p := working(t, script[0], script[1])
		p.do(clickGo)
		p.fails(neverShown, "it is on the page")
	})
}

func TestLaterKeysAreNoClock(t *testing.T) {
	t.Parallel()
	p := open(t, `<input aria-label=Guests value=0 readonly onkeydown="let n = ++this.value; setTimeout(() => n > 5 && say('Oops'), 100)">`)
	p.do(`press label:"Guests", keys:"Up Up Up Up Up Up"`)
	p.state("Oops")
}

func TestClocksAndStreamsLeaveThePageQuiet(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{
		"an interval":        `setInterval(() => plain.textContent = Date.now(), 1000)`,
		"a fast interval":    `setInterval(() => plain.textContent = Date.now(), 10)`,
		"a timeout":          `(function tick() { plain.textContent = Date.now(); setTimeout(tick, 1900) })()`,
		"frames":             `(function spin(t) { plain.style.rotate = t + "deg"; requestAnimationFrame(spin) })(0)`,
		"a poll":             `(function poll() { fetch("/").then(() => setTimeout(poll, 1900)) })()`,
		"a known long poll":  `fetch("/long-poll")`,
		"server-sent events": `new EventSource("/stream")`,
		"a toast's lifetime": `setTimeout(hide, 599000)`,
	}, func(t *testing.T, script string) {
		p := working(t, script, script)
		for _, step := range []string{`expect text:"Go"`, clickGo} {
			p.do(step)
			ending, err := p.Page.Finish(t.Context())
			must(t, err)
			if ending.Waited || ending.Busy() != "" {
				t.Errorf("after %s: %+v", step, ending)
			}
		}
	})
}

func TestATickerOverASocketIsNoAnswer(t *testing.T) {
	t.Parallel()
	p := working(t, ``, `socket("/ticker").then((ws) => { ws.onmessage = (e) => setTimeout(() => plain.textContent = e.data, 100); ws.send("subscribe") })`)
	if busy := p.do(clickGo, neverShown+"0").Busy(); busy != "" {
		t.Error(busy)
	}
}

func TestGivingUpIsSaidAndCanBeAvoided(t *testing.T) {
	t.Parallel()
	each(t, map[string][3]string{
		"a request": {``, `fetch("/updates?since=0")`, `"GET /updates"`},
		"polling":   {`(async function ask() { if (await fetch("/jobs")) setTimeout(ask, 300) })()`, ``, `"GET /jobs"`},
		"a socket":  {`ws.send("hi")`, `socket("/mute").then((s) => ws = s)`, `"/mute"`},
	}, func(t *testing.T, c [3]string) {
		p := working(t, c[0], c[1])
		const check = `expect text:"Oops", state:"hidden"`
		p.contains(p.do(clickGo, check+`, timeout:1`).Busy(), "still waiting for", `add "background": [`+c[2]+`]`)
		if busy := p.do(`reload background:[`+c[2]+`]`, clickGo, check+patiently).Busy(); busy != "" {
			t.Error(busy)
		}
	})
}

func TestWhatCameAndWentIsNotAbsent(t *testing.T) {
	t.Parallel()
	const flash = `toast.innerHTML = '<b class="bad" data-testid="why" role="alert" aria-label="Why">Oops</b>'; await fetch("/slow"); hide(toast)`
	p := working(t, flash, ``)
	p.do(clickGo)
	for _, target := range []string{
		`text:"oops"`, `role:"alert"`, `testid:"why"`, `selector:"#toast > .bad"`, `label:"Why"`, `text:"Oops", within:{selector:"#toast"}`,
	} {
		p.fails(`expect state:"absent", `+target, "has been on the page")
	}
	p.do(`expect state:"absent", text:"Oop"`, `expect state:"absent", text:"Oops", within:{role:"main"}`, `expect state:"hidden", text:"Oops"`)
	p.do(`hover text:"Go"`, neverShown)

	each(t, map[string][2]string{
		"by a class":        {`plain.hidden = false; await fetch("/slow"); plain.hidden = true`, `plain.hidden = true; show()`},
		"before a redirect": {`show(); await fetch("/slow"); location.href = "/?next"`},
		"in a frame":        {`show(frames[0].document.body); await fetch("/slow"); hide(frames[0].document.body)`, `list.innerHTML = "<iframe src=/missing></iframe>"`},
		"for a moment":      {`show(); setTimeout(hide, 60)`},
		"from before":       {`await fetch("/slow"); hide(toast)`, `show(toast)`},
	}, func(t *testing.T, script [2]string) {
		p := working(t, script[0], script[1])
		p.do(clickGo)
		p.fails(neverShown, "has been on the page")
	})
}

func TestWhatWasNeverVisibleIsAbsent(t *testing.T) {
	t.Parallel()
	each(t, map[string][2]string{
		"cleared by the input": {`hide()`, `show()`},
		"hidden throughout":    {`show(); await fetch("/slow"); hide()`, `plain.hidden = true`},
		"within one task":      {`show(); hide()`},
	}, func(t *testing.T, script [2]string) {
		if warning := working(t, script[0], script[1]).do(clickGo, neverShown).Warning; warning != "" {
			t.Error(warning)
		}
	})
}

func TestANavigationStepForgetsThePageBefore(t *testing.T) {
	t.Parallel()
	working(t, `show(); await fetch("/slow"); hide()`, ``).do(clickGo, `open url:"/?again"`, neverShown, `back`, neverShown)
}

func TestWatchingThePageThrowsNothingIntoIt(t *testing.T) {
	t.Parallel()
	p := working(t, `plain.innerHTML = "<form aria-label=New><input name=labels><input name=getAttribute></form>"; await fetch("/slow")`, ``)
	p.do(clickGo)
	if entries := p.Page.Console(p.since); len(entries) > 0 {
		t.Errorf("%+v", entries)
	}
}

func TestOnlyAToastThatTimedOutCountsAsSeen(t *testing.T) {
	t.Parallel()
	const toast = `show(toast); setTimeout(hide, 1200, toast); fetch("/slower")`
	p := working(t, toast, ``)
	p.contains(p.do(clickGo, `expect text:"Oops"`).Note, "timed out")
	p.contains(p.do(`expect text:"Oops", state:"hidden"`).Warning, "timed out", `"absent"`)
	if !slices.ContainsFunc(p.Page.Events(p.since), func(e history.Event) bool { return e.Kind == history.AlertEvent && strings.Contains(e.Text, "Oops") }) {
		t.Errorf("the toast is not among %+v", p.Page.Events(p.since))
	}
	p.do(`hover text:"Go"`)
	p.fails(`expect text:"Oops", timeout:50`, "no match")

	each(t, map[string]string{
		"rolled back":          `show(toast); await fetch("/slower"); hide(toast)`,
		"rolled back by timer": `show(toast); await fetch("/slower"); setTimeout(hide, 100, toast)`,
		"replaced":             `show(toast); setTimeout(() => toast.textContent = "Failed", 1200); fetch("/slower")`,
		"an optimistic row":    `list.innerHTML = "<li>Oops"; setTimeout(hide, 1200, list); fetch("/slower")`,
	}, func(t *testing.T, script string) {
		p := working(t, script, ``)
		p.do(clickGo)
		p.fails(`expect text:"Oops", timeout:50`, "no match")
	})
}

func TestAbsenceProvesNothingOnAPageThatFailedToLoad(t *testing.T) {
	t.Parallel()
	p := open(t, `<h1>Shop</h1><script type=module src=/bundle></script>`)
	p.fails(neverShown, "the script /bundle failed to load")
	p.fails(`expect url:"/"`, "proves nothing")
	p.do(`wait url:"/"`, `expect text:"Shop"`, neverShown, `open url:"/missing"`)
	p.fails(`expect url:"/missing"`, "answered with 404")
	p.do(`expect text:"not found"`, `expect url:"/missing"`)
}

func TestWhatAServiceWorkerAnswersIsRecordedOnce(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="fetch('/mocked', {method: 'POST'}); fetch('/real')">Go</button><script>
	navigator.serviceWorker.oncontrollerchange = () => say("ready"); navigator.serviceWorker.register("/sw.js")</script>`, routes{
		"/sw.js": slow(0, "text/javascript", `onactivate = () => clients.claim()
			onfetch = (e) => e.respondWith(e.request.url.endsWith("mocked") ? new Response("", {status: 500}) : fetch(e.request))`),
	})
	p.do(`expect text:"ready", timeout:30000`)
	since := p.Page.Seq()
	p.do(clickGo, `expect request:"POST /mocked 500"`, `expect request:"GET /real 404"`)
	if requests := p.Page.FailedRequests(since); len(requests) != 2 {
		t.Errorf("%+v", requests)
	}
}
