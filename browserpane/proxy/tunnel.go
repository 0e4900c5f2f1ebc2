package proxy

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"porthole/browserpane/engine"
)

const tlsHandshake = 0x16

type tunnelKey struct{}

type tunnelConn struct {
	net.Conn
	target url.URL
}

// bufferedConn reads what was read ahead of it first.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func buffered(conn net.Conn) bufferedConn { return bufferedConn{conn, bufio.NewReader(conn)} }

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

func (c bufferedConn) beginsWith(first byte) bool {
	ahead, err := c.reader.Peek(1)
	return err == nil && ahead[0] == first
}

type connListener struct {
	conns   chan net.Conn
	closed  <-chan struct{}
	address net.Addr
}

func (l *connListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *connListener) Close() error   { return nil }
func (l *connListener) Addr() net.Addr { return l.address }

func (l *connListener) add(conn net.Conn) {
	select {
	case l.conns <- conn:
	case <-l.closed:
		_ = conn.Close()
	}
}

func (p *Proxy) listen() {
	for {
		conn, err := p.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(50 * time.Millisecond) // out of file descriptors, for now
			continue
		}
		go p.greet(buffered(conn))
	}
}

func (p *Proxy) greet(client bufferedConn) {
	defer context.AfterFunc(p.closed, func() { _ = client.Close() })()
	if !client.beginsWith(socksVersion) {
		p.connections.add(lenient(client))
	} else if address, err := socksTarget(client); err == nil {
		p.tunnel(client, address, socksReply)
	} else {
		_ = client.Close()
	}
}

func (p *Proxy) connect(w http.ResponseWriter, r *http.Request) {
	conn, read, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer context.AfterFunc(p.closed, func() { _ = conn.Close() })()
	ahead := io.LimitReader(read, int64(read.Reader.Buffered()))
	p.tunnel(bufferedConn{conn, bufio.NewReader(io.MultiReader(ahead, conn))}, r.URL.Host, func(refusal error) []byte {
		if refusal != nil {
			return []byte("HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
		}
		return []byte("HTTP/1.1 200 Connection established\r\n\r\n")
	})
}

// tunnel connects a client to an address: through the proxy's own server for a development host, and else directly.
func (p *Proxy) tunnel(client bufferedConn, address string, reply func(refusal error) []byte) {
	host := (&url.URL{Host: address}).Hostname()
	if !p.options.Inspects(host) {
		p.passThrough(client, host, address, reply)
		return
	}
	certificate, err := p.certificateFor(host)
	_, _ = client.Write(reply(err))
	switch {
	case err != nil:
		_ = client.Close()
	case client.beginsWith(tlsHandshake):
		p.serveTLS(client, url.URL{Scheme: "https", Host: address}, certificate)
	default:
		p.connections.add(tunnelConn{lenient(client), url.URL{Scheme: "http", Host: address}})
	}
}

func (p *Proxy) serveTLS(client net.Conn, target url.URL, certificate tls.Certificate) {
	ctx, cancel := context.WithTimeout(p.closed, 2*handshakeTimeout)
	defer cancel()
	secure := tls.Server(tunnelConn{client, target}, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		config := &tls.Config{Certificates: []tls.Certificate{certificate}}
		asking, cancel := context.WithTimeout(ctx, handshakeTimeout)
		defer cancel()
		if slices.Contains(hello.SupportedProtos, "h2") && p.speaksHTTP2(asking, target.Hostname(), target.Host) {
			config.NextProtos = []string{"h2"}
		}
		return config, nil
	}})
	switch err := secure.HandshakeContext(ctx); {
	case err != nil:
		_ = client.Close()
	case secure.ConnectionState().NegotiatedProtocol == "h2":
		p.connections.add(secure)
	default:
		p.connections.add(tunnelConn{lenient(secure), target})
	}
}

func (p *Proxy) passThrough(client net.Conn, host, address string, reply func(error) []byte) {
	defer client.Close()
	if p.options.Tunnel != nil {
		if err := p.options.Tunnel(); err != nil {
			_, _ = client.Write(reply(err))
			return
		}
	}
	server, err := p.dialOutside(p.closed, address)
	if err != nil {
		p.options.Unreachable(host, err)
		_, _ = client.Write(reply(err))
		return
	}
	defer server.Close()
	_, _ = client.Write(reply(nil))
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// dialOutside goes through the proxy that the environment names, if any.
func (p *Proxy) dialOutside(ctx context.Context, address string) (net.Conn, error) {
	outer, err := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: address}})
	if err != nil || outer == nil {
		return p.options.Dial(ctx, "tcp", address)
	}
	conn, err := p.options.Dial(ctx, "tcp", outer.Host)
	if err != nil {
		return nil, err
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if password, ok := outer.User.Password(); ok {
		request.SetBasicAuth(outer.User.Username(), password)
		request.Header = http.Header{"Proxy-Authorization": request.Header["Authorization"]}
	}
	reader := bufio.NewReader(conn)
	if err = request.Write(conn); err == nil {
		var response *http.Response
		if response, err = http.ReadResponse(reader, request); err == nil && response.StatusCode != http.StatusOK {
			err = fmt.Errorf("the proxy %s answered %s", outer.Host, response.Status)
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return bufferedConn{conn, reader}, nil
}

// certificateFor makes the certificate that the web view sees in place of a host's own.
func (p *Proxy) certificateFor(host string) (tls.Certificate, error) {
	once, _ := p.certificates.LoadOrStore(host, sync.OnceValues(func() (tls.Certificate, error) {
		key := engine.CertificateKey()
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: host}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		}
		der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		if err != nil {
			return tls.Certificate{}, err
		}
		p.options.Trust(host, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
		return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
	}))
	return once.(func() (tls.Certificate, error))()
}
