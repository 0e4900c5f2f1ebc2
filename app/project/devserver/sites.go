package devserver

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/app/project"
	"porthole/internal/local"
)

// A Source says how Porthole knows of a site.
type Source string

// The sources of sites.
const (
	FromProcess Source = "process" // it listens, and works in the folder
	FromConfig  Source = "config"
	FromEnv     Source = "env"
	FromCompose Source = "compose"
)

// A Site is an HTTP server that belongs to a folder.
type Site struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Source Source `json:"source"`
	Name   string `json:"name"` // of its program, its entry in the settings, or its Compose service
	Up     bool   `json:"up"`
}

// Sites lists the HTTP servers that run from dir, then those that its files name. It waits a second for slow ones,
// which a later call then finds.
func (m *Manager) Sites(ctx context.Context, dir string) []Site {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return m.sites(ctx, takeSurvey(dir))
}

func (m *Manager) sites(ctx context.Context, s survey) []Site {
	named := slices.DeleteFunc(declared(s.dir, s.config), func(site Site) bool { return !s.speaksFor(site.URL) })
	sites := make([]Site, len(s.listeners)+len(named))
	var asking sync.WaitGroup
	for i, l := range s.listeners {
		// A server that the files name is listed under that name, which may be a virtual host.
		if !s.own(l) || slices.ContainsFunc(named, func(site Site) bool { at, _ := s.at(site.URL); return at.PID == l.PID && at.Port() == l.Port() }) {
			continue
		}
		asking.Go(func() {
			if found := m.prober.look(ctx, l.ID, "http://"+s.host(l), "https://"+s.host(l)); found.status != 0 {
				sites[i] = Site{URL: found.origin, Title: found.title, Source: FromProcess, Name: l.Program, Up: true}
			}
		})
	}
	for i, site := range named {
		asking.Go(func() {
			if l, listening := s.at(site.URL); listening {
				found := m.prober.look(ctx, l.ID+site.URL, site.URL)
				site.Title, site.Up = found.title, up(found.status)
			}
			if site.Up || site.Source != FromConfig || !s.startable(site.Name) {
				sites[len(s.listeners)+i] = site
			}
		})
	}
	asking.Wait()

	seen := map[string]bool{"": true}
	sites = slices.DeleteFunc(sites, func(site Site) bool {
		repeated := seen[site.URL]
		seen[site.URL] = true
		return repeated
	})
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Compare(s.rank(a), s.rank(b)) })
	return sites
}

func (s survey) startable(name string) bool {
	return slices.ContainsFunc(s.config.Servers, func(server project.Server) bool { return server.Name == name && server.Command != "" })
}

// rank puts first the site that is most likely the app.
func (s survey) rank(site Site) int {
	switch {
	case !site.Up:
		return 4
	case s.isTool(site):
		return 3
	case site.URL == local.Origin(siteOf(s.config.Servers)):
		return 0
	case site.Title != "":
		return 1
	}
	return 2
}

// isTool reports whether site is one of the helpers that run beside an app.
func (s survey) isTool(site Site) bool {
	if mailpit, ok := s.at(s.config.Mailpit); ok {
		if l, _ := s.at(site.URL); l == mailpit {
			return true
		}
	}
	return slices.ContainsFunc([]string{"mailpit", "mailhog", "adminer", "phpmyadmin", "pgadmin"}, func(tool string) bool {
		return strings.ToLower(site.Name) == tool || strings.HasPrefix(strings.ToLower(site.Title), tool)
	})
}

func siteOf(servers []project.Server) string {
	for _, server := range servers {
		if server.URL != "" {
			return server.URL
		}
	}
	return ""
}

// Owns reports whether address is the app of dir: not a tool beside it, and not another checkout's server.
func (m *Manager) Owns(ctx context.Context, dir, address string) bool {
	s := takeSurvey(dir)
	target, listening := s.at(address)
	if slices.ContainsFunc(m.Status(dir), func(st Status) bool {
		return !listening && st.URL != "" && local.Origin(st.URL) == local.Origin(address) // it is restarting
	}) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for _, site := range m.sites(ctx, s) {
		// One nginx serves many sites, so only a socket of the folder's own is the same site under any name.
		if l, _ := s.at(site.URL); site.URL == local.Origin(address) || s.own(target) && l.PID == target.PID && l.Port() == target.Port() {
			return !s.isTool(site)
		}
	}
	return s.own(target)
}

// BaseFor returns the origin against which a journey of dir runs: the one that it was recorded on, if the folder's
// app listens there; else the address that a browser shows, if that is the folder's app; else [Manager.Base].
// Either may be "". It returns "" if there is no site.
func (m *Manager) BaseFor(ctx context.Context, dir, recorded, shown string) string {
	if _, listening := takeSurvey(dir).at(recorded); listening && m.Owns(ctx, dir, recorded) {
		return local.Origin(recorded)
	}
	if origin := local.Origin(shown); origin != "" && m.Owns(ctx, dir, origin) {
		return origin
	}
	base, _ := m.Base(ctx, dir)
	return base
}

// Base returns the origin of the app of dir: the server that Porthole started, else one that runs from the folder,
// else the one that its files name.
func (m *Manager) Base(ctx context.Context, dir string) (string, bool) {
	s := takeSurvey(dir)
	configured := siteOf(s.config.Servers)
	for _, status := range m.Status(dir) {
		if status.Site && status.URL != "" {
			return local.Origin(status.URL), true
		}
	}
	if _, listening := s.at(configured); listening && s.speaksFor(configured) {
		return local.Origin(configured), true
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for _, site := range m.sites(ctx, s) {
		// While the configured site is down, its API must not stand in for it.
		if site.Up && !s.isTool(site) && (configured == "" || site.Title != "" && site.Source != FromConfig) {
			return site.URL, true
		}
	}
	if configured != "" && s.speaksFor(configured) {
		return local.Origin(configured), true
	}
	return "", false
}
