// Package browsertest runs tests in a real browser, on pages served from loopback.
package browsertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/chromium"
	"porthole/browserpane/engine"
	"porthole/browserpane/webkit"
	"porthole/internal/leaktest"
)

// RemoteHost is a name that is not local. Browsers made here connect to loopback for it.
const RemoteHost = "remote.example"

// EngineVariable names the engine that the tests run in: chromium, or by default webkit.
const EngineVariable = "PORTHOLE_TEST_ENGINE"

// OnChromium reports whether the tests run in Chromium.
func OnChromium() bool { return os.Getenv(EngineVariable) == "chromium" }

type running interface {
	engine.Engine
	Close()
}

var (
	started atomic.Bool
	start   = sync.OnceValues(func() (e running, err error) {
		defer func() { started.Store(err == nil) }()
		if !OnChromium() {
			return webkit.StartWindowless()
		}
		path, err := chromium.Find("")
		if err != nil {
			return nil, err
		}
		return chromium.Start(path)
	})
)

func stop() {
	if started.Swap(false) {
		e, _ := start()
		e.Close()
	}
}

// Main runs a package's tests away from the desktop's keyring, checks that they left nothing running, and ends the
// engine if they started it. Call it from TestMain. The cleanups end what the tests shared.
func Main(m *testing.M, cleanups ...func()) {
	os.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	code := leaktest.Run(func() int {
		if OnChromium() {
			defer stop()
		}
		for _, cleanup := range cleanups {
			defer cleanup()
		}
		return m.Run()
	}, leaktest.Kept{
		Functions: []string{
			"porthole/browserpane/webkit._Cfunc_gtk_main", "porthole/browserpane/webkit.catchFailures.func2",
			"os/exec.(*Cmd).Wait", "os/exec.(*Cmd).writerDescriptor.func1", // these two watch the display
		},
		Programs: []string{"Xvfb"},
	})
	stop()
	os.Exit(code)
}

// Engine returns the process's engine. The test fails if it cannot start.
func Engine(t testing.TB) engine.Engine {
	t.Helper()
	e, err := start()
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// Options reach nothing but loopback. *.example and *.test names lead there; of those, app.test counts as this
// machine and the others do not.
func Options(t testing.TB) browserpane.Options {
	return browserpane.Options{
		DownloadDir: t.TempDir(),
		LookupHost: func(_ context.Context, host string) ([]string, error) {
			if host == "app.test" {
				return []string{"127.0.0.1"}, nil
			}
			return nil, errors.New("not this machine")
		},
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			host, port, _ := net.SplitHostPort(address)
			if strings.HasSuffix(host, ".example") || strings.HasSuffix(host, ".test") {
				host = "127.0.0.1"
			}
			if ip := net.ParseIP(host); ip == nil || !ip.IsLoopback() {
				return nil, fmt.Errorf("tests do not connect to %s", address)
			}
			return new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(host, port))
		},
	}
}

// New returns a browser with Options, which closes with the test.
func New(t testing.TB) *browserpane.Browser { return NewWith(t, Options(t)) }

// NewWith returns a browser that closes with the test.
func NewWith(t testing.TB, options browserpane.Options) *browserpane.Browser {
	t.Helper()
	b, err := browserpane.New(Engine(t), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

// Drive returns a new pane of a browser, and a lease on it that ends with the test.
func Drive(t testing.TB, b *browserpane.Browser) (*browserpane.Pane, *browserpane.Page) {
	t.Helper()
	pane, err := b.NewPane(browserpane.PaneOptions{})
	if err != nil {
		t.Fatal(err)
	}
	page, err := pane.Guard().Drive(t.Context(), "test")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(page.Release)
	return pane, page
}

// HTML serves one page.
func HTML(html string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	}
}

// Serve serves one page at every path until the test ends, and returns its origin.
func Serve(t testing.TB, html string) string { return ServeHandler(t, HTML(html)) }

// ServeHandler serves a site until the test ends, and returns its origin.
func ServeHandler(t testing.TB, handler http.Handler) string {
	server := httptest.NewUnstartedServer(handler)
	// A handler that waits for its request to end is released with the test, even if the page asks again.
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Start()
	t.Cleanup(func() { _ = server.Config.Close() })
	return server.URL
}

// Closed returns an origin that refuses connections until the test ends. A server that was merely closed would not do,
// since another test's could be given its port.
func Closed(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	// The near end of a connection holds a port, and does not listen on it.
	connection, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	return "http://" + connection.LocalAddr().String()
}

// Remote gives a loopback server's origin a name that is not local.
func Remote(origin string) string { return strings.Replace(origin, "127.0.0.1", RemoteHost, 1) }

// ProfileDir is like t.TempDir, but does not fail the test over a file that WebKit writes as it ends.
func ProfileDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "porthole-profiles-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
