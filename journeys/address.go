package journeys

import (
	"net/url"
	"strings"

	"porthole/internal/local"
)

// Origin returns the scheme, host and port of an http or https address, and "" for anything else.
func Origin(address string) string {
	u, err := local.ParseURL(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// Relative shortens an address on the given origin to its path, and leaves others whole.
func Relative(address, origin string) string {
	u, err := url.Parse(local.MaskPercents(address))
	if err != nil || Origin(origin) == "" || Origin(address) != Origin(origin) || strings.HasPrefix(u.Path, "//") {
		return address
	}
	if strings.Contains(address, "{{") { // encoding it again would spoil its placeholders
		_, rest, _ := strings.Cut(address, "://")
		return "/" + strings.TrimPrefix(rest[strings.IndexAny(rest+"/", "/?#"):], "/")
	}
	u.Scheme, u.Host, u.User = "", "", nil
	return "/" + strings.TrimPrefix(local.UnmaskPercents(u.String()), "/")
}
