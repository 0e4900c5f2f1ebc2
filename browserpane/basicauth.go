package browserpane

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"porthole/browserpane/history"
	"porthole/browserpane/proxy"
	"porthole/internal/text"
)

// OpenAs is Open for a development server that asks for HTTP basic sign-in. account is "user:password". The profile
// sends it to that origin from now on.
func (pg *Page) OpenAs(ctx context.Context, address, account string) (Effect, error) {
	address = onLocalhost(address)
	_, err := pg.do(ctx, func(a *action) error {
		if !strings.Contains(account, ":") {
			return refused(`the value of open must be "user:password"`)
		}
		if err := a.CheckAddress(address); err != nil {
			return err
		}
		if !a.pane.browser.hosts.IsDev(hostOf(address), true) {
			return refused("HTTP basic sign-in is for development servers, and %s is not one", hostOf(address))
		}
		profile, err := a.pane.currentProfile()
		if err == nil {
			a.useBasicAuth(profile, address, account)
		}
		return err
	})
	if err != nil {
		return Effect{Secret: true}, err
	}
	effect, err := pg.Open(ctx, address)
	effect.Secret = true
	return effect, err
}

func (a *action) useBasicAuth(p *profile, address, account string) {
	_, password, _ := strings.Cut(account, ":")
	a.AddSecret(password)
	a.AddSecret(account)
	p.basicAuth.Store(canonicalOrigin(address), account)
}

func (p *profile) basicAuthFor(address string) string {
	stored, _ := p.basicAuth.Load(canonicalOrigin(address))
	account, _ := stored.(string)
	return account
}

// addBasicAuth leaves alone a request that the page has authorized itself.
func (p *profile) addBasicAuth(r *http.Request) {
	user, password, known := strings.Cut(p.basicAuthFor(proxy.Address(r)), ":")
	if known && r.Header.Get("Authorization") == "" && !proxy.IsPreflight(r) {
		r.SetBasicAuth(user, password)
	}
}

var basicChallenge = regexp.MustCompile(`(?i)(?:^|,)\s*basic\b(?:[^,]*realm="([^"]*)")?`)

func (p *Pane) noteChallengeLocked(r *history.Request, answer http.Header) {
	if r.Status != http.StatusUnauthorized {
		return
	}
	challenge := basicChallenge.FindStringSubmatch(strings.Join(answer.Values("WWW-Authenticate"), ","))
	if challenge == nil {
		return
	}
	said := `%s asks for HTTP basic sign-in (realm %s); give an open step the value "user:password"`
	if strings.HasPrefix(r.Full().RequestHeaders.Get("Authorization"), "Basic ") {
		said = "%s has refused the user and password of HTTP basic sign-in (realm %s)"
	}
	p.addEventLocked(history.Event{Kind: history.SignInEvent, Text: fmt.Sprintf(said, originOf(r.URL), Quote(text.Clip(challenge[1], 80))), Local: true})
}

func (o *observer) Attended() (attended bool) {
	o.update(func(_ *tab, p *Pane) { attended = !p.guarded })
	return attended
}
