package browserpane

import (
	"encoding/json"

	"porthole/browserpane/redact"
)

// Secrets are hidden in what leaves a page. Checks and extracts work on the real one, except that they see a password
// only if they spell it out, and so cannot find one letter by letter.

// AddSecret hides a value that is about to be entered, as package redact hides a password.
func (b *Browser) AddSecret(value string) { b.secrets.AddSecret(value) }

// Redact removes known secrets and the values of secret fields from an address, a body or a log.
func (b *Browser) Redact(text string) string { return b.secrets.Data(text) }

// Reopenable returns an address that may be stored and opened again: without the parts that hold a secret.
func (b *Browser) Reopenable(address string) string { return b.secrets.Strip(address) }

// Reopenable is [Browser.Reopenable].
func (g *Guard) Reopenable(address string) string { return g.pane.browser.Reopenable(address) }

// RedactAddress is for an address that will be used again. Unlike Redact, it keeps a value such as ?auth=login.
func (g *Guard) RedactAddress(address string) string { return g.pane.browser.secrets.Address(address) }

// Address is the address of a local page, as RedactAddress gives it.
func (g *Guard) Address() string {
	if state := g.pane.State(); state.Local {
		return g.RedactAddress(state.URL)
	}
	return ""
}

// HideValue has a field hidden while it holds a secret, even one as ordinary as "admin".
func (e Element) HideValue(value string) error { return e.script().HideValue(e.handle, value) }

func (a *action) rawAddress() string { return locked(a.pane, func() string { return a.tab.url }) }

// location is the page's address, to be shown.
func (a *action) location() string { return a.Redact(a.rawAddress()) }

// isAt matches a real address against a check's pattern.
func (a *action) isAt(address, pattern string) bool {
	address, _ = a.pane.browser.secrets.ForMatching(address, pattern)
	return addressMatches(address, pattern)
}

// learnFromPage takes what a local page's script reports: a password as it is entered, or document.cookie.
func learnFromPage(secrets *redact.Redactor, report json.RawMessage) {
	var data struct {
		Value, Field, Cookies string
		Typing                bool
	}
	if json.Unmarshal(report, &data) != nil {
		return
	}
	secrets.AddCookies(data.Cookies)
	secrets.AddPasswordField(data.Field)
	if data.Typing {
		secrets.Typing(data.Value)
	} else {
		secrets.AddPassword(data.Value)
	}
}
