package workspace

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"porthole/app/afterturn/evidence"
	"porthole/app/engines"
	"porthole/browserpane"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

// A workspace's own browser is of one engine. The tests after a turn also run in the others that its project lists.

// guestIdle is how long a browser of another engine is kept without being used.
const guestIdle = 2 * time.Minute

// guests are a process's browsers of those other engines.
type guests struct {
	mu   sync.Mutex
	open map[engines.Name]*guest
}

type guest struct {
	browser *browserpane.Browser
	pool    *replay.PagePool
	users   int
	idle    *time.Timer
}

// guestPages gives pages in an engine, which is started when it is needed, and again if it has crashed.
func (h *Host) guestPages(name engines.Name) replay.PageSource {
	return func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
		g, err := h.useGuest(name)
		if err != nil {
			return nil, nil, err
		}
		done := func() {
			h.guests.mu.Lock()
			defer h.guests.mu.Unlock()
			g.users--
			g.idle.Reset(guestIdle)
		}
		page, release, err := g.pool.Page(ctx, shared)
		if err != nil {
			done()
			return nil, nil, err
		}
		return page, func() { release(); done() }, nil
	}
}

func (h *Host) useGuest(name engines.Name) (*guest, error) {
	h.guests.mu.Lock()
	defer h.guests.mu.Unlock()
	g := h.guests.open[name]
	if g != nil && g.browser.Alive().Err() != nil {
		h.guests.closeLocked(name)
		g = nil
	}
	if g == nil {
		browser, err := engines.NewBrowser(name, h.Settings())
		if err != nil {
			return nil, err
		}
		g = &guest{browser: browser, pool: replay.NewPagePool(browser), idle: time.AfterFunc(guestIdle, h.guests.closeUnused)}
		if h.guests.open == nil {
			h.guests.open = map[engines.Name]*guest{}
		}
		h.guests.open[name] = g
	}
	g.browser.SetAllowedHosts(h.Settings().AllowedHosts)
	g.users++
	return g, nil
}

func (all *guests) closeUnused() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for name, g := range all.open {
		if g.users == 0 {
			all.closeLocked(name)
		}
	}
}

func (all *guests) closeLocked(name engines.Name) {
	g := all.open[name]
	delete(all.open, name)
	g.idle.Stop()
	g.pool.Close()
	engines.Close(g.browser)
}

// redact removes the secrets that were typed in them.
func (all *guests) redact(text string) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, g := range all.open {
		text = g.browser.Redact(text)
	}
	return text
}

// otherEngines are those that the project lists besides own.
func (s *Site) otherEngines(own engines.Name) []engines.Name {
	return slices.DeleteFunc(engines.Listed(s.Dir), func(name engines.Name) bool { return name == own })
}

// walkedIn leaves WebKit's baselines where they were before there was a choice.
func walkedIn(name engines.Name, pages replay.PageSource) evidence.Engine {
	if name == engines.Chromium {
		return evidence.Engine{Name: name.Title(), Suffix: "-" + string(name), Covers: true, Pages: pages}
	}
	return evidence.Engine{Name: name.Title(), Pages: pages}
}

// inEngines has a keeper walk in the walk's engine, and unless that stands alone in the project's others.
func (s *Site) inEngines(k evidence.Keeper, walk Walk) evidence.Keeper {
	own := walk.Engine
	if own == "" {
		own = engines.First(s.Dir)
	}
	k.Engine = walkedIn(own, nil)
	k.Store += k.Engine.Suffix
	if !walk.Alone {
		k.Others = func() (others []evidence.Engine) {
			for _, name := range s.otherEngines(own) {
				others = append(others, walkedIn(name, s.host.guestPages(name)))
			}
			return others
		}
	}
	return k
}

// replayEngines are those in which a journey is replayed after a turn.
func (w *Workspace) replayEngines() []workbench.Engine {
	all := []workbench.Engine{{Name: w.Engine().Title()}}
	for _, name := range w.otherEngines(w.Engine()) {
		all = append(all, workbench.Engine{Name: name.Title(), Pages: w.host.guestPages(name)})
	}
	return all
}

// Engine is that of the workspace's own browser.
func (w *Workspace) Engine() engines.Name { return cmp.Or(w.engine, engines.WebKit) }
