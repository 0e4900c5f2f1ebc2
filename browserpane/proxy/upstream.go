package proxy

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"
	"time"

	"porthole/internal/local"
)

const handshakeTimeout = 15 * time.Second

// Development hosts sign their own certificates.
func devTLS() *tls.Config { return &tls.Config{InsecureSkipVerify: true} }

func (p *Proxy) newInspectedTransport() *http.Transport {
	return &http.Transport{
		DisableCompression: true, MaxIdleConnsPerHost: 16, TLSHandshakeTimeout: handshakeTimeout, TLSClientConfig: devTLS(), ForceAttemptHTTP2: true,
		// Below Node's five seconds, so that a POST is not sent down a connection that the server is closing.
		IdleConnTimeout: time.Second,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := p.options.Dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			closed := make(chan struct{})
			return &answerFirstConn{conn, closed, sync.OnceFunc(func() { close(closed) })}, nil
		},
	}
}

// An answerFirstConn holds back the error of a write until the server's answer has been read. A server that refuses
// an upload answers and hangs up, and the transport would report whichever of the two it noticed first.
type answerFirstConn struct {
	net.Conn
	closed     <-chan struct{}
	markClosed func()
}

func (c *answerFirstConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	ackAtOnce(c.Conn)
	if err != nil {
		select {
		case <-c.closed:
		case <-time.After(time.Second): // nothing is reading
		}
	}
	return n, err
}

func (c *answerFirstConn) Close() error {
	c.markClosed()
	return c.Conn.Close()
}

// speaksHTTP2 asks a server, so that the page gets the limit of six connections exactly where a browser would.
func (p *Proxy) speaksHTTP2(ctx context.Context, host, address string) bool {
	conn, err := p.options.Dial(ctx, "tcp", address)
	if err != nil {
		return false
	}
	config := devTLS()
	config.ServerName, config.NextProtos = host, []string{"h2", "http/1.1"}
	secure := tls.Client(conn, config)
	defer secure.Close()
	return secure.HandshakeContext(ctx) == nil && secure.ConnectionState().NegotiatedProtocol == "h2"
}

// keepRequestAndPath also keeps the path's own encoding. An outer proxy cannot be asked for such a path.
func keepRequestAndPath(request *httputil.ProxyRequest) {
	keepRequest(request)
	if path, _, _ := strings.Cut(writtenTarget(request.In), "?"); !strings.HasPrefix(path, "//") { // that would read as a host
		request.Out.URL.Opaque = path
	}
}

// keepRequest undoes what a reverse proxy changes in a request.
func keepRequest(request *httputil.ProxyRequest) {
	if target, err := local.ParseURL(Address(request.In)); err == nil {
		request.Out.URL = target
	}
	_, request.Out.URL.RawQuery, _ = strings.Cut(writtenTarget(request.In), "?")
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values := request.In.Header[name]; values != nil {
			request.Out.Header[name] = values
		}
	}
}
