package browserpane

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"porthole/browserpane/engine"
	"porthole/browserpane/proxy"
)

// localCookies are the current profile's cookies for local hosts. The person's other sign-ins are out of reach.
func (a *action) localCookies() (*profile, []engine.Cookie, error) {
	profile, err := a.pane.currentProfile()
	if err != nil {
		return nil, nil, err
	}
	cookies, err := profile.cookies(a.ctx)
	return profile, slices.DeleteFunc(cookies, func(c engine.Cookie) bool { return a.checkDomain(c.Domain) != nil }), err
}

func (a *action) checkDomain(domain string) error {
	host := strings.Trim(domain, ".[]")
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if strings.ContainsAny(host, "/?#") {
		return refused("%s is not a domain", Quote(domain))
	}
	return a.CheckAddress("http://" + host + "/")
}

// Cookies lists the cookies of local hosts, without their values.
func (pg *Page) Cookies(ctx context.Context) (cookies []engine.Cookie, err error) {
	_, err = pg.do(ctx, func(a *action) (err error) {
		_, cookies, err = a.localCookies()
		for i := range cookies {
			cookies[i].Value = ""
		}
		return err
	})
	return cookies, err
}

// SetCookie sets a cookie for a local host: the current page's, if it names none.
func (pg *Page) SetCookie(ctx context.Context, cookie engine.Cookie) error {
	_, err := pg.do(ctx, func(a *action) error {
		if cookie.Domain == "" {
			if err := a.ready(); err != nil {
				return err
			}
			cookie.Domain = hostOf(a.origin)
		}
		if err := cmp.Or(checkCookie(cookie), a.checkDomain(cookie.Domain)); err != nil {
			return err
		}
		profile, err := a.pane.currentProfile()
		if err != nil {
			return err
		}
		a.pane.browser.secrets.AddCookie(cookie.Name, cookie.Value, cookie.HTTPOnly)
		return profile.setCookies(a.ctx, []engine.Cookie{cookie})
	})
	return err
}

// ClearCookies removes the cookies of local hosts: those with a name, or all. It returns how many there were.
func (pg *Page) ClearCookies(ctx context.Context, name string) (count int, err error) {
	_, err = pg.do(ctx, func(a *action) error {
		profile, err := a.pane.currentProfile()
		if err != nil {
			return err
		}
		defer profile.cookiesChanged()
		stored, err := profile.session.Cookies(a.ctx)
		for _, cookie := range stored {
			if err == nil && a.checkDomain(cookie.Domain) == nil && (name == "" || proxy.FromJar(cookie).Name == name) {
				err = profile.session.DeleteCookie(a.ctx, cookie)
				count++
			}
		}
		return err
	})
	return count, err
}
