// Package localhttp makes the requests that Porthole sends by itself. They reach only local hosts, whatever
// a project's settings or a server's redirect say, and they accept the self-signed certificates of dev servers.
package localhttp

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Transport keeps no connection open, because dev servers restart all the time.
var Transport = &http.Transport{
	DialContext:        dial,
	TLSClientConfig:    &tls.Config{InsecureSkipVerify: true},
	DisableKeepAlives:  true,
	DisableCompression: true,
}

// Client leaves redirects to its caller.
var Client = &http.Client{
	Transport:     Transport,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Get requests address.
func Get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "text/html,*/*")
	return Client.Do(request)
}

type allowedKey struct{}

// WithHosts lets requests under the returned context also reach the hosts that the person has added in Settings.
func WithHosts(ctx context.Context, hosts []string) context.Context {
	return context.WithValue(ctx, allowedKey{}, hosts)
}

// Added reports whether ctx allows host by [WithHosts].
func Added(ctx context.Context, host string) bool {
	hosts, _ := ctx.Value(allowedKey{}).([]string)
	return slices.Contains(hosts, strings.ToLower(host))
}

// LooksLocal reports whether host may be this machine. It looks nothing up.
func LooksLocal(host string) bool {
	return loopbacks(host) != nil || slices.ContainsFunc([]string{".test", ".local"}, func(suffix string) bool {
		return strings.HasSuffix(strings.ToLower(host), suffix)
	})
}

// Origin returns the scheme, host and port of address, or "" if it has none.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}

// Port returns the port that u names or implies.
func Port(u *url.URL) int {
	if port, err := strconv.Atoi(u.Port()); err == nil {
		return port
	}
	if u.Scheme == "https" {
		return 443
	}
	return 80
}

func loopbacks(host string) []netip.Addr {
	host = strings.ToLower(host)
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	if ip, err := netip.ParseAddr(host); err == nil && ip.IsLoopback() {
		return []netip.Addr{ip}
	}
	return nil
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ips := loopbacks(host)
	if ips == nil && Added(ctx, host) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	if ips == nil && LooksLocal(host) {
		if ips, err = net.DefaultResolver.LookupNetIP(ctx, "ip", host); err != nil {
			return nil, err
		}
		ips = slices.DeleteFunc(ips, func(ip netip.Addr) bool { return !ours(ip.Unmap()) })
	}
	var first error
	for _, ip := range ips {
		conn, err := new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(ip.Unmap().String(), port))
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, fmt.Errorf("%s is not this machine", host))
}

func ours(ip netip.Addr) bool {
	own, _ := net.InterfaceAddrs()
	return ip.IsLoopback() || slices.ContainsFunc(own, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr() == ip
	})
}
