// Package recordingproxy stands in front of a dev server, on loopback, so that Porthole also sees the requests of other
// browsers and of curl. To the server they look as if they had come directly.
package recordingproxy

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/browserpane/history"
	"porthole/internal/local"
)

// maxBody is how much of a body is kept.
const maxBody = 1 << 20

// An Observer is told of each request.
type Observer struct {
	Began func()
	Ended func(history.Request)
}

// A Proxy forwards to one site.
type Proxy struct {
	target   *url.URL
	url      string
	server   *http.Server
	observer Observer
}

// Start listens on a free loopback port and forwards to the site at origin.
func Start(origin string, observer Observer) (*Proxy, error) {
	target, err := url.Parse(origin)
	if err != nil || !local.IsLocalName(target.Hostname()) {
		return nil, fmt.Errorf("%q is not a local site", origin)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	// Cookies go by host and ignore the port, so under the site's own name a browser stays signed in.
	host := "localhost"
	if name := target.Hostname(); name == "127.0.0.1" || strings.HasSuffix(name, ".localhost") {
		host = name
	}
	p := &Proxy{target: target, observer: observer, url: fmt.Sprintf("http://%s:%d", host, listener.Addr().(*net.TCPAddr).Port)}
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ReadHeaderTimeout: time.Minute}
	go p.server.Serve(listener) //nolint:errcheck // it returns only when closed
	return p, nil
}

// URL is the address to use in place of the site's.
func (p *Proxy) URL() string { return p.url }

// Target is the site's own origin.
func (p *Proxy) Target() string { return local.Origin(p.target.String()) }

// Close stops the proxy.
func (p *Proxy) Close() { _ = p.server.Close() }

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	// Rewriting Host would otherwise undo the server's own defence against DNS rebinding.
	if host, _, _ := net.SplitHostPort(r.Host); !local.IsLoopback(host) {
		http.Error(w, "Use "+p.url, http.StatusForbidden)
		return
	}
	p.observer.Began()
	own := "http://" + r.Host
	seen := history.Request{Started: time.Now(), Method: r.Method}
	var sent, received tap
	defer func() {
		if seen.Status != 0 {
			seen.Ended = time.Now()
			body, cut := sent.kept()
			seen.RequestBody = history.Body{Text: string(body), Partial: cut || int64(len(body)) < r.ContentLength}
			body, _ = received.kept()
			seen.ResponseBody.Text = string(decompress(body, seen.ResponseHeaders))
			p.observer.Ended(seen)
		}
	}()
	forwarder := httputil.ReverseProxy{
		Transport:     local.Transport,
		FlushInterval: -1,
		ErrorLog:      slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery, r.Out.Host = p.target.Scheme, p.target.Host, r.In.URL.RawQuery, ""
			p.disguise(r.Out.Header, own)
			if r.Out.Body != nil {
				sent.ReadCloser, r.Out.Body = r.Out.Body, &sent
			}
			seen.URL, seen.RequestHeaders = r.Out.URL.String(), r.Out.Header.Clone()
		},
		ModifyResponse: func(response *http.Response) error {
			seen.Status, seen.ResponseHeaders = response.StatusCode, response.Header.Clone()
			if response.StatusCode == http.StatusSwitchingProtocols {
				return nil
			}
			received.ReadCloser, response.Body = response.Body, &received
			return p.redirectToProxy(response, own)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, fmt.Sprintf("Porthole's recording proxy cannot reach %s: %v", p.Target(), err), http.StatusBadGateway)
		},
	}
	forwarder.ServeHTTP(w, r)
}

// disguise makes a request look as if it had been made on the site itself, and lets its trace be found.
func (p *Proxy) disguise(header http.Header, own string) {
	for _, name := range []string{"Origin", "Referer"} {
		replaceOrigin(header, name, own, p.Target())
	}
	if strings.Contains(header.Get("Accept-Encoding"), "gzip") {
		header.Set("Accept-Encoding", "gzip")
	} else {
		header.Del("Accept-Encoding")
	}
	if header.Get("Traceparent") == "" {
		var ids [24]byte
		_, _ = rand.Read(ids[:])
		header.Set("Traceparent", fmt.Sprintf("00-%x-%x-01", ids[:16], ids[16:]))
	}
}

func replaceOrigin(header http.Header, name, from, to string) {
	if rest, ok := strings.CutPrefix(header.Get(name), from); ok && (rest == "" || strings.ContainsAny(rest[:1], "/?#")) {
		header.Set(name, to+rest)
	}
}

// redirectToProxy keeps the browser on the proxy: in redirects, in cookies, and in the links and forms of a page.
func (p *Proxy) redirectToProxy(response *http.Response, own string) error {
	for _, name := range []string{"Location", "Content-Location", "Access-Control-Allow-Origin"} {
		replaceOrigin(response.Header, name, p.Target(), own)
	}
	for i, cookie := range response.Header["Set-Cookie"] {
		parts := strings.Split(cookie, ";")
		response.Header["Set-Cookie"][i] = parts[0] + strings.Join(append([]string{""}, slices.DeleteFunc(parts[1:], func(attribute string) bool {
			return strings.HasPrefix(strings.ToLower(strings.TrimSpace(attribute)), "domain=")
		})...), ";")
	}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") || response.Request.Method == http.MethodHead || response.ContentLength == 0 {
		return nil
	}
	var page io.Reader = response.Body
	if encoding := response.Header.Get("Content-Encoding"); encoding == "gzip" {
		unzipped, err := gzip.NewReader(page)
		if err != nil {
			return err
		}
		page = unzipped
	} else if encoding != "" {
		return nil
	}
	response.Header.Del("Content-Encoding")
	response.Header.Del("Content-Length")
	response.ContentLength = -1
	response.Body = struct {
		io.Reader
		io.Closer
	}{replacingOrigin(page, p.Target(), own), response.Body}
	return nil
}

func decompress(body []byte, header http.Header) []byte {
	unzipped, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil || header.Get("Content-Encoding") != "gzip" {
		return body
	}
	plain, _ := io.ReadAll(io.LimitReader(unzipped, maxBody))
	return plain
}

// A tap keeps the beginning of what is read through it.
type tap struct {
	io.ReadCloser
	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *tap) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	room := maxBody - len(t.data)
	t.data, t.cut = append(t.data, p[:min(n, room)]...), t.cut || n > room
	return n, err
}

func (t *tap) kept() (data []byte, cut bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.data), t.cut
}
