package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
)

// A reportingSite serves pages whose scripts tell the test what they see, by calling report(text).
type reportingSite struct {
	*httptest.Server
	t       *testing.T
	mux     *http.ServeMux
	mu      sync.Mutex
	reports []string
}

func newReportingSite(t *testing.T, pages map[string]string) *reportingSite {
	s := &reportingSite{t: t, mux: http.NewServeMux()}
	for path, html := range pages {
		s.mux.Handle(path, browsertest.HTML(`<script>const report = (text) => navigator.sendBeacon("/report?" + encodeURIComponent(text))</script>`+html))
	}
	s.mux.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		for text := range r.URL.Query() {
			s.reports = append(s.reports, text)
		}
	})
	// The port stays the test's while the site is stopped.
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", pt.FreePort(t)))
	pt.Must(t, err)
	s.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: s.mux}}
	s.Start()
	t.Cleanup(func() { s.Close() })
	return s
}

// await waits for a report, and forgets it and those before it.
func (s *reportingSite) await(text string) {
	s.t.Helper()
	pt.Await(s.t, "the page's report of "+text, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		for i, report := range s.reports {
			if report == text {
				s.reports = s.reports[i+1:]
				return true
			}
		}
		return false
	})
}
