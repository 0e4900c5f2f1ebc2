//go:build !likemac

package ports

import (
	"net"
	"slices"
	"testing"
)

func TestBothWaysOfListingSocketsFindAListenerAndNoConnection(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer server.Close()
	client, err := net.Dial("tcp", server.Addr().String())
	must(t, err)
	defer client.Close()
	ours := func(all []Listener) []Listener {
		return slices.DeleteFunc(all, func(l Listener) bool {
			return l.Address.String() != server.Addr().String() && l.Address.String() != client.LocalAddr().String()
		})
	}

	read, err := readSocketTables()
	must(t, err)
	if read = ours(read); len(read) != 1 || read[0].Address.String() != server.Addr().String() {
		t.Fatalf("/proc lists %v, want only %s", read, server.Addr())
	}
	asked, err := askKernel()
	must(t, err)
	if asked = ours(asked); !slices.Equal(asked, read) {
		t.Errorf("the kernel lists %v, and /proc %v", asked, read)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
