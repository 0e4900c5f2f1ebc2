package hardpages

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"porthole/browserpane/browsertest"
)

// delay makes a server slow.
func delay(r *http.Request, d time.Duration) {
	select {
	case <-time.After(d):
	case <-r.Context().Done():
	}
}

func slow(d time.Duration, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		delay(r, d)
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

// lastSaid is what the page has said, as its title. Reading it asks the page nothing, so it cannot wait by accident.
func (p *page) lastSaid(want string) {
	p.Helper()
	var got string
	for _, entry := range p.Page.Console(p.since) {
		got = entry.Text
	}
	if got != want {
		p.Errorf("when the step returned the page had last logged %q, want %q", got, want)
	}
}

func TestTheResultIsInTheActionsOwnAnswer(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{
		"slow fetch":       `fetch("/slow").then((r) => r.text()).then(console.log)`,
		"slow body":        `fetch("/trickle").then((r) => r.text()).then(console.log)`,
		"slow XHR":         `let x = new XMLHttpRequest(); x.open("GET", "/slow"); x.onload = () => console.log(x.responseText); x.send()`,
		"two in a row":     `fetch("/slow").then(() => fetch("/slow?again")).then((r) => r.text()).then(console.log)`,
		"short timer":      `setTimeout(() => console.log("done"), 400)`,
		"timer then fetch": `setTimeout(async () => console.log(await (await fetch("/slow")).text()), 100)`,
		"frames":           `requestAnimationFrame(() => requestAnimationFrame(() => console.log("done")))`,
		"lazy module":      `import("/lazy.js")`,
		"queued tasks":     `let c = new MessageChannel(), n = 0; c.port1.onmessage = () => ++n < 50 ? c.port2.postMessage(0) : console.log("done"); c.port2.postMessage(0)`,
		"fade":             `state.animate({opacity: [0, 1]}, 300).onfinish = () => console.log("done")`,
		"form":             `document.forms[0].submit()`,
		"late navigation":  `fetch("/slow").then(() => location.href = "/redirect")`,
	}, func(t *testing.T, script string) {
		p := open(t, `<form action=/redirect method=post></form><button id=b>Go</button><script>b.onclick = () => {`+script+`}</script>`, routes{
			"/slow":    slow(300*time.Millisecond, "text/plain", "done"),
			"/lazy.js": slow(300*time.Millisecond, "text/javascript", `setTimeout(() => console.log("done"), 50)`),
			"/trickle": func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_ = http.NewResponseController(w).Flush()
				slow(300*time.Millisecond, "", "done")(w, r)
			},
			"/redirect": http.RedirectHandler("/next", http.StatusSeeOther).ServeHTTP,
			"/next":     slow(200*time.Millisecond, "text/html", `<script>fetch("/slow").then((r) => r.text()).then(console.log)</script>`),
		})
		p.do(clickGo)
		p.lastSaid("done")
	})
}

// The form is sent just as the wait for its own page ends, so it is tried often.
func TestAFormSentRightAfterALoadIsFollowed(t *testing.T) {
	t.Parallel()
	const button = `<button onclick="location.href = '/hop'">Go</button>`
	p := open(t, button, routes{
		"/hop":  browsertest.HTML(`<form action=/next method=post></form><script>onload = () => document.forms[0].submit()</script>`),
		"/next": slow(30*time.Millisecond, "text/html", button+`<script>console.log("done")</script>`),
	})
	for range 40 {
		p.since = p.Page.Seq()
		p.do(clickGo)
		p.lastSaid("done")
	}
}

// The last script and React's own tasks race with the end of the load, so it is tried often.
func TestALoadEndsAfterReactHasRendered(t *testing.T) {
	t.Parallel()
	p := library(t, "virtual")
	for loads := 0; loads < 20; {
		// On a starved machine the wait may run out, and then it says so.
		if len(p.do(`reload`).WaitingFor) == 0 {
			p.contains(p.snapshot(), `button "Row 1"`)
			loads++
		}
	}
}

// With this timeout, a step that waited for something endless would outlast the test's own.
const patiently = `, timeout:600000`

func TestWhatNeverEndsIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	stream := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: hello\n\n")
		_ = http.NewResponseController(w).Flush()
		hang(w, r)
	}
	each(t, map[string]string{
		"server-sent events":   `new EventSource("/stream")`,
		"silent event source":  `new EventSource("/hang")`,
		"a fetched stream":     `fetch("/stream").then((r) => r.body.getReader().read())`,
		"a socket":             `new WebSocket("/socket").onopen = (e) => e.target.send("hi")`,
		"a named long poll":    `fetch("/long-poll")`,
		"a repeated long poll": `(async () => { for (;;) await (await fetch("/updates")).text() })()`,
		"a polling interval":   `setInterval(() => fetch("/updates"), 100)`,
		"a clock by interval":  `setInterval(() => document.title = Date.now(), 10)`,
		"a clock by timeout":   `(function tick() { document.title = Date.now(); setTimeout(tick, 100) })()`,
		"a clock by scheduler": `let c = new MessageChannel(); c.port1.onmessage = () => setTimeout(() => c.port2.postMessage(0), 50); c.port2.postMessage(0)`,
		"a spinner by frames":  `(function spin(t) { state.style.rotate = t + "deg"; requestAnimationFrame(spin) })(0)`,
		"a spinner by CSS":     `state.animate({rotate: ["0deg", "360deg"]}, {duration: 500, iterations: Infinity})`,
		"a toast":              `setTimeout(() => console.log("toast gone"), 599000)`,
	}, func(t *testing.T, script string) {
		p := open(t, goButton+`<button id=b>Start</button><script>b.onclick = () => {`+script+`}</script>`, routes{
			"/stream": stream, "/hang": hang, "/long-poll": hang, "/updates": slow(500*time.Millisecond, "text/plain", "none"),
			"/socket": websocket.Handler(func(ws *websocket.Conn) { _, _ = io.Copy(ws, ws) }).ServeHTTP,
		})
		p.do(`click text:"Start"`+patiently, clickGo+patiently, `expect text:"go", selector:"#state"`+patiently)
	})
}

func TestALongPollFromTheStartDelaysNoAction(t *testing.T) {
	t.Parallel()
	p := open(t, goButton+`<script>fetch("/updates")</script>`, routes{"/updates": slow(time.Hour, "", "")})
	if waiting := p.do(clickGo + patiently).WaitingFor; len(waiting) > 0 {
		t.Errorf("the click waited for %v", waiting)
	}
}

func TestARequestThatOutlastsTheStepIsReported(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="fetch('/orders', {method: 'POST'})">Go</button>`, routes{"/orders": slow(time.Hour, "", "")})
	p.contains(strings.Join(p.do(clickGo+`, timeout:300`).WaitingFor, ","), "POST /orders")
}

func TestAFailedLoadIsAnError(t *testing.T) {
	t.Parallel()
	closed := browsertest.Closed(t)
	p := open(t, `<a href="`+closed+`">Away</a>`, routes{
		"/hang": slow(time.Hour, "", ""), "/loop": http.RedirectHandler("/loop", http.StatusFound).ServeHTTP,
	})

	p.fails(`click text:"Away"`, "connection refused")
	p.fails(`expect text:"Away"`, "connection refused")
	p.do(`back`, `expect text:"Away"`)
	p.fails(`open url:`+quote(closed), "could not load "+closed, "connection refused")
	p.fails(`open url:`+quote(strings.Replace(p.BaseURL, "http", "https", 1)), "TLS error")
	p.fails(`open url:"http://localhost:1/"`, "could not load", "restricted")
	p.fails(`open url:"/loop"`, "could not load", "redirect")
	p.fails(`open url:"/hang", timeout:300`, "did not load within 300 ms")
	p.do(`open url:"/"`, `expect text:"Away"`)
}

func TestPagesThatAreNotPlainHTML(t *testing.T) {
	t.Parallel()
	p := open(t, `<img src=/hang><a href=/empty>Empty</a><form action=/json><button>Send</button></form>`, routes{
		"/hang": slow(time.Hour, "", ""), "/empty": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) },
		"/json": slow(100*time.Millisecond, "application/json", `{"tea": 1}`),
		"/svg":  slow(0, "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Drawn</text></svg>`),
		"/auth": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", "Basic")
			http.Error(w, "Who are you?", http.StatusUnauthorized)
		},
	})
	p.do(`click text:"Empty"`, `click text:"Send"`)
	p.contains(p.Page.State().URL, "/json")
	p.fails(`open url:"/empty"`, "the server sent no page")
	p.do(`expect text:"tea"`, `open url:"/svg"`, `expect text:"Drawn"`, `open url:"/auth"`, `expect text:"Who are you?"`)
}

func TestHistoryAndFragments(t *testing.T) {
	t.Parallel()
	p := open(t, `<a href=/next>Next</a><button onclick="history.pushState(0, '', '/pushed?a=1&b=2')">Push</button>`, routes{"/next": browsertest.HTML(`<title>The next</title>`)})
	p.do(`open url:"/#top"`, `expect url:"/#top"`, `click text:"Next"`, `expect title:"the  NEXT"`, `back`, `click text:"Push"`,
		`expect url:"/pushed"`, `expect url:"/pushed?b=2&a=1"`)
	p.fails(`expect url:"/pushed?a=1", timeout:50`, "the address is")
	p.fails(`expect url:"/push", timeout:50`)
	p.do(`back`)
	p.contains(p.Page.State().URL, "/#top")
	p.do(`forward`)
	p.contains(p.Page.State().URL, "/pushed")
	p.fails(`forward`, "no page to go forward to")
}

func TestBackSkipsNoEntryThatAScriptAdded(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="save()">Save</button><script>
		async function save() {
			for (const path of ["/one", "/two"]) {
				for (let i = 0; i < 3; i++) await (await fetch("/?" + i)).text()
				history.pushState(0, "", path)
			}
		}</script>`, nil)
	p.do(`open url:"/?form"`, `click text:"Save"`, `expect url:"/two"`, `back`, `expect url:"/one"`, `back`, `expect url:"/?form"`, `forward`, `expect url:"/one"`)
}

func TestBackAndForwardMoveAFrame(t *testing.T) {
	t.Parallel()
	p := open(t, `<iframe src="/one"></iframe>`, routes{"/one": browsertest.HTML(`<a href="/two">Onward</a>`), "/two": browsertest.HTML(`Arrived`)})
	p.do(`click text:"Onward"`, `expect text:"Arrived"`, `back`, `expect text:"Onward"`, `forward`, `expect text:"Arrived"`)
}

func TestBackMovesAFrameOrSaysThatItHasNot(t *testing.T) {
	t.Parallel()
	p := open(t, `<a href="/other">Leave</a><iframe src="/a"></iframe>`,
		routes{"/a": browsertest.HTML(`First <a href="/b">Next</a>`), "/b": browsertest.HTML("Second"), "/other": browsertest.HTML("Other")})
	if warning := p.do(`click text:"Next"`, `expect text:"Second"`, `back`).Warning; warning != "" {
		t.Error(warning)
	}
	warning := p.do(`expect text:"First"`, `forward`, `expect text:"Second"`, `click text:"Leave"`, `back`, `expect text:"Second"`, `back`).Warning
	if warning == "" {
		p.do(`expect text:"First"`)
	} else {
		p.contains(warning, "If a frame was to go back")
		p.do(`expect text:"Second"`)
	}
}

func TestAReloadInMidRunIsNoticed(t *testing.T) {
	t.Parallel()
	// As with Vite, a socket tells the page to reload, and the new code differs.
	var version atomic.Int32
	reload := make(chan struct{})
	p := visit(t, browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/socket":
			websocket.Handler(func(ws *websocket.Conn) {
				<-reload
				_, _ = io.WriteString(ws, "full-reload")
			}).ServeHTTP(w, r)
		case r.URL.Path == "/" && version.Add(1) == 1:
			browsertest.HTML(`<button>Old</button><script>new WebSocket("/socket").onmessage = () => location.reload()</script>`)(w, r)
		default:
			browsertest.HTML(prelude+stateLine+goButton)(w, r)
		}
	})), "/")
	before, old := p.outline(), p.ref("button")
	close(reload)
	p.do(clickGo)
	p.state("go")
	p.fails(`click `+old, "stale ref")
	p.contains(p.outline().Changes(before, ""), "url: ", `button "Go"`)
}

func TestAServiceWorkerServesNoOldCode(t *testing.T) {
	t.Parallel()
	p := open(t, `<h1>New code</h1><script>navigator.serviceWorker.register("/sw.js").then(() => navigator.serviceWorker.ready).then(() => say("installed"))</script>`, routes{
		"/sw.js": slow(0, "text/javascript", `onfetch = (e) => e.respondWith(new Response("<h1>Old code</h1>", {headers: {"content-type": "text/html"}}))`),
	})
	stale := []string{`expect text:"installed", timeout:30000`, `open url:"/"`, `expect text:"Old code"`}
	p.do(stale...)
	must(t, p.Page.Reset(t.Context()))
	p.do(`open url:"/"`, `expect text:"New code"`)
	p.do(stale...)
	must(t, p.Page.DropServiceWorkers(t.Context()))
	p.do(`open url:"/"`, `expect text:"New code"`)
}

func TestAResetLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	p := open(t, `<script type=module>
	const kept = [document.cookie, localStorage.a, sessionStorage.a, name, (await indexedDB.databases()).length, (await caches.keys()).length]
	document.cookie = localStorage.a = sessionStorage.a = window.name = "a=1"
	await caches.open("a")
	indexedDB.open("a").onsuccess = () => say(kept.filter(Boolean).length + " kept")</script>`)
	p.do(`expect text:"0 kept"`, `reload`, `expect text:"6 kept"`)
	must(t, p.Page.Reset(t.Context()))
	p.do(`open url:"/"`, `expect text:"0 kept"`)
	for range 3 {
		giveBack := p.Page.SetAside()
		p.do(`open url:"/"`, `expect text:"0 kept"`)
		giveBack()
	}
	p.do(`reload`, `expect text:"6 kept"`)
}

func TestAHostilePageChangesNothing(t *testing.T) {
	t.Parallel()
	const app = `document.querySelector("button").onclick = async () => {
		const text = await (await fetch("/slow")).text(); document.querySelector("h1").textContent = text; console.log(text, {n: [1]}) }`
	const vandal = `for (const name of Object.getOwnPropertyNames(Array.prototype)) if (name != "length") Array.prototype[name] = () => { throw "no" }
		Array.prototype.toJSON = Object.prototype.toJSON = () => "nonsense"
		JSON.stringify = JSON.parse = Array.from = Object.keys = document.elementFromPoint = Element.prototype.getBoundingClientRect = () => { throw "no" };`
	each(t, map[string][2]string{
		"a strict policy":    {"default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'", app},
		"replaced built-ins": {"", vandal + app},
	}, func(t *testing.T, c [2]string) {
		p := visit(t, serve(t, "", routes{
			"/app": func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Security-Policy", c[0])
				browsertest.HTML(`<h1>Before</h1><input aria-label=Name><button>Go</button><script src=/app.js></script>`)(w, r)
			},
			"/app.js": slow(0, "text/javascript", c[1]), "/slow": slow(200*time.Millisecond, "text/plain", "done"),
		}), "/app")
		p.do(`fill label:"Name", value:"Ann"`, clickGo)
		p.lastSaid("done {n: [1]}")
		p.contains(p.snapshot(), `heading "done"`, `]: Ann`)
		if entries := p.Page.Console(p.since); len(entries) != 1 {
			t.Errorf("the console has %+v", entries)
		}
	})
}
