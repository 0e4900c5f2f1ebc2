package browserpane

import (
	"context"
	"strings"

	"porthole/browserpane/inpage"
	"porthole/browserpane/redact"
)

// Extracted is a value read from the page.
type Extracted struct {
	// Shown has its secrets hidden.
	Shown string
	// Real is only for entering or checking in a later step. It must not be shown or stored.
	Real string
}

// Extract returns a target's value, its text, or one of its attributes.
func (pg *Page) Extract(ctx context.Context, target Target, attribute string) (Extracted, error) {
	return read(ctx, pg, func(a *action) (none Extracted, _ error) {
		e, err := a.one(target, inpage.ForRead)
		if err != nil {
			return none, err
		}
		found, err := e.script().Extract(e.handle, attribute)
		if err != nil {
			return none, err
		}
		a.resolved(e)
		if found.Secret {
			a.AddSecret(found.Value)
			return Extracted{redact.Hidden, found.Value}, nil
		}
		return Extracted{a.RedactAddress(found.Value), found.Value}, nil
	})
}

// ExtractURL returns what the one group of a regular expression matches in the page's address.
func (pg *Page) ExtractURL(ctx context.Context, pattern string) (Extracted, error) {
	return read(ctx, pg, func(a *action) (none Extracted, _ error) {
		address, restore := a.pane.browser.secrets.ForMatching(a.rawAddress(), pattern)
		group, err := a.script(nil).Capture(pattern, address)
		if err != nil {
			return none, err
		}
		if group == nil {
			return none, untrue("the address is %s", a.location())
		}
		// Out of its address, a secret or a piece of one could not be recognized.
		if value := restore(*group); value != *group || !strings.Contains(a.RedactAddress(a.rawAddress()), value) {
			return Extracted{redact.Hidden, value}, nil
		}
		return Extracted{*group, *group}, nil
	})
}
