package devserver

import (
	"net"
	"slices"
	"testing"

	"porthole/app/project/projecttest"
)

func TestBothWaysOfListingSocketsFindAListenerAndNoConnection(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	projecttest.Must(t, err)
	defer server.Close()
	client, err := net.Dial("tcp", server.Addr().String())
	projecttest.Must(t, err)
	defer client.Close()
	ours := func(all []listener) []listener {
		return slices.DeleteFunc(all, func(l listener) bool {
			return l.address.String() != server.Addr().String() && l.address.String() != client.LocalAddr().String()
		})
	}

	read := ours(readSocketTables())
	if len(read) != 1 || read[0].address.String() != server.Addr().String() {
		t.Fatalf("/proc lists %v, want only %s", read, server.Addr())
	}
	asked, err := askKernel()
	projecttest.Must(t, err)
	if asked = ours(asked); !slices.Equal(asked, read) {
		t.Errorf("the kernel lists %v, and /proc %v", asked, read)
	}
}
