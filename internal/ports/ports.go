// Package ports tells which TCP ports of this machine are listened on, and by whom.
package ports

import (
	"fmt"
	"net/netip"
	"slices"
)

// A Listener is a listening TCP socket. Its process is unknown when it is another user's.
type Listener struct {
	Address netip.AddrPort
	ID      string // changes when the port is opened anew
	PID     int
	Program string
	Folder  string // the process's working directory
}

// Port is that of its address.
func (l Listener) Port() int { return int(l.Address.Port()) }

func (l Listener) beyondLoopback() bool {
	return !l.Address.Addr().IsLoopback() && !l.Address.Addr().IsUnspecified()
}

// Listening returns the sockets that this machine's own names reach, by port, with IPv4 before IPv6.
func Listening() ([]Listener, error) {
	all, err := listening()
	if err != nil {
		return nil, fmt.Errorf("cannot list the ports in use: %w", err)
	}
	slices.SortStableFunc(all, func(a, b Listener) int { return a.Port() - b.Port() })
	return all, nil
}
