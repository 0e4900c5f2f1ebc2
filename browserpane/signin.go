package browserpane

import (
	"context"
	"slices"
	"strings"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
	"porthole/browserpane/proxy"
)

// A SignIn is what a site has stored to know its user, and the page that they were on. It is all secret, and is
// only ever handed back to RestoreSignIn. Its JSON is stored.
type SignIn struct {
	URL     string            `json:"url"`
	Cookies []engine.Cookie   `json:"cookies,omitempty"`
	Local   map[string]string `json:"local,omitempty"`
	Session map[string]string `json:"session,omitempty"`
	// Basic is the "user:password" of HTTP basic sign-in.
	Basic string `json:"basic,omitempty"`
}

func cookieReaches(cookie engine.Cookie, host string) bool {
	domain := strings.Trim(cookie.Domain, ".[]")
	return host == domain || strings.HasSuffix(host, "."+domain) || strings.HasSuffix(domain, "."+host)
}

// On moves the sign-in to another origin of the same app, such as a worktree's. With "" it stays where it is.
func (s SignIn) On(origin string) SignIn {
	if origin == "" {
		return s
	}
	from, to := hostOf(s.URL), hostOf(origin)
	s.URL, s.Cookies = origin+strings.TrimPrefix(s.URL, originOf(s.URL)), slices.Clone(s.Cookies)
	for i, cookie := range s.Cookies {
		if strings.Trim(cookie.Domain, ".[]") == from && from != to {
			s.Cookies[i].Domain = to
		}
	}
	return s
}

// SignIn captures the state of the current page's site.
func (pg *Page) SignIn(ctx context.Context) (SignIn, error) {
	return read(ctx, pg, func(a *action) (s SignIn, err error) {
		storage, err := a.script(nil).ReadStorage()
		if err != nil {
			return s, err
		}
		s.Local, s.Session = storage.Local, storage.Session
		s.URL = locked(a.pane, func() string { return a.tab.url })
		var profile *profile
		if profile, s.Cookies, err = a.localCookies(); err == nil {
			s.Basic = profile.basicAuthFor(s.URL)
		}
		s.Cookies = slices.DeleteFunc(s.Cookies, func(c engine.Cookie) bool { return !cookieReaches(c, hostOf(s.URL)) })
		return s, err
	})
}

// RestoreSignIn replaces the cookies and storage of a site, and leaves the tab on an empty page of it.
func (pg *Page) RestoreSignIn(ctx context.Context, s SignIn) error {
	// Storage can be reached only from a page of its origin, and this one runs none of the app's scripts.
	if _, err := pg.Open(ctx, originOf(s.URL)+proxy.BlankPath); err != nil {
		return err
	}
	_, err := read(ctx, pg, func(a *action) (none struct{}, err error) {
		profile, err := a.pane.currentProfile()
		if err != nil {
			return none, err
		}
		stored, err := profile.session.Cookies(a.ctx)
		for _, cookie := range stored {
			if err == nil && cookieReaches(cookie, hostOf(s.URL)) {
				err = profile.session.DeleteCookie(a.ctx, cookie)
			}
		}
		if err != nil {
			return none, err
		}
		if s.Basic != "" {
			a.useBasicAuth(profile, s.URL, s.Basic)
		}
		cookies := slices.DeleteFunc(slices.Clone(s.Cookies), func(c engine.Cookie) bool { return a.checkDomain(c.Domain) != nil })
		for _, cookie := range cookies {
			a.pane.browser.secrets.AddCookie(cookie.Name, cookie.Value, cookie.HTTPOnly)
		}
		if err := profile.setCookies(a.ctx, cookies); err != nil {
			return none, err
		}
		return none, a.script(nil).ReplaceStorage(inpage.Storage{Local: s.Local, Session: s.Session})
	})
	return err
}

// AsksToSignIn reports whether the page looks like a sign-in page.
func (pg *Page) AsksToSignIn(ctx context.Context) bool {
	asks, _ := read(ctx, pg, func(a *action) (bool, error) { return a.script(nil).AsksToSignIn() })
	return asks
}
