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

// Options connect a proxy to its browser. All the functions but Tunnel are required.
type Options struct {
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Inspects reports whether a host is a development host.
	Inspects func(host string) bool
	// Trust makes the web view accept a certificate for a host.
	Trust func(host string, pem []byte)
	// Admit is told of each request, with the number in its user agent's tag, and may change its headers.
	Admit func(tag int, r *http.Request) Admission
	// Tunnel may refuse a connection whose traffic would pass unread.
	Tunnel func() error
	// Unreachable is told why a secure connection to another host could not be made.
	Unreachable func(host string, err error)
	// Jar is nil unless the engine drops Secure cookies over http://localhost.
	Jar *Jar
}

// An Admission says what becomes of a request. Its Recorder and Mock are used only for development hosts.
type Admission struct {
	Recorder Recorder
	Mock     *Mock
	// Refusal fails the request.
	Refusal error
}

// A Recorder hears of one exchange. A header is only lent to it, for the length of the call.
type Recorder interface {
	Began(method, url string, header http.Header)
	Answered(status int, protocol string, header http.Header, request Body)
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
	// connections feeds the server with the browser's connections, and with the tunnels to development hosts.
	connections     *connListener
	inspected, rest *http.Transport
	streams         streams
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
		return nil, fmt.Errorf("cannot start the browser's proxy: %w", err)
	}
	p := &Proxy{options: options, listener: listener, streams: streams{open: map[string]int{}}}
	p.closed, p.close = context.WithCancel(context.Background())
	p.connections = &connListener{conns: make(chan net.Conn), closed: p.closed.Done(), address: listener.Addr()}
	p.inspected = p.newInspectedTransport()
	p.rest = &http.Transport{DialContext: options.Dial, DisableCompression: true, IdleConnTimeout: 30 * time.Second, Proxy: http.ProxyFromEnvironment}
	p.server = &http.Server{
		Handler: p, ErrorLog: silent, ReadHeaderTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return p.closed },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			if secure, ok := conn.(*tls.Conn); ok {
				conn = secure.NetConn()
			}
			if tunnel, ok := conn.(tunnelConn); ok {
				return context.WithValue(ctx, tunnelKey{}, tunnel.target)
			}
			return ctx
		},
	}
	go p.listen()
	go func() { _ = p.server.Serve(p.connections) }()
	return p, nil
}

// URL is the address to give the web view.
func (p *Proxy) URL() string { return "http://" + p.listener.Addr().String() }

// Close ends the proxy and all its connections.
func (p *Proxy) Close() {
	p.close()
	_ = p.listener.Close()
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
	if p.serveMoved(w, r) {
		return
	}
	if done := p.streams.admit(w, r); done != nil {
		defer done()
		p.forward(w, r, func(http.Header) {})
	}
}

// forward has the server or a mock answer. amend may change a development host's headers once they are recorded.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, amend func(http.Header)) {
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
	admission := p.options.Admit(tag, r)
	x, upload := &exchange{}, r.Body
	var transport http.RoundTripper = p.rest
	if inspected {
		if transport = p.inspected; admission.Mock != nil {
			transport = mockTransport{admission.Mock, transport}
		}
		x.begin(admission.Recorder, r, p.options.Jar)
		// The reverse proxy leaves by a panic when a body breaks off.
		defer func() { x.end(r.Context()) }()
	}
	fail := func(_ http.ResponseWriter, _ *http.Request, err error) {
		x.err = err
		// The page must see a failed connection, not an answer of ours.
		panic(http.ErrAbortHandler)
	}
	if admission.Refusal != nil {
		fail(w, r, admission.Refusal)
	}
	w.Header()["Content-Type"], w.Header()["Date"] = nil, nil // net/http would supply them
	// A server may answer before an upload has ended. The browser reads that answer only once it has sent it all.
	_ = http.NewResponseController(w).EnableFullDuplex()
	r.Body = io.NopCloser(r.Body)
	reverse := httputil.ReverseProxy{Transport: transport, ErrorLog: silent, ErrorHandler: fail, BufferPool: buffers{}, Rewrite: keepRequest}
	if inspected {
		reverse.Rewrite = keepRequestAndPath
		reverse.ModifyResponse = func(response *http.Response) error {
			if r.URL.Scheme == "https" && !admission.Mock.Replaces() && response.StatusCode != http.StatusSwitchingProtocols {
				p.streams.http2.Store(r.URL.Host, response.ProtoMajor == 2)
			}
			defer amend(response.Header)
			return x.answer(response)
		}
	}
	reverse.ServeHTTP(w, r)
	x.complete = true
	_, _ = io.Copy(io.Discard, upload)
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
