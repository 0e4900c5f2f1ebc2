package browserpane

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"porthole/internal/local"
)

var (
	hasScheme = regexp.MustCompile(`(?i)^(https?://|about:blank$)`)
	onlyPort  = regexp.MustCompile(`^:\d{2,5}([/?#]|$)`)
	// A name's last part has a letter, which "3.14" does not.
	domainName = regexp.MustCompile(`^([\pL\pN_-]+\.)+\pL[\pL\pN-]*$`)
)

// ResolveAddress turns what the person typed into an address: local ones open over http, others with a dot over
// https, and anything else is a search.
func ResolveAddress(typed string) string {
	typed = strings.TrimSpace(typed)
	if hasScheme.MatchString(typed) {
		return typed
	}
	if onlyPort.MatchString(typed) {
		return "http://localhost" + typed
	}
	if u, err := url.Parse("http://" + typed); err == nil && u.User == nil {
		host := local.Normalize(u.Hostname())
		ip, err := netip.ParseAddr(host)
		isIP := err == nil
		switch {
		case isIP && ip.IsUnspecified():
			// Servers print 0.0.0.0 to say that they listen everywhere.
			return "http://localhost" + strings.TrimPrefix(strings.TrimPrefix(typed, "0.0.0.0"), "[::]")
		case local.IsLocalName(host), isIP && ip.IsPrivate(),
			!isIP && u.Port() != "" && host != "" && !strings.Contains(host, "."):
			return "http://" + typed
		case isIP, domainName.MatchString(host):
			return "https://" + typed
		}
	}
	return "https://duckduckgo.com/?q=" + url.QueryEscape(typed)
}

// originOf writes an address's origin as the page's location.origin does.
func originOf(address string) string {
	u, err := url.Parse(strings.TrimPrefix(address, "blob:"))
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

func withoutFragment(address string) string {
	base, _, _ := strings.Cut(address, "#")
	return base
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return local.Normalize(u.Hostname())
}

func isBlank(address string) bool { return address == "" || address == "about:blank" }

func withoutQuery(address string) string {
	base, _, _ := strings.Cut(address, "?")
	return base
}
