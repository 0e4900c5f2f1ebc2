// Package projecttest makes project folders for tests.
package projecttest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"porthole/internal/ports"
)

// Files maps paths from a project's folder to their content.
type Files map[string]string

// New returns a temporary folder that holds the files.
func New(t testing.TB, files Files) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, files)
	return dir
}

// Write adds the files to dir, or replaces them.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// FreePort returns a loopback port on which nothing listens, and which no other test gets until this one has ended.
func FreePort(t testing.TB) int {
	t.Helper()
	// These lie below the ports that the kernel hands out and those that Porthole gives to worktrees.
	const first, span = 11000, 9000
	for range 100 {
		port := first + rand.IntN(span)
		address := fmt.Sprint("127.0.0.1:", port)
		// Holding the UDP port of the same number tells other tests, in any process, that it is taken.
		reservation, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { reservation.Close() })
		if listening, err := ports.Listening(); err != nil {
			t.Fatal(err)
		} else if !slices.ContainsFunc(listening, func(l ports.Listener) bool { return l.Port() == port }) {
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

// Await waits until what is so, and ends the test if that takes minutes.
func Await(t testing.TB, what string, so func() bool) {
	t.Helper()
	// It asks less often as time passes, since asking takes the processor from the work that it waits for.
	for began := time.Now(); !so(); <-time.After(min(10*time.Millisecond+time.Since(began)/10, 250*time.Millisecond)) {
		if time.Since(began) > 2*time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
