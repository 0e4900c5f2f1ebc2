// Package proxy stands between a web view and the network. WebKit offers neither bodies nor WebSocket frames, and a
// script in the page could forge them, so the traffic of development hosts is read here. It also accepts those hosts'
// own certificates, and lets their Secure cookies work over http. Other hosts' traffic passes unread.
package proxy

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Options connect a proxy to its browser. All the functions are required.
type Options struct {
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Inspects reports whether a host is a development host.
	Inspects func(host string) bool
	// Trust makes the web view accept a certificate for a host.
	Trust func(host string, pem []byte)
	// Admit is told of each request, with the number in its user agent's tag. An error fails the request.
	// The recorder, which may be nil, is used only for development hosts.
	Admit func(tag int, r *http.Request) (Recorder, error)
	// Unreachable is told why a secure connection to another host could not be made.
	Unreachable func(host string, err error)
	// MendCookies stores Secure cookies as plain ones over http://localhost, for an engine that would drop them.
	MendCookies bool
}

// A Recorder hears of one exchange. A header is only lent to it, for the length of the call.
type Recorder interface {
	Began(method, url string, header http.Header)
	Answered(status int, header http.Header, request Body)
	Frame(Frame)
	// Ended has context.Canceled as its error if the page gave the request up.
	Ended(request, response Body, err error)
}

// UserAgentTag marks a view's requests. Development servers never see it.
func UserAgentTag(tag int) string { return "Porthole/" + strconv.Itoa(tag) }

var userAgentTag = regexp.MustCompile(` Porthole/(\d+).*$`)

// A Proxy listens on loopback.
type Proxy struct {
	options  Options
	listener net.Listener
	server   *http.Server
	// tunnels feeds the server with the connections that CONNECT has opened to development hosts.
	tunnels         *tunnelListener
	inspected, rest *http.Transport
	certificates    sync.Map
	closed          context.Context
	close           context.CancelFunc
}

var silent = log.New(io.Discard, "", 0)

// Start starts a proxy.
func Start(options Options) (*Proxy, error) {
	if options.Dial == nil || options.Inspects == nil || options.Trust == nil || options.Admit == nil || options.Unreachable == nil {
		return nil, errors.New("proxy: an option is missing")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the browser's proxy: %w", err)
	}
	p := &Proxy{options: options, listener: listener}
	p.closed, p.close = context.WithCancel(context.Background())
	p.tunnels = &tunnelListener{conns: make(chan net.Conn), closed: p.closed.Done(), address: listener.Addr()}
	p.inspected = &http.Transport{
		DialContext: options.Dial, DisableCompression: true, MaxIdleConnsPerHost: 16, TLSHandshakeTimeout: 15 * time.Second,
		// Below Node's five seconds, so that a POST is not sent down a connection that the server is closing.
		IdleConnTimeout: time.Second,
		// Development hosts sign their own certificates.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}
	p.rest = &http.Transport{DialContext: options.Dial, DisableCompression: true, IdleConnTimeout: 30 * time.Second, Proxy: http.ProxyFromEnvironment}
	p.server = &http.Server{
		Handler: p, ErrorLog: silent, ReadHeaderTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return p.closed },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			if tunnel, ok := conn.(tunnelConn); ok {
				return context.WithValue(ctx, tunnelKey{}, tunnel.target)
			}
			return ctx
		},
	}
	go func() { _ = p.server.Serve(listener) }()
	go func() { _ = p.server.Serve(p.tunnels) }()
	return p, nil
}

// URL is the address to give the web view.
func (p *Proxy) URL() string { return "http://" + p.listener.Addr().String() }

// Close ends the proxy and all its connections.
func (p *Proxy) Close() {
	p.close()
	_ = p.server.Close()
	p.inspected.CloseIdleConnections()
	p.rest.CloseIdleConnections()
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		p.connect(w, r)
		return
	}
	if target, ok := r.Context().Value(tunnelKey{}).(url.URL); ok {
		r.URL.Scheme, r.URL.Host = target.Scheme, r.Host
		if r.URL.Hostname() != target.Hostname() {
			http.Error(w, "the tunnel leads to another host", http.StatusMisdirectedRequest)
			return
		}
	}
	if r.URL.Host == "" {
		http.Error(w, "this is Porthole's proxy, not a site", http.StatusBadRequest)
		return
	}
	r.URL.Scheme = strings.Replace(r.URL.Scheme, "ws", "http", 1)
	p.forward(w, r)
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == BlankPath {
		serveBlank(w)
		return
	}
	tag := 0
	inspected := p.options.Inspects(r.URL.Hostname())
	if match := userAgentTag.FindStringSubmatch(r.UserAgent()); match != nil {
		tag, _ = strconv.Atoi(match[1])
		r.Header.Set("User-Agent", strings.TrimSuffix(r.UserAgent(), match[0]))
	}
	recorder, refusal := p.options.Admit(tag, r)
	x := &exchange{}
	transport := p.rest
	if inspected {
		transport = p.inspected
		x.begin(recorder, r, p.options.MendCookies)
		// The reverse proxy leaves by a panic when a body breaks off.
		defer func() { x.end(r.Context()) }()
	}
	fail := func(_ http.ResponseWriter, _ *http.Request, err error) {
		x.err = err
		// The page must see a failed connection, not an answer of ours.
		panic(http.ErrAbortHandler)
	}
	if refusal != nil {
		fail(w, r, refusal)
	}
	w.Header()["Content-Type"] = nil
	reverse := httputil.ReverseProxy{
		Transport: transport, ErrorLog: silent, ErrorHandler: fail, BufferPool: buffers{},
		Rewrite: func(request *httputil.ProxyRequest) { request.Out.URL.RawQuery = request.In.URL.RawQuery },
	}
	if inspected {
		reverse.ModifyResponse = x.answer
	}
	reverse.ServeHTTP(w, r)
	x.complete = true
}

var bufferPool = sync.Pool{New: func() any { return new([32 << 10]byte) }}

type buffers struct{}

func (buffers) Get() []byte  { return bufferPool.Get().(*[32 << 10]byte)[:] }
func (buffers) Put(b []byte) { bufferPool.Put((*[32 << 10]byte)(b)) }

// Explain says in plain words why a request failed.
func Explain(err error) string {
	var dns *net.DNSError
	var notTLS tls.RecordHeaderError
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused"
	case errors.As(err, &dns):
		return "the name " + dns.Name + " was not found"
	case errors.As(err, &notTLS):
		return "TLS error: the server does not speak https on this port"
	case strings.Contains(err.Error(), "tls: "):
		return "TLS error: " + err.Error()
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return "the server closed the connection"
	}
	return err.Error()
}
