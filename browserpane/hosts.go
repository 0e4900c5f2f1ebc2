package browserpane

import (
	"slices"
	"strings"

	"porthole/internal/local"
)

// hosts applies the rule of package local to addresses and frames.
type hosts struct {
	*local.Hosts
	appScheme string
}

// check returns a *NotLocalError for an address that tools may not use. Unless wait is set it never blocks.
func (h *hosts) check(address string, wait bool) error {
	u, err := local.ParseURL(strings.TrimPrefix(address, "blob:"))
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
	host := local.Normalize(u.Hostname())
	if h.Allows(host, wait) {
		return nil
	}
	refusal := &NotLocalError{URL: address, Host: host}
	if local.HasDevSuffix(host) {
		refusal.Reason = host + " does not resolve to this machine"
	}
	return refusal
}

// allLocal judges a frame by its own origin and its ancestors'. It never blocks.
func (h *hosts) allLocal(origins []string) bool {
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(origin string) bool { return h.check(origin, false) != nil })
}
