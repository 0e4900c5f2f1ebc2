package browserpane

import (
	"cmp"
	"context"
	"image"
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

// Reset gives a pane in the private profile a clean start: one blank tab, empty cookies and storage, and the default
// viewport. It keeps the processes, which makes it much faster than a new pane.
func (pg *Page) Reset(ctx context.Context) error {
	_, err := pg.do(ctx, func(a *action) error {
		p := a.pane
		p.mu.Lock()
		if p.active.profileName != PrivateProfile {
			p.mu.Unlock()
			return refused("only the private profile can be reset")
		}
		for _, t := range slices.Backward(slices.Clone(p.tabs[1:])) {
			p.closeTab(t)
		}
		t := p.active
		// WebKit clears service workers only from a profile that it keeps on disk.
		spoilt := p.private != nil && p.private.hasWorker.Load()
		if spoilt || t.profileName != PrivateProfile || t.crashed != "" || t.dialog != nil {
			t.unload()
			t.profileName, t.url = PrivateProfile, ""
		}
		if spoilt {
			p.dropPrivateProfile()
		}
		p.offline, p.autoDismiss, p.viewport = false, false, image.Point{}
		p.arrange()
		profile, used := p.private, t.view != nil && (t.documents > 0 || t.wanted != "")
		if !used {
			t.url, t.failure = "", nil
		}
		p.mu.Unlock()
		if used {
			a.tab = t
			a.blank()
		}
		if profile == nil {
			return nil
		}
		return profile.session.Clear(a.ctx)
	})
	return err
}

// blank empties the tab. A page that will not leave, by asking or by hanging, loses its view instead.
func (a *action) blank() {
	t, p := a.tab, a.pane
	before := locked(p, func() int { return t.documents })
	err := locked(p, func() error { return t.load("about:blank") })
	left := false
	if err == nil {
		left, _ = a.wait(a.timeout, func() bool { return t.documents > before && !t.loading && t.wanted == "" })
	}
	if left {
		// A window's name outlives its documents.
		left = t.call(a.ctx, mainFrame, "forgetName", nil, nil) == nil
	}
	p.rearrange(func() {
		if !left {
			t.unload()
		}
		t.url, t.failure = "", nil
	})
}

// SetAside parks the pane's tabs as they are, and goes on in one blank tab in a fresh private profile.
// The returned function, which may be called after Release, closes that and brings the tabs back.
func (pg *Page) SetAside() (giveBack func()) {
	p := pg.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	tabs, active, private, viewport, zoom, offline := p.tabs, p.active, p.private, p.viewport, p.zoom, p.offline
	p.tabs, p.private, p.offline = nil, nil, false
	p.active = p.addTab(PrivateProfile)
	active.arrange()
	p.viewport, p.zoom = image.Point{}, 1
	p.stateChanged()
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if tabs == nil {
			return
		}
		for _, t := range p.tabs {
			t.unload()
		}
		p.dropPrivateProfile()
		p.tabs, p.private, p.viewport, p.zoom, p.offline = tabs, private, viewport, zoom, offline
		tabs = nil
		if !p.closed {
			p.activate(active)
			return
		}
		for _, t := range p.tabs {
			t.unload()
		}
		p.dropPrivateProfile()
	}
}
