package journeys

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	accountInAddress = regexp.MustCompile(`^(\s*https?://)([^/?#\\@:]*:[^/?#\\]*)@`)
	// These match the text before a placeholder.
	beforeQueryValue = regexp.MustCompile(`[?#](.*&)?[^&=]*=[^&]*$`)
	beforePassword   = regexp.MustCompile(`^https?://[^/?#@:]*:$`)
)

// WithAccountAsValue moves the "user:password" in an open step's address to its value, which is never shown.
func (s Step) WithAccountAsValue() Step {
	parts := accountInAddress.FindStringSubmatch(s.URL)
	if s.Action != Open || parts == nil {
		return s
	}
	account, err := url.PathUnescape(parts[2])
	if err != nil {
		account = parts[2]
	}
	s.URL, s.Value = parts[1]+s.URL[len(parts[0]):], &account
	return s
}

// AddressCredentials lists the credentials that stand where an open step's address may have one: as a query value,
// or as the password before its host.
func (s Step) AddressCredentials() (credentials []Credential) {
	if s.Action != Open {
		return nil
	}
	parts, _ := SplitTemplate(s.URL) // Placeholders reports a malformed one
	before := ""
	for i, part := range parts {
		isPassword := beforePassword.MatchString(before) && i+1 < len(parts) && strings.HasPrefix(parts[i+1].Text, "@")
		if credential, ok := parseCredential(part.Name); ok && (isPassword || beforeQueryValue.MatchString(before)) {
			credentials = append(credentials, credential)
		}
		before += part.Text + part.Name
	}
	return credentials
}

// Credentials lists all that the step needs, in its value and in its address.
func (s Step) Credentials() []Credential {
	if credential, ok := s.Credential(); ok {
		return slices.Insert(s.AddressCredentials(), 0, credential)
	}
	return s.AddressCredentials()
}
