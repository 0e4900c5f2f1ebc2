package browserpane

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/browserpane/proxy"
)

// How long a look-up is believed. The proxy connects to the addresses that were checked, so a name cannot pass
// as this machine and then lead elsewhere.
const lookupLifetime = 10 * time.Second

// hosts decides what is local.
type hosts struct {
	appScheme string
	lookup    func(ctx context.Context, host string) ([]string, error)
	dialer    func(ctx context.Context, network, address string) (net.Conn, error)

	mu       sync.Mutex
	added    []string
	resolved map[string]resolution
}

type resolution struct {
	// addresses is empty unless all of the name's are this machine's.
	addresses []string
	at        time.Time
}

func normalHost(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

func hasDevSuffix(host string) bool {
	return strings.HasSuffix(host, ".test") || strings.HasSuffix(host, ".local")
}

func (h *hosts) setAdded(names []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.added = nil
	for _, name := range names {
		h.added = append(h.added, normalHost(strings.Trim(name, " []")))
	}
}

func (h *hosts) isAdded(host string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.added, host)
}

// ownAddresses lists where a host is found on this machine. Unless wait is set it answers from memory.
func (h *hosts) ownAddresses(host string, wait bool) []string {
	if proxy.IsLoopbackName(host) {
		if _, err := netip.ParseAddr(host); err == nil {
			return []string{host}
		}
		return []string{"127.0.0.1", "::1"}
	}
	if !hasDevSuffix(host) {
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

// isDevHost reports whether the proxy reads a host's traffic and takes its certificate on trust. A public name that
// the person has added, such as a sign-in provider, may be driven but keeps its own TLS.
func (h *hosts) isDevHost(host string, wait bool) bool {
	host = normalHost(host)
	address, err := netip.ParseAddr(host)
	private := hasDevSuffix(host) || err == nil && address.IsPrivate() || err != nil && !strings.Contains(host, ".")
	return private && h.isAdded(host) || len(h.ownAddresses(host, wait)) > 0
}

// check returns a *NotLocalError for an address that tools may not use.
func (h *hosts) check(address string, wait bool) error {
	u, err := url.Parse(strings.TrimPrefix(address, "blob:"))
	switch {
	case err != nil:
		return &NotLocalError{URL: address, Reason: "it is not a valid address"}
	case h.appScheme != "" && u.Scheme == h.appScheme:
		return nil
	case u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return &NotLocalError{URL: address, Reason: "only http and https addresses can be used"}
	case u.User != nil:
		u.User = nil
		return &NotLocalError{URL: u.String(), Reason: "an address cannot hold a user or a password"}
	}
	host := normalHost(u.Hostname())
	if h.isAdded(host) || len(h.ownAddresses(host, wait)) > 0 {
		return nil
	}
	refusal := &NotLocalError{URL: address, Host: host}
	if hasDevSuffix(host) {
		refusal.Reason = host + " does not resolve to this machine"
	}
	return refusal
}

// allLocal judges a frame by its own origin and its ancestors'. It never blocks.
func (h *hosts) allLocal(origins []string) bool {
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(origin string) bool { return h.check(origin, false) != nil })
}

func (h *hosts) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	own := h.ownAddresses(normalHost(host), true)
	if len(own) == 0 {
		return h.dialer(ctx, network, address)
	}
	var first error
	for _, ip := range own {
		conn, err := h.dialer(ctx, network, net.JoinHostPort(ip, port))
		if err == nil || errors.Is(err, context.Canceled) {
			return conn, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}
