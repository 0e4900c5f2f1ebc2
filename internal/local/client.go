package local

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// Transport carries the requests that Porthole sends by itself. It reaches only local hosts, whatever a project's
// settings or a server's redirect say.
var Transport = newTransport(func(ctx context.Context, network, address string) (net.Conn, error) {
	return hostsOf(ctx).dialAllowed(ctx, network, address)
})

// Transport is like the package's, for these hosts.
func (h *Hosts) Transport() *http.Transport { return newTransport(h.dialAllowed) }

// Dev servers sign their own certificates, and restart too often to keep a connection open.
func newTransport(dial DialFunc) *http.Transport {
	return &http.Transport{
		DialContext:        dial,
		TLSClientConfig:    &tls.Config{InsecureSkipVerify: true},
		DisableKeepAlives:  true,
		DisableCompression: true,
	}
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

type addedKey struct{}

// WithHosts lets requests under the returned context also reach the hosts that the user has added in Settings.
func WithHosts(ctx context.Context, names []string) context.Context {
	return context.WithValue(ctx, addedKey{}, names)
}

// Added reports whether ctx allows host by [WithHosts].
func Added(ctx context.Context, host string) bool { return hostsOf(ctx).isAdded(Normalize(host)) }

func hostsOf(ctx context.Context) *Hosts {
	hosts := NewHosts(nil, nil)
	names, _ := ctx.Value(addedKey{}).([]string)
	hosts.SetAdded(names)
	return hosts
}

// Origin returns the scheme, host and port of address, or "" if it has none.
func Origin(address string) string {
	u, err := ParseURL(address)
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
