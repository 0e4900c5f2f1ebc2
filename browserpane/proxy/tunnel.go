package proxy

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	established  = "HTTP/1.1 200 Connection established\r\n\r\n"
	tlsHandshake = 0x16
)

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

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

type tunnelListener struct {
	conns   chan net.Conn
	closed  <-chan struct{}
	address net.Addr
}

func (l *tunnelListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *tunnelListener) Close() error   { return nil }
func (l *tunnelListener) Addr() net.Addr { return l.address }

func (p *Proxy) connect(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if !p.options.Inspects(host) {
		p.passThrough(w, r)
		return
	}
	certificate, err := p.certificateFor(host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	client, ok := accept(w)
	if !ok {
		return
	}
	tunnel := tunnelConn{client, url.URL{Scheme: "http", Host: r.URL.Host}}
	if first, err := client.reader.Peek(1); err == nil && first[0] == tlsHandshake {
		tunnel.Conn = tls.Server(client, &tls.Config{Certificates: []tls.Certificate{certificate}})
		tunnel.target.Scheme = "https"
	}
	select {
	case p.tunnels.conns <- tunnel:
	case <-p.closed.Done():
		_ = client.Close()
	}
}

func accept(w http.ResponseWriter) (bufferedConn, bool) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return bufferedConn{}, false
	}
	ahead := io.LimitReader(buffered, int64(buffered.Reader.Buffered()))
	_, _ = io.WriteString(conn, established)
	return bufferedConn{conn, bufio.NewReader(io.MultiReader(ahead, conn))}, true
}

func (p *Proxy) passThrough(w http.ResponseWriter, r *http.Request) {
	server, err := p.dialOutside(r.Context(), r.URL.Host)
	if err != nil {
		p.options.Unreachable(r.URL.Hostname(), err)
		http.Error(w, Explain(err), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, ok := accept(w)
	if !ok {
		return
	}
	defer client.Close()
	defer context.AfterFunc(p.closed, func() { _ = server.Close() })()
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

// certificateFor makes the certificate that the web view sees in place of a host's own. Its key never leaves memory.
func (p *Proxy) certificateFor(host string) (tls.Certificate, error) {
	once, _ := p.certificates.LoadOrStore(host, sync.OnceValues(func() (tls.Certificate, error) {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			return tls.Certificate{}, err
		}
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
