package browserpane_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/andybalholm/brotli"

	"porthole/browserpane/browsertest"
	"porthole/browserpane/history"
)

// reporting is a page that shows what an async expression gives.
func reporting(expression string) string {
	return `<body><script>(async () => ` + expression + `)().catch(String).then((result) => document.body.append("got " + result))</script>`
}

func TestSameSiteNoneCookiesComeBackWithACrossSitePost(t *testing.T) {
	t.Parallel()
	mux := signInSite()
	provider := browsertest.ServeHandler(t, mux)
	app := strings.Replace(provider, "127.0.0.1", "localhost", 1)
	mux.Handle("/provider", browsertest.HTML(`<form method=post action="`+app+`/back"><button>Continue</button></form>`))
	d := drive(t, browsertest.New(t), app+"/set?c=state%3D1%3BSameSite%3DNone%3BSecure&c=lax%3D1%3BSameSite%3DLax%3BSecure")
	d.did(d.Open(d.ctx, provider+"/provider"))
	d.ok(d.click("Continue"))
	d.sees("cookies: [state]")
}

func TestManyEventStreamsDoNotBlockThePageOfAnHTTP2Server(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s %s\n\n", r.Proto, r.Header.Get("Cookie"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	mux.Handle("/", browsertest.HTML(reporting(`{
		document.cookie = "who=ann";
		const listen = (n) => new Promise((done, fail) => Object.assign(new EventSource("/stream?" + n), {onmessage: (e) => done(e.data), onerror: fail}));
		const heard = await Promise.all([...Array(20).keys()].map(listen));
		const fetched = await fetch("/stream", {headers: {Accept: "text/event-stream", Token: 1}});
		return [...new Set(heard), fetched.status, (await fetch("/")).status];
	}`)))
	server := httptest.NewUnstartedServer(mux)
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	drive(t, browsertest.New(t), server.URL).sees("got HTTP/2.0 who=ann,200,200")
}

func TestRequestsReachTheServerAsThePageWroteThem(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("/echo/", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.RequestURI, " ", r.Header.Get("X-Forwarded-Host"), " ", r.UserAgent() == r.Header.Get("Page-Agent"))
	})
	mux.HandleFunc("/upload", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 413 Too Large\r\nContent-Length: 3\r\nConnection: close\r\n\r\nbig")
		_ = conn.Close()
	})
	mux.Handle("/path", browsertest.HTML(reporting(
		`(await fetch("/echo/a%2Fb|c?q=5%", {headers: {"X-Forwarded-Host": "shop", "Page-Agent": navigator.userAgent}})).text()`)))
	mux.Handle("/big", browsertest.HTML(reporting(`{ const r = await fetch("/upload", {method: "POST", body: new Uint8Array(12e6)}); return r.status + await r.text() }`)))
	site := browsertest.ServeHandler(t, mux)
	d := drive(t, browsertest.New(t), strings.Replace(site, "127.0.0.1", "0.0.0.0", 1)+"/path")
	d.sees(map[bool]string{false: "got /echo/a%2Fb|c", true: "got /echo/a%2Fb%7Cc"}[browsertest.OnChromium()] + "?q=5% shop true") // Chromium itself encodes the bar
	if address := d.State().URL; !strings.HasPrefix(address, "http://localhost:") {
		t.Errorf("0.0.0.0 opened as %s", address)
	}
	d.did(d.Open(d.ctx, site+"/big"))
	d.sees("got 413big")
}

func TestAStrayPercentSignIsPartOfAPath(t *testing.T) {
	t.Parallel()
	// net/http would refuse the request.
	var requests sync.WaitGroup
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(func() { server.Listener.Close(); requests.Wait() })
	requests.Go(func() {
		for conn, err := server.Listener.Accept(); err == nil; conn, err = server.Listener.Accept() {
			request := make([]byte, 8<<10)
			n, _ := conn.Read(request)
			line, _, _ := strings.Cut(string(request[:n]), " HTTP")
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<p>", line)
			conn.Close()
		}
	})
	d := drive(t, browsertest.New(t), "http://"+server.Listener.Addr().String()+"/100%")
	d.sees("GET /100%")
	if r := d.request("/100%"); r.ResponseBody.Text != "<p>GET /100%" {
		t.Errorf("got %+v", r)
	}
}

func TestHARHasDecodedBodiesAndSizes(t *testing.T) {
	t.Parallel()
	plain := strings.Repeat("tea ", 500)
	mux := http.NewServeMux()
	for encoding, compress := range map[string]func(io.Writer) io.WriteCloser{
		"br": func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }, "gzip": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
	} {
		mux.HandleFunc("/"+encoding, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			packed := compress(w)
			_, _ = io.WriteString(packed, plain)
			_ = packed.Close()
		})
	}
	mux.Handle("/", browsertest.HTML(reporting(`(await (await fetch("/br")).text()).length + (await (await fetch("/gzip")).text()).length`)))
	d := drive(t, browsertest.New(t), browsertest.ServeHandler(t, mux))
	d.sees("got 4000")
	var archive struct {
		Log struct {
			Entries []struct {
				Response struct {
					BodySize int
					Content  struct {
						Size, Compression int
						Text              string
					}
				}
			}
		}
	}
	d.ok(json.Unmarshal(d.HAR([]history.Request{d.request("/br"), d.request("/gzip")}), &archive))
	for i := range 2 {
		if r := archive.Log.Entries[i].Response; r.Content.Text != plain || r.Content.Size != len(plain) || r.BodySize > 100 || r.Content.Compression != len(plain)-r.BodySize {
			t.Errorf("entry %d: %.200v", i, r)
		}
	}
}

func TestWebAPIsThatChromeShipsWork(t *testing.T) {
	t.Parallel()
	d := drive(t, browsertest.New(t), browsertest.Serve(t, `<dialog id=d></dialog><button id=b commandfor=d command=show-modal></button>`+reporting(`{
		const broken = [];
		for (const [name, works] of Object.entries({
			idle: () => new Promise(requestIdleCallback),
			estimate: async () => (await navigator.storage.estimate()).quota > 0,
			commands: () => (b.click(), d.open, d.open && !d.close()),
			caret: () => document.caretPositionFromPoint(10, 10),
			orientation: () => screen.orientation.type,
			scrollend: () => "onscrollend" in window,
			picker: () => HTMLSelectElement.prototype.showPicker,
			css: () => ["field-sizing: content", "scrollbar-color: red blue", "d: none"].every((s) => CSS.supports(s)),
		})) if (!await Promise.try(works).catch(() => false)) broken.push(name);
		return "broken: [" + broken + "]";
	}`)))
	d.sees("got broken: []")
}
