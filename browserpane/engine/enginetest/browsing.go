package enginetest

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"porthole/browserpane/engine"
)

// A site serves the HTML in a request's query, and remembers the paths that were asked for.
type site struct{ asked sync.Map }

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.asked.Store(r.URL.Path, true)
	w.Header().Set("Content-Type", "text/html")
	switch r.URL.Path {
	case "/redirect":
		http.Redirect(w, r, "/refused", http.StatusFound)
	case "/download":
		w.Header().Set("Content-Disposition", `attachment; filename="a b.csv"`)
	}
	fmt.Fprint(w, r.FormValue("html"))
}

func showing(html string) string { return "?html=" + url.QueryEscape(html) }

// Engines differ in the order of unrelated events and in requests of their own, so these tests rely on neither.
func testBrowsing(t *testing.T, e engine.Engine) {
	pages, files := new(site), t.TempDir()
	server := httptest.NewServer(pages)
	defer server.Close()
	otherOrigin := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	options := engine.SessionOptions{DownloadPath: func(name string) (string, error) { return filepath.Join(files, name), nil }}
	f := open(t, e, options, server.URL)
	visit := func(t *testing.T, html string) {
		f.view.Load(server.URL + showing(html))
		f.await(t, "committed") // a refused load or a download may still report its end
		f.await(t, "loaded")
	}
	click := func(t *testing.T, tag string) {
		visit(t, "<"+tag+` style="position:fixed;inset:0;width:100px;height:100px">`)
		f.click(false)
	}
	wantUnasked := func(t *testing.T) {
		visit(t, "") // a request that was sent before this page's has arrived too
		if _, asked := pages.asked.Load("/refused"); asked {
			t.Error("the refused address was requested")
		}
	}

	t.Run("a proxy gets all traffic, loopback included", func(t *testing.T) {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "proxied ", r.URL) }))
		defer proxy.Close()
		for _, origin := range []string{server.URL, otherOrigin} {
			proxied := open(t, e, engine.SessionOptions{Proxy: proxy.URL}, origin)
			proxied.wantCall(t, `return (await fetch("/api")).text()`, "proxied "+origin+"/api")
		}
	})
	t.Run("a refused navigation or redirect sends nothing and keeps the page", func(t *testing.T) {
		for _, path := range []string{"/refused", "/redirect"} {
			click(t, `a href="`+path+`"`)
			f.await(t, "refused /refused")
			f.wantCall(t, `return document.links[0].pathname`, path)
		}
		wantUnasked(t)
	})
	t.Run("a frame of another origin gets the script and its replies, and is asked about", func(t *testing.T) {
		f.view.Load(server.URL + showing(`<iframe src="`+otherOrigin+`/frame"></iframe><iframe src="/refused?frame"></iframe>`))
		f.await(t, "refused /refused", "/frame heard: reply to /frame")
		wantUnasked(t)
	})
	t.Run("a popup has its own observer and its opener's scripts and cookies", func(t *testing.T) {
		click(t, `button onclick="document.cookie = 'shared=1'; window.open('/popup')"`)
		f.await(t, "popup opened")
		popup := <-f.popups
		defer popup.view.Close()
		popup.await(t, "loaded")
		popup.wantCall(t, `return report(location.pathname)`, "reply to /popup")
		popup.wantCall(t, `setTimeout(close, 100); return document.cookie + " " + opener.location.pathname`, "shared=1 /")
		popup.await(t, "close requested")
	})
	t.Run("a refused popup loads nothing", func(t *testing.T) {
		click(t, `button onclick="window.open('/refused')"`)
		f.await(t, "popup refused")
		wantUnasked(t)
	})
	t.Run("a file chooser takes the observer's files", func(t *testing.T) {
		upload := filepath.Join(files, "100% tea.txt")
		check(t, os.WriteFile(upload, []byte("sencha"), 0o600))
		f.uploads <- upload
		click(t, `input type="file"`)
		f.await(t, "change true ")
		f.wantCall(t, `const [file] = document.querySelector("input").files; return file.name + await file.text()`, "100% tea.txtsencha")
	})
	t.Run("a download goes where the session says, and keeps the page", func(t *testing.T) {
		click(t, `a href="/download?html=1,2"`)
		path := filepath.Join(files, "a b.csv")
		f.await(t, "download false "+path, "download true "+path)
		if data, err := os.ReadFile(path); string(data) != "1,2" {
			t.Errorf("it holds %q: %v", data, err)
		}
		f.wantCall(t, `return location.pathname`, "/")
	})
	t.Run("clearing leaves no storage, not even a frame's", func(t *testing.T) {
		const count = `<script>indexedDB.databases().then((all) => top.postMessage(all.length + localStorage.length + sessionStorage.length, "*"))</script>`
		const store = `<script>localStorage.a = sessionStorage.a = 1; indexedDB.open("a").onsuccess = () => top.postMessage(3, "*")</script>`
		inBoth := func(html, want string) {
			visit(t, `<script>let sum = 0, n = 0; onmessage = (e) => { sum += e.data; if (++n == 2) document.title = Math.min(sum, 5) }</script>`+
				html+`<iframe src="`+otherOrigin+showing(html)+`"></iframe>`)
			f.wantCall(t, `while (!document.title) await new Promise(requestAnimationFrame); return document.title`, want)
		}
		inBoth(store, "5")
		inBoth(count, "5") // of the six, WebKit does not keep the frame's database
		f.view.Load("about:blank")
		f.await(t, "committed", "loaded")
		check(t, f.session.Clear(f.ctx))
		inBoth(count, "0")
	})
	t.Run("a certificate is refused until its host is trusted with it", func(t *testing.T) {
		foreign := httptest.NewTLSServer(pages)
		defer foreign.Close()
		key, template := engine.CertificateKey(), &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
		certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		check(t, err)
		own := httptest.NewUnstartedServer(pages)
		own.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
		own.StartTLS()
		defer own.Close()
		trusted := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
		f.session.TrustCertificate("localhost", trusted)
		f.view.Load(foreign.URL)
		f.await(t, "load failed")
		f.session.TrustCertificate("127.0.0.1", trusted)
		f.view.Load(own.URL + "/secure")
		f.await(t, "/secure heard: reply to /secure")
	})
}
