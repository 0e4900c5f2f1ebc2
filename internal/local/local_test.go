package local

import (
	"context"
	"errors"
	"net"
	"slices"
	"testing"
)

// fakeNetwork resolves from a table and records each address dialled. It opens no socket.
func fakeNetwork(names map[string][]string) (*Hosts, *[]string) {
	var dialled []string
	return NewHosts(func(_ context.Context, _, address string) (net.Conn, error) {
		dialled = append(dialled, address)
		return nil, errors.New("refused")
	}, func(_ context.Context, host string) ([]string, error) { return names[host], nil }), &dialled
}

func TestWhatIsLocal(t *testing.T) {
	hosts, _ := fakeNetwork(map[string][]string{
		"shop.test": {"127.0.0.1"}, "mixed.test": {"127.0.0.1", "192.0.2.1"}, "printer.local": {"192.0.2.1"}, "loop.example": {"127.0.0.1"},
	})
	hosts.SetAdded([]string{" Login.Example ", "devbox"})
	for host, want := range map[string][2]bool{ // allowed, a development host
		"localhost": {true, true}, "App.Localhost.": {true, true}, "127.0.0.2": {true, true}, "::1": {true, true},
		"shop.test": {true, true}, "devbox": {true, true}, "login.example": {true, false},
		"mixed.test": {}, "printer.local": {}, "unknown.test": {}, "loop.example": {}, "localhost.example": {},
		"notlocalhost": {}, "0.0.0.0": {}, "::ffff:127.0.0.1": {}, "::1%lo": {}, "": {},
	} {
		if got := [2]bool{hosts.Allows(host, true), hosts.IsDev(host, true)}; got != want {
			t.Errorf("%q: got %v, want %v", host, got, want)
		}
	}
}

func TestConnectsToTheAddressThatWasChecked(t *testing.T) {
	names := map[string][]string{"shop.test": {"127.0.0.1"}}
	hosts, dialled := fakeNetwork(names)
	if hosts.Allows("shop.test", false) || !hosts.Allows("shop.test", true) {
		t.Fatal("the name must be local once it is looked up, and not before")
	}
	names["shop.test"] = []string{"192.0.2.1"}
	_, _ = hosts.DialAny(t.Context(), "tcp", "shop.test:80")
	clear(hosts.resolved)
	_, _ = hosts.dialAllowed(t.Context(), "tcp", "shop.test:80")
	if !slices.Equal(*dialled, []string{"127.0.0.1:80"}) {
		t.Errorf("dialled %v", *dialled)
	}
}
