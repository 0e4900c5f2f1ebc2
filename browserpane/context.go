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
		a.pane.browser.secrets.AddToken(cookie.Value)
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

// SetOffline makes the pane's requests to local hosts fail, and tells its pages so.
func (pg *Page) SetOffline(ctx context.Context, offline bool) error {
	_, err := pg.do(ctx, func(a *action) error {
		a.pane.SetOffline(offline)
		if a.ready() != nil {
			return nil
		}
		return a.quiet()
	})
	return err
}

// SetOffline is [Page.SetOffline] for the person.
func (p *Pane) SetOffline(offline bool) {
	p.mu.Lock()
	p.offline = offline
	tabs := slices.Clone(p.tabs)
	p.stateChanged()
	p.mu.Unlock()
	for _, t := range tabs {
		t.tellOffline(offline)
	}
}

// SetAutoDismiss has the dialogs that an agent causes dismissed as they open. They still appear among the events.
func (pg *Page) SetAutoDismiss(dismiss bool) {
	p := pg.pane
	p.rearrange(func() {
		p.autoDismiss = dismiss
		if dismiss && p.active.isLocal() {
			_ = p.active.answerDialog(false, "")
		}
		p.stateChanged()
	})
}

// UseProfile is [Pane.UseProfile] for a driver. Asking the person is the caller's job.
func (pg *Page) UseProfile(ctx context.Context, name string) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		p := a.pane
		local := a.checkSite(locked(p, a.tab.address)) == nil
		a.takeCharge()
		if err := locked(p, func() error { return p.useProfile(name, local) }); err != nil {
			return err
		}
		return a.settle(nil, 0)
	})
}

// DropServiceWorkers keeps a service worker of the current profile from serving old code.
func (pg *Page) DropServiceWorkers(ctx context.Context) error {
	_, err := pg.do(ctx, func(a *action) error {
		profile, err := a.pane.currentProfile()
		if err != nil {
			return err
		}
		if profile.hasWorker.Load() && a.ready() == nil {
			if err := a.call(nil, "unregisterWorkers", nil, nil); err != nil {
				return err
			}
		}
		return profile.session.DropServiceWorkers(a.ctx)
	})
	return err
}
