package local

import (
	"net/url"
	"regexp"
	"strings"
)

// Browsers keep a % that starts no escape, as in /100%, and net/url refuses it.

var percent = regexp.MustCompile(`%(?:[\da-fA-F]{2})?`)

// strayMask is an escape that net/url carries through unchanged, and that no real address holds.
const strayMask = "%25%00%25"

func replaceStray(address, with string) string {
	if !strings.Contains(address, "%") {
		return address
	}
	return percent.ReplaceAllStringFunc(address, func(found string) string {
		if found == "%" {
			return with
		}
		return found
	})
}

// ParseURL is url.Parse for an address from a browser, in which a stray % stands for itself.
func ParseURL(address string) (*url.URL, error) { return url.Parse(replaceStray(address, "%25")) }

// MaskPercents lets an address pass through net/url, for UnmaskPercents to restore as it was written.
func MaskPercents(address string) string { return replaceStray(address, strayMask) }

// UnmaskPercents undoes MaskPercents.
func UnmaskPercents(address string) string { return strings.ReplaceAll(address, strayMask, "%") }
