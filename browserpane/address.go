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
		return onLocalhost(typed)
	}
	if onlyPort.MatchString(typed) {
		return "http://localhost" + typed
	}
	if u, err := local.ParseURL("http://" + typed); err == nil && u.User == nil {
		host := local.Normalize(u.Hostname())
		ip, err := netip.ParseAddr(host)
		isIP := err == nil
		switch {
		case isIP && ip.IsUnspecified():
			return onLocalhost("http://" + typed)
		case local.IsLocalName(host), isIP && ip.IsPrivate(),
			!isIP && u.Port() != "" && host != "" && !strings.Contains(host, "."):
			return "http://" + typed
		case isIP, domainName.MatchString(host):
			return "https://" + typed
		}
	}
	return "https://duckduckgo.com/?q=" + url.QueryEscape(typed)
}

var unspecifiedHost = regexp.MustCompile(`(?i)^(https?://)(?:0\.0\.0\.0|\[::\])([:/?#]|$)`)

// onLocalhost replaces 0.0.0.0, which servers print to say that they listen everywhere.
func onLocalhost(address string) string {
	return unspecifiedHost.ReplaceAllString(address, "${1}localhost$2")
}

var bareOrigin = regexp.MustCompile(`^(\w+://[^/?#]+)([?#]|$)`)

// withPath gives a bare origin its slash, as the engine does.
func withPath(address string) string { return bareOrigin.ReplaceAllString(address, "$1/$2") }

// originOf writes an address's origin as the page's location.origin does.
func originOf(address string) string {
	u, err := local.ParseURL(strings.TrimPrefix(address, "blob:"))
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

var defaultPort = regexp.MustCompile(`^(http://.*):80$|^(https://.*):443$`)

// canonicalOrigin is originOf for an address that someone has written, and that a browser has yet to tidy.
func canonicalOrigin(address string) string {
	return defaultPort.ReplaceAllString(strings.ToLower(originOf(address)), "$1$2")
}

func withoutFragment(address string) string {
	base, _, _ := strings.Cut(address, "#")
	return base
}

func hostOf(address string) string {
	u, err := local.ParseURL(address)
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
