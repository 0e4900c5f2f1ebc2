package panes

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"porthole/app/settings"
)

// AllowHost lets agents and replays use a host. It takes a name, or an address that the person pasted.
func AllowHost(file *settings.File, typed string) error {
	host, err := hostOf(typed)
	if err != nil {
		return err
	}
	return file.Update(func(s *settings.Settings) {
		if !slices.Contains(s.AllowedHosts, host) {
			s.AllowedHosts = append(s.AllowedHosts, host)
		}
	})
}

func hostOf(typed string) (string, error) {
	text := strings.TrimSpace(typed)
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.String(), nil
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	invalid := fmt.Errorf("%q is not a host. Give one name, such as shop.test, without wildcards.", typed)
	address, err := url.Parse(text)
	if err != nil || address.User != nil {
		return "", invalid
	}
	if ip, err := netip.ParseAddr(address.Hostname()); err == nil {
		return ip.String(), nil
	}
	host, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.VerifyDNSLength(true)).ToASCII(strings.TrimSuffix(address.Hostname(), "."))
	if err != nil || host == "" || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", invalid
	}
	if suffix, listed := publicsuffix.PublicSuffix(host); listed && suffix == host {
		return "", invalid
	}
	return host, nil
}
