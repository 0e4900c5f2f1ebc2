package browserpane

import (
	"cmp"
	"context"
	"image"
	"time"

	"porthole/browserpane/engine"
)

// What only the person does with a pane, in the window.

func (p *Pane) embedded() (engine.Embedded, error) {
	if view, ok := locked(p, func() engine.View { return p.active.view }).(engine.Embedded); ok {
		return view, nil
	}
	return nil, ErrNoPage
}

// Find is [engine.Embedded.Find] in the current tab.
func (p *Pane) Find(ctx context.Context, text string, backwards bool) (matches int, err error) {
	view, err := p.embedded()
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	// Without the focus, the selected match is paler than the others.
	p.withView(engine.View.AssumeFocus)
	return view.Find(ctx, text, backwards)
}

// EndFind takes the marks off the matches.
func (p *Pane) EndFind() { p.inWindow(engine.Embedded.EndFind) }

// LastFrame is what the current tab has last painted, secrets and all.
func (p *Pane) LastFrame(ctx context.Context) (*image.RGBA, error) {
	view, err := p.embedded()
	if err != nil {
		return nil, err
	}
	return view.LastFrame(ctx)
}

// ChosenFiles lists the paths that the person last chose for a file input of the current tab.
func (p *Pane) ChosenFiles() []string {
	view, err := p.embedded()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), DefaultTimeout)
	defer cancel()
	paths, _ := view.ChosenFiles(ctx) // the page has gone
	return paths
}

// ColorScheme is "light" or "dark" if that is emulated.
func (p *Pane) ColorScheme() string {
	return locked(p, func() string { return p.overrides.emulation.page.ColorScheme })
}

// SetColorScheme emulates "light" or "dark" from each page's next load. With "" pages follow the system.
func (p *Pane) SetColorScheme(scheme string) error {
	wanted, err := Emulation{}.with(EmulateOptions{ColorScheme: scheme}, time.Now())
	if err == nil {
		p.changeOverrides(func(o *overrides) { o.emulation.page.ColorScheme = wanted.page.ColorScheme })
	}
	return err
}

// ReloadIfHarmless loads the page again, or says what that would lose or repeat, such as "it has unsent input".
func (p *Pane) ReloadIfHarmless(ctx context.Context) (whyNot string) {
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	if state := p.State(); state.URL == "" || state.Unloaded {
		return ""
	}
	if whyNot = p.current().lostOnReload(ctx); whyNot == "" {
		p.Reload()
	}
	return whyNot
}

// ClearSiteData removes what the current tab's site has stored in its profile, and opens its address again.
// Storage is an origin's own, but cookies are shared by all the ports of a host.
func (p *Pane) ClearSiteData(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, NavigationTimeout)
	defer cancel()
	t, state := p.current(), p.State()
	if state.URL == "" {
		return ErrNoPage
	}
	profile, err := p.currentProfile()
	if err != nil {
		return err
	}
	// A page that a bad cookie keeps from loading has no document to reach its storage from.
	if locked(p, func() bool { return t.view != nil && t.crashed == "" && originOf(t.url) == originOf(state.URL) }) {
		if err := t.script(ctx, mainFrame).ClearStorage(); err != nil {
			return err
		}
	}
	defer profile.cookiesChanged()
	cookies, err := profile.session.Cookies(ctx)
	for _, cookie := range cookies {
		if cookieReaches(cookie, hostOf(state.URL)) {
			err = cmp.Or(err, profile.session.DeleteCookie(ctx, cookie))
		}
	}
	if err := cmp.Or(err, profile.session.ClearCache(ctx)); err != nil {
		return err
	}
	return p.byPerson(func(t *tab) error {
		if state.Method != "GET" {
			return t.loadLocked(withoutFragment(state.URL))
		}
		return t.reloadLocked()
	})
}
