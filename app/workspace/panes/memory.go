package panes

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"porthole/app/store"
	"porthole/browserpane"
	"porthole/internal/text"
)

// The bounds of a size that the person sets, in CSS pixels.
const (
	smallestSide = 200
	largestSide  = 3840
)

// profileToRestore is "" for a profile that has been deleted, or that must be confirmed before each use.
func (m *Window) profileToRestore(name string) string {
	if slices.ContainsFunc(m.browser.Profiles(), func(info browserpane.ProfileInfo) bool { return info.Name == name && !info.Confirm }) {
		return name
	}
	return ""
}

// remember keeps the page for the next start, without secrets. A private page is not remembered, and so neither is a replay's.
func (p *Pane) remember(state browserpane.State) {
	if state.Profile == browserpane.PrivateProfile {
		return
	}
	browser := p.window.browser
	var err error
	if state.URL != p.savedURL {
		p.savedURL = state.URL
		err = p.window.threads.SetURL(p.threadID, browser.Reopenable(state.URL))
	}
	if state.Driver == "" {
		scheme := p.ColorScheme()
		err = errors.Join(err, p.keep(func(s *store.PageSettings) {
			s.Profile, s.Viewport, s.ColorScheme = state.Profile, state.Viewport, scheme
		}))
	}
	shown := strings.HasPrefix(state.URL, "http") && state.Method == "GET" && !state.Loading && !state.Unloaded && state.LoadError == ""
	// A title can tick like a clock, so only the first is kept.
	if shown && state.Driver == "" && (state.URL != p.visited.URL || p.visited.Title == "" && state.Title != "") {
		p.visited = store.Visit{URL: state.URL, Title: state.Title}
		err = errors.Join(err, p.window.store.AddVisit(p.projectID, store.Visit{URL: browser.Reopenable(state.URL), Title: text.Clip(browser.Redact(state.Title), 200)}))
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Warn("cannot remember a thread's page", "error", err)
	}
}

func (p *Pane) keep(change func(*store.PageSettings)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.settings
	if change(&p.settings); p.settings == before {
		return nil
	}
	return p.window.store.SavePageSettings(p.threadID, p.settings)
}

// SetLens keeps the size and zoom that the window shows the page at.
func (p *Pane) SetLens(lens store.Lens) error {
	for _, side := range []int{lens.Width, lens.Height} {
		if side != 0 && (side < smallestSide || side > largestSide) {
			return fmt.Errorf("A page can be from %d to %d px wide and high, not %d.", smallestSide, largestSide, side)
		}
	}
	return p.keep(func(s *store.PageSettings) { s.Lens = lens })
}

// UseColorScheme shows the page as "light" or "dark", or as the system has it for "". If that must wait for the next
// load, it says why.
func (p *Pane) UseColorScheme(ctx context.Context, scheme string) (whyNotYet string, err error) {
	if err := p.SetColorScheme(scheme); err != nil {
		return "", err
	}
	return p.ReloadIfHarmless(ctx), nil
}

// Visits lists up to that many addresses of the project's history that match what was typed.
func (p *Pane) Visits(typed string, most int) ([]store.Visit, error) {
	visits, err := p.window.store.Visits(p.projectID, typed)
	return visits[:min(len(visits), most)], err
}

// ClearVisits empties the project's history.
func (p *Pane) ClearVisits() error { return p.window.store.ClearVisits(p.projectID) }
