package transport

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Thread is what a token gives access to, until it is closed.
type Thread interface {
	MCPServer() *mcp.Server
	Closed() bool
}

// Server offers threads over HTTP on loopback, each behind a token of its own.
type Server struct {
	http *http.Server
	port string

	mu sync.Mutex
	// Keyed by the token's hash, so that the time a look-up takes says nothing about a token.
	mounts map[[sha256.Size]byte]*mount
}

type mount struct {
	thread  Thread
	token   string
	handler http.Handler
}

// Endpoint is what an agent needs to reach its thread. The token goes in `Authorization: Bearer`.
type Endpoint struct {
	URL   string
	Token string
}

// Listen starts a server on a free loopback port.
func Listen() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot start the gateway: %w", err)
	}
	s := &Server{port: fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), mounts: map[[sha256.Size]byte]*mount{}}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("the gateway stopped", "error", err)
		}
	}()
	return s, nil
}

// Mount offers a thread until it is closed. Mounting it again gives the same endpoint.
func (s *Server) Mount(thread Thread) Endpoint {
	s.mu.Lock()
	defer s.mu.Unlock()
	endpoint := Endpoint{URL: "http://127.0.0.1:" + s.port + "/mcp"}
	for key, m := range s.mounts {
		if m.thread.Closed() {
			delete(s.mounts, key)
		} else if m.thread == thread {
			endpoint.Token = m.token
			return endpoint
		}
	}
	endpoint.Token = rand.Text()
	// Each thread has its own handler, so that a session id from one thread means nothing to another.
	handler := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return thread.MCPServer() },
		&mcp.StreamableHTTPOptions{MaxRequestBodyBytes: MaxMessageBytes},
	)
	s.mounts[sha256.Sum256([]byte(endpoint.Token))] = &mount{thread, endpoint.Token, handler}
	return endpoint
}

// Close stops listening and drops every connection.
func (s *Server) Close() error { return s.http.Close() }

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.Host != "127.0.0.1:"+s.port && r.Host != "localhost:"+s.port {
		http.Error(w, "the gateway answers only to its loopback address", http.StatusForbidden)
		return
	}
	// Browsers send Origin with every POST and Sec-Fetch-Site with every request. Agents send neither.
	if r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil {
		http.Error(w, "web pages may not call the gateway", http.StatusForbidden)
		return
	}
	m := s.authorize(r)
	if m == nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
		return
	}
	if r.URL.Path != "/mcp" {
		http.NotFound(w, r)
		return
	}
	m.handler.ServeHTTP(w, r)
}

func (s *Server) authorize(r *http.Request) *mount {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	s.mu.Lock()
	m := s.mounts[sha256.Sum256([]byte(token))]
	s.mu.Unlock()
	if m == nil || !strings.EqualFold(scheme, "Bearer") || m.thread.Closed() {
		return nil
	}
	return m
}

// Transport is how a client in Go reaches the endpoint.
func (e Endpoint) Transport() mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: e.URL, HTTPClient: &http.Client{Transport: bearer(e.Token)}}
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}
