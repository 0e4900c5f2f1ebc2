package browserpane_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/websocket"

	bp "porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/engine"
	"porthole/browserpane/history"
)

// signInSite shows the cookies that it receives, and sets the one that /set names.
func signInSite() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("/set", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = r.URL.Query()["c"]
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		var names []string
		for _, cookie := range r.Cookies() {
			names = append(names, cookie.Name)
		}
		slices.Sort(names)
		browsertest.HTML(fmt.Sprintf("<p>cookies: %v</p>", names))(w, r)
	})
	return mux
}

func (d driven) request(path string) history.Request {
	d.Helper()
	for _, summary := range slices.Backward(d.Requests(0)) {
		if strings.HasSuffix(summary.URL, path) {
			r, _ := d.Request(summary.Seq)
			return r
		}
	}
	d.Fatalf("no request for %s in %+v", path, d.Requests(0))
	return history.Request{}
}

func TestBodiesAndSocketsAreRecordedOverHTTPAndSelfSignedHTTPS(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.Handle("/socket", websocket.Handler(func(ws *websocket.Conn) { _, _ = io.Copy(ws, ws) }))
	mux.HandleFunc("/zipped", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		_, _ = fmt.Fprint(zipped, "thanks for ", r.FormValue("tea"))
		_ = zipped.Close()
	})
	mux.Handle("/", browsertest.HTML(`<form method=post action=/zipped><input name=tea value=oolong><button>Order</button></form>
		<script>const ws = new WebSocket("/socket"); ws.onopen = () => ws.send("ping é"); ws.onmessage = (e) => document.body.append(e.data)</script>`))
	secure := httptest.NewTLSServer(mux)
	defer secure.Close()

	for _, site := range []string{browsertest.ServeHandler(t, mux), strings.Replace(secure.URL, "127.0.0.1", "app.test", 1)} {
		d := drive(t, browsertest.New(t), site)
		d.sees("ping é")
		if frames := d.request("/socket").Frames; len(frames) != 2 || !frames[0].Sent || frames[0].Text != "ping é" || frames[1].Text != "ping é" {
			t.Errorf("%s: frames %+v", site, frames)
		}
		d.ok(d.click("Order"))
		r := d.request("/zipped")
		if r.RequestBody.Text != "tea=oolong" || r.ResponseBody.Text != "thanks for oolong" || d.State().Method != "POST" {
			t.Errorf("%s: got %+v", site, r)
		}
		if agent := r.RequestHeaders.Get("User-Agent"); strings.Contains(agent, "Porthole") {
			t.Errorf("the server saw %s", agent)
		}
		var archive struct {
			Log struct {
				Entries []struct {
					Response struct{ Content struct{ Text string } }
				}
			}
		}
		d.ok(json.Unmarshal(d.HAR([]history.Request{r}), &archive))
		if got := archive.Log.Entries[0].Response.Content.Text; got != "thanks for oolong" {
			t.Errorf("the archive has %q", got)
		}
	}
}

func TestAnAddedPublicHostKeepsItsOwnTLS(t *testing.T) {
	t.Parallel()
	secure := httptest.NewTLSServer(browsertest.HTML("<p>Hello</p>"))
	defer secure.Close()
	b := browsertest.New(t)
	b.SetAllowedHosts([]string{browsertest.RemoteHost, "vm.test"})
	d := drive(t, b, strings.Replace(secure.URL, "127.0.0.1", "vm.test", 1))
	if _, err := d.Open(d.ctx, browsertest.Remote(secure.URL)); err == nil || !strings.Contains(err.Error(), "TLS error") {
		t.Errorf("got %v", err)
	}
}

func TestSecureCookiesWorkOverHTTPOnLocalhost(t *testing.T) {
	t.Parallel()
	mux := signInSite()
	mux.Handle("/script", browsertest.HTML(`<body><script>document.cookie = "__Secure-js=1; Secure; Path=/"
		document.body.append("script sees " + document.cookie.split("; ").map((c) => c.split("=")[0]).sort())</script>`))
	site := strings.Replace(browsertest.ServeHandler(t, mux), "127.0.0.1", "localhost", 1)
	d := drive(t, browsertest.New(t), site+"/set?c=__Host-id%3D1%3BSecure%3BPath%3D/%3BHttpOnly&c=plain%3D2%3B+secure%3B+SameSite%3DNone&c=__Host-csrf%3D3%3BSecure%3BPath%3D/")
	d.sees("cookies: [__Host-csrf __Host-id plain]")
	d.did(d.Open(d.ctx, site+"/script"))
	d.sees("script sees __Host-csrf,__Secure-js,plain")

	d.ok(d.SetCookie(d.ctx, engine.Cookie{Name: "__Host-set", Value: "4", Secure: true}))
	if n, err := d.ClearCookies(d.ctx, "__Host-id"); n != 1 || err != nil {
		t.Errorf("cleared %d, %v", n, err)
	}
	d.did(d.Open(d.ctx, site))
	d.sees("cookies: [__Host-csrf __Host-set __Secure-js plain]")
}

func TestProfilesKeepUsersApartAndSurviveARestart(t *testing.T) {
	t.Parallel()
	site := browsertest.ServeHandler(t, signInSite())
	options := browsertest.Options(t)
	if !browsertest.OnChromium() { // only the window keeps profiles
		options.Dir = browsertest.ProfileDir(t)
	}
	b := browsertest.NewWith(t, options)
	d := drive(t, b, site+"/set?c=customer%3D1")
	d.ok(b.SaveProfile(bp.ProfileInfo{Name: "admin", Description: "Can refund"}))
	d.did(d.UseProfile(d.ctx, "admin"))
	d.sees("cookies: []")
	d.did(d.Open(d.ctx, site+"/set?c=admin%3D1%3BMax-Age%3D999"))
	d.did(d.UseProfile(d.ctx, bp.PrivateProfile))
	d.sees("cookies: []")
	d.did(d.UseProfile(d.ctx, bp.SharedProfile))
	d.sees("cookies: [customer]")
	drive(t, b, site).sees("cookies: [customer]")
	if options.Dir != "" {
		b.Close()
		b = browsertest.NewWith(t, options)
	}
	d = drive(t, b, site)
	d.sees("cookies: [customer]")
	d.did(d.UseProfile(d.ctx, "admin"))
	d.sees("cookies: [admin]")
	d.ok(b.DeleteProfile("admin"))
	if state := d.State(); state.Profile != bp.SharedProfile || len(b.Profiles()) > 0 {
		t.Errorf("after deleting: %+v", state)
	}
	for _, name := range []string{"", "../x", ".", "a/b", "Shared"} {
		if b.SaveProfile(bp.ProfileInfo{Name: name}) == nil {
			t.Errorf("%q was taken as a name", name)
		}
	}
}

func TestOfflineIsOnePanesAlone(t *testing.T) {
	t.Parallel()
	site := browsertest.Serve(t, `<p id=p></p><button onclick="fetch('/x', {cache: 'no-store'}).then(() => 'reached', () => 'failed').then((r) => p.textContent = r + ' ' + navigator.onLine)">Try</button>`)
	b := browsertest.New(t)
	d, other := drive(t, b, site), drive(t, b, site)
	d.ok(d.SetOffline(d.ctx, true))
	d.ok(d.click("Try"))
	d.sees("failed false")
	other.ok(other.click("Try"))
	other.sees("reached true")
	if _, err := d.Reload(d.ctx); err == nil || !strings.Contains(err.Error(), "offline") {
		t.Errorf("got %v", err)
	}
	d.ok(d.SetOffline(d.ctx, false))
	d.did(d.Reload(d.ctx))
	d.ok(d.click("Try"))
	d.sees("reached true")
}

func TestAFloodLeavesHistoryBoundedAndKeepsItsErrors(t *testing.T) {
	t.Parallel()
	d := drive(t, browsertest.New(t), browsertest.Serve(t, `<script>console.error("the cause"); for (let i = 0; i < 50000; i++) console.log("line", i)</script>`))
	entries := d.Console(0)
	if len(entries) > 2*history.MaxConsoleEntries || entries[0].Text != "the cause" || entries[len(entries)-1].Text != "line 49999" {
		t.Errorf("%d entries, from %+v to %+v", len(entries), entries[0], entries[len(entries)-1])
	}
}

func TestResolveAddress(t *testing.T) {
	t.Parallel()
	const search = "https://duckduckgo.com/?q="
	for typed, want := range map[string]string{
		"localhost:3000": "http://localhost:3000", " myapp.test/a?b ": "http://myapp.test/a?b", "localhost": "http://localhost",
		"127.0.0.1:8000": "http://127.0.0.1:8000", "[::1]:80": "http://[::1]:80", "api.localhost": "http://api.localhost",
		":5173": "http://localhost:5173", "0.0.0.0:3000/x": "http://localhost:3000/x", "web:8080": "http://web:8080",
		"remote.example/docs": "https://remote.example/docs", "http://remote.example": "http://remote.example",
		"flexbox": search + "flexbox", "what is a.b": search + "what+is+a.b", "3.14": search + "3.14", "a&b=c": search + "a%26b%3Dc",
		"javascript:alert(1)": search + "javascript%3Aalert%281%29", "ann@remote.example": search + "ann%40remote.example",
	} {
		if got := bp.ResolveAddress(typed); got != want {
			t.Errorf("%q: got %s, want %s", typed, got, want)
		}
	}
}
