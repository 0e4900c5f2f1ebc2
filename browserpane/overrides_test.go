package browserpane_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	bp "porthole/browserpane"
	"porthole/browserpane/browsertest"
)

func TestAMockAnswersOnePaneUntilItEnds(t *testing.T) {
	t.Parallel()
	api := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "max-age=999")
		fmt.Fprint(w, "real")
	}))
	site := browsertest.Serve(t, `<p id=p></p><script>const ask = (init) => fetch("`+api+`/items/7?page=1", init)
		.then(async (r) => r.status + " " + await r.text(), () => "no answer").then((text) => p.textContent = text)</script>
		<button onclick="ask()">Get</button><button onclick="ask({method: 'PUT', headers: {Token: 1}})">Put</button>`)
	b := browsertest.New(t)
	d, other := drive(t, b, site), drive(t, b, site)
	answers := func(d driven, button, want string) {
		t.Helper()
		d.ok(d.click(button))
		d.sees(want)
	}
	answers(d, "Get", "200 real")
	d.did(d.Mock(d.ctx, "/items/*", &bp.Mock{Status: 503, Body: new("busy")}))
	answers(d, "Get", "503 busy")
	d.did(d.Mock(d.ctx, "PUT /items/7?page=1", &bp.Mock{Body: new("kept")}))
	answers(d, "Put", "200 kept")
	d.did(d.Mock(d.ctx, "/items/*", &bp.Mock{Fail: true}))
	answers(d, "Get", "no answer")
	if failed := d.FailedRequests(0); len(failed) > 0 || len(d.State().Mocks) != 2 || !d.request("page=1").Mocked {
		t.Errorf("failed: %+v; mocks: %v", failed, d.State().Mocks)
	}
	d.did(d.Mock(d.ctx, "/items/*", &bp.Mock{Delay: time.Millisecond}))
	answers(d, "Get", "200 real")
	d.did(d.Mock(d.ctx, "/items/*", &bp.Mock{Status: 404}))
	answers(d, "Get", "404")
	answers(other, "Get", "200 real")
	d.did(d.Mock(d.ctx, "/items/*", nil))
	answers(d, "Get", "200 real")
	for _, request := range []string{"items", "GET /items 500", browsertest.Remote(api) + "/items"} {
		if _, err := d.Mock(d.ctx, request, &bp.Mock{Fail: true}); err == nil {
			t.Errorf("%q was taken", request)
		}
	}
}

func TestEmulationReachesStylesScriptsAndRequests(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("/language", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Accept-Language")) })
	mux.HandleFunc("/dark.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		fmt.Fprint(w, `@layer a { @media (prefers-color-scheme: dark) { #linked { display: block !important } } }`)
	})
	mux.Handle("/", browsertest.HTML(`<!doctype html><link rel=stylesheet href=/dark.css>
		<style>:root { color-scheme: light dark } p { display: none; color: light-dark(red, blue) }
		@media (prefers-reduced-motion) and (not (hover)) { #calm { display: block } }</style><p id=linked>dark sheet<p id=calm>calm touch</p>`+
		reporting(`[matchMedia("(prefers-color-scheme: dark)").matches, getComputedStyle(calm).color, navigator.language, (1234.5).toLocaleString(),
			await (await fetch("/language")).text(), new Date().toString().replace(/:\d\d:\d\d/, ""), new Date().toLocaleDateString(),
			new Date(2030, 2, 10, 2, 30).toISOString(), new Date("2030-07-01T00:00").toISOString(), new Date(new Date(0).setHours(1)).toISOString(),
			navigator.maxTouchPoints && await new Promise((found) => navigator.geolocation.getCurrentPosition((p) => found(p.coords.latitude))),
		].join(" | ")`)))
	site, b := browsertest.ServeHandler(t, mux), browsertest.New(t)
	d := drive(t, b, site)
	d.did(d.Emulate(d.ctx, bp.EmulateOptions{ColorScheme: "dark", ReducedMotion: "reduce", Locale: "de_DE", Touch: new(true)}))
	d.did(d.Emulate(d.ctx, bp.EmulateOptions{Timezone: "America/New_York", Time: "2030-01-31T02:00:00Z", Location: "59.9, 10.7"}))
	d.did(d.Reload(d.ctx))
	d.sees("dark sheet")
	d.sees("calm touch")
	d.sees("got true | rgb(0, 0, 255) | de-DE | 1.234,5 | de-DE,de;q=0.9 | Wed Jan 30 2030 21 GMT-0500 (Eastern Standard Time) | 30.1.2030 | " +
		"2030-03-10T07:30:00.000Z | 2030-07-01T04:00:00.000Z | 1969-12-31T06:00:00.000Z | 59.9")
	drive(t, b, site).sees("got false | rgb(255, 0, 0)")
	d.did(d.Emulate(d.ctx, bp.EmulateOptions{ColorScheme: bp.Unemulated}))
	d.did(d.Reload(d.ctx))
	d.sees("got false | rgb(255, 0, 0) | de-DE")
}

func TestEmulateRefusesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	for _, options := range []bp.EmulateOptions{
		{ColorScheme: "blue"}, {ReducedMotion: "less"}, {Locale: "not a tag"}, {Timezone: "Mars/Olympus"}, {Time: "tomorrow"}, {Location: "91,0"}, {Location: "NaN,0"},
	} {
		if options.Validate() == nil {
			t.Errorf("%+v was taken", options)
		}
	}
}

func TestBasicSignInGoesToItsOwnOriginAndStaysHidden(t *testing.T) {
	t.Parallel()
	const password = "pa55:w0rd!"
	gate := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, given, _ := r.BasicAuth(); user != "ann" || given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="dev"`)
			http.Error(w, "denied", http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, "welcome ", password)
	})
	site := browsertest.ServeHandler(t, gate)
	d := drive(t, browsertest.New(t), site)
	d.did(d.OpenAs(d.ctx, site, "ann:wrong"))
	if events := fmt.Sprint(d.Events(0)); !strings.Contains(events, "asks for HTTP basic sign-in") || !strings.Contains(events, "has refused") {
		t.Errorf("the events are %s", events)
	}
	d.did(d.OpenAs(d.ctx, site, "ann:"+password))
	d.did(d.Open(d.ctx, site+"/next"))
	d.sees("welcome")
	if seen := d.snapshot() + d.history(); strings.Contains(seen, password) || strings.Contains(seen, "YW5uOnBh") {
		t.Errorf("the password shows in %s", seen)
	}
	d.did(d.Open(d.ctx, browsertest.ServeHandler(t, gate)))
	d.sees("denied")
}

func TestDownloadKeepsAFileThatWouldBeShown(t *testing.T) {
	t.Parallel()
	const pdf = "%PDF-1.1 invoice"
	mux := http.NewServeMux()
	mux.HandleFunc("/invoice.pdf", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, pdf) })
	mux.Handle("/", browsertest.HTML(`<a href=/invoice.pdf>Here</a> <a href=/invoice.pdf target=_blank>Tab</a>
		<button onclick="window.open(window.URL.createObjectURL(new Blob(['`+pdf+`'], {type: 'application/pdf'})))">Made</button>`))
	d := drive(t, browsertest.New(t), browsertest.ServeHandler(t, mux))
	for _, link := range []string{"Here", "Tab", "Made"} {
		path, _, err := d.Download(d.ctx, bp.Target{Text: link})
		if data, _ := os.ReadFile(path); err != nil || string(data) != pdf {
			t.Errorf("%s: %q, %v", link, data, err)
		}
	}
}

func TestImportedStorageJoinsWhatASiteHas(t *testing.T) {
	t.Parallel()
	site, b := browsertest.Serve(t, reporting(`(localStorage.own ??= Object.keys(localStorage).length) + " " + localStorage.theme`)), browsertest.New(t)
	d := drive(t, b, site)
	d.ok(b.ImportStorage(d.ctx, bp.SharedProfile, site, map[string]string{"theme": "dark"}))
	d.did(d.Reload(d.ctx))
	d.sees("got 0 dark")
	d.wantNotLocal("another site's storage", b.ImportStorage(d.ctx, bp.SharedProfile, browsertest.Remote(site), map[string]string{"a": "b"}))
}
