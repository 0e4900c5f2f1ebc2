// Package local is the one answer to "is this host this machine?". It guarantees:
//
//   - localhost, names under .localhost and loopback addresses are local, and are never looked up.
//   - A name under .test or .local is local only if all its addresses are this machine's.
//   - No other host is allowed unless the user has added it, even one that resolves to this machine.
//   - A connection goes to the addresses that were checked, so a name cannot pass as local and then lead elsewhere.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
)

// Normalize returns host in lower case, without a final dot.
func Normalize(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

// IsLoopback reports whether host is this machine by its name alone.
func IsLoopback(host string) bool {
	host = Normalize(host)
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() && !address.Is4In6() && address.Zone() == ""
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// HasDevSuffix reports whether host is under .test or .local, and so may be this machine.
func HasDevSuffix(host string) bool {
	host = Normalize(host)
	return strings.HasSuffix(host, ".test") || strings.HasSuffix(host, ".local")
}

// IsLocalName reports whether host is, or may be, this machine. It looks nothing up.
func IsLocalName(host string) bool { return IsLoopback(host) || HasDevSuffix(host) }

type (
	// A DialFunc is like [net.Dialer.DialContext].
	DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)
	// A LookupFunc is like [net.Resolver.LookupHost].
	LookupFunc = func(ctx context.Context, host string) ([]string, error)
)

const lookupLifetime = 10 * time.Second

// Hosts knows the names that the user has added, and remembers look-ups. Its methods that take wait answer from
// memory, without blocking, unless wait is set.
type Hosts struct {
	dial   DialFunc
	lookup LookupFunc

	mu       sync.Mutex
	added    []string
	resolved map[string]resolution
}

type resolution struct {
	// addresses is empty unless all of the name's are this machine's.
	addresses []string
	at        time.Time
}

// NewHosts uses the system's dialer or resolver where one is nil.
func NewHosts(dial DialFunc, lookup LookupFunc) *Hosts {
	if dial == nil {
		dial = (&net.Dialer{Timeout: 30 * time.Second}).DialContext
	}
	if lookup == nil {
		lookup = net.DefaultResolver.LookupHost
	}
	return &Hosts{dial: dial, lookup: lookup, resolved: map[string]resolution{}}
}

// SetAdded replaces the names that the user has added to the local ones.
func (h *Hosts) SetAdded(names []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.added = nil
	for _, name := range names {
		h.added = append(h.added, Normalize(strings.Trim(name, " []")))
	}
}

func (h *Hosts) isAdded(host string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.added, host)
}

// Allows reports whether host is this machine, or was added.
func (h *Hosts) Allows(host string, wait bool) bool {
	host = Normalize(host)
	return h.isAdded(host) || len(h.ownAddresses(host, wait)) > 0
}

// IsDev reports whether host is a development host, whose traffic may be read and whose certificate is trusted.
// An added public name, such as a sign-in provider, is allowed but keeps its own TLS.
func (h *Hosts) IsDev(host string, wait bool) bool {
	host = Normalize(host)
	address, err := netip.ParseAddr(host)
	private := HasDevSuffix(host) || err == nil && address.IsPrivate() || err != nil && !strings.Contains(host, ".")
	return private && h.isAdded(host) || len(h.ownAddresses(host, wait)) > 0
}

// ownAddresses lists where a normalized host is found on this machine.
func (h *Hosts) ownAddresses(host string, wait bool) []string {
	if IsLoopback(host) {
		if _, err := netip.ParseAddr(host); err == nil {
			return []string{host}
		}
		return []string{"127.0.0.1", "::1"}
	}
	if !HasDevSuffix(host) {
		return nil
	}
	h.mu.Lock()
	known := h.resolved[host]
	h.mu.Unlock()
	if !wait || time.Since(known.at) < lookupLifetime {
		return known.addresses
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	addresses, err := h.lookup(ctx, host)
	if err != nil || slices.ContainsFunc(addresses, func(address string) bool { return !isOwnAddress(address) }) {
		addresses = nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.resolved) > 1000 {
		clear(h.resolved)
	}
	h.resolved[host] = resolution{addresses, time.Now()}
	return addresses
}

func isOwnAddress(text string) bool {
	address, err := netip.ParseAddr(text)
	if err != nil {
		return false
	}
	interfaces, _ := net.InterfaceAddrs()
	return address.IsLoopback() || slices.ContainsFunc(interfaces, func(own net.Addr) bool {
		prefix, err := netip.ParsePrefix(own.String())
		return err == nil && prefix.Addr() == address.WithZone("")
	})
}

// DialAny connects to any host, as the user's own browsing does. A local one is reached at its checked addresses.
func (h *Hosts) DialAny(ctx context.Context, network, address string) (net.Conn, error) {
	return h.connect(ctx, network, address, func(string) bool { return true })
}

func (h *Hosts) dialAllowed(ctx context.Context, network, address string) (net.Conn, error) {
	return h.connect(ctx, network, address, h.isAdded)
}

func (h *Hosts) connect(ctx context.Context, network, address string, mayLeave func(host string) bool) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	own := h.ownAddresses(Normalize(host), true)
	if len(own) == 0 && mayLeave(Normalize(host)) {
		return h.dial(ctx, network, address)
	}
	var first error
	for _, ip := range own {
		conn, err := h.dial(ctx, network, net.JoinHostPort(ip, port))
		if err == nil || errors.Is(err, context.Canceled) {
			return conn, err
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, fmt.Errorf("%s is not this machine", host))
}
