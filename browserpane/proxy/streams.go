package proxy

import (
	"crypto/rand"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// libsoup 3.2 speaks no HTTP/2 through any proxy, so six event streams would take all its connections to a server
// that has no such limit. A stream that would take the last one is redirected to another port of the same host, which
// has connections of its own. Nothing listens there: the proxy answers, with the request that the page first made.
const (
	streamsPerOrigin = 5
	movedStreamPath  = "/.porthole/stream/"
	firstStreamPort  = 20000
	streamPorts      = 10000
)

type streams struct {
	// http2 holds the hosts and ports whose last answer came over HTTP/2.
	http2 sync.Map
	// moved holds, by path, the requests that have been redirected.
	moved sync.Map

	mu    sync.Mutex
	open  map[string]int
	count int
}

// admit counts an event stream until done is called, or else redirects it and returns nil.
func (s *streams) admit(w http.ResponseWriter, r *http.Request) (done func()) {
	if r.ProtoMajor != 1 || r.URL.Scheme != "https" || r.Method != http.MethodGet || r.Header.Get("Accept") != "text/event-stream" {
		return func() {}
	}
	host := r.URL.Host
	s.mu.Lock()
	defer s.mu.Unlock()
	if http2, _ := s.http2.Load(host); http2 != true || s.open[host] < streamsPerOrigin {
		s.open[host]++
		return func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.open[host]--
		}
	}
	s.count++
	path := movedStreamPath + rand.Text()
	s.moved.Store(path, r.Clone(r.Context()))
	time.AfterFunc(time.Minute, func() { s.moved.Delete(path) })
	allowOrigin(w.Header(), r)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", "https://"+net.JoinHostPort(r.URL.Hostname(), strconv.Itoa(firstStreamPort+s.count%streamPorts))+path)
	w.WriteHeader(http.StatusTemporaryRedirect)
	return nil
}

// serveMoved reports whether the request was for a stream that has been redirected.
func (p *Proxy) serveMoved(w http.ResponseWriter, r *http.Request) bool {
	if !strings.HasPrefix(r.URL.Path, movedStreamPath) {
		return false
	}
	stored, _ := p.streams.moved.Load(r.URL.Path)
	first, known := stored.(*http.Request)
	switch {
	case !known:
		http.NotFound(w, r)
	case IsPreflight(r):
		allowOrigin(w.Header(), r)
		w.Header()["Access-Control-Allow-Headers"] = r.Header["Access-Control-Request-Headers"]
	default:
		p.streams.moved.Delete(r.URL.Path)
		p.forward(w, first.WithContext(r.Context()), func(answer http.Header) {
			// The page may read here what it could have read there.
			allowed, origin := answer.Get("Access-Control-Allow-Origin"), first.Header.Get("Origin")
			if origin == "" || allowed == "*" || allowed == origin {
				allowOrigin(answer, r)
			}
		})
	}
	return true
}

func allowOrigin(answer http.Header, r *http.Request) {
	if origin := r.Header["Origin"]; origin != nil {
		answer["Access-Control-Allow-Origin"], answer["Access-Control-Allow-Credentials"] = origin, []string{"true"}
	}
}
