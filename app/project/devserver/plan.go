package devserver

import (
	"slices"

	"porthole/app/project"
	"porthole/internal/local"
)

// A Plan is the servers that a folder offers to start.
type Plan struct {
	Dir     string
	File    string // where they are described
	Servers []project.Server
	// Unread says why package.json offers no server, if it is broken.
	Unread error
}

// PlanFor returns the servers in the settings of dir, or else the one in its package.json.
func PlanFor(dir string) (Plan, error) {
	config, err := project.Load(dir)
	plan := Plan{Dir: dir, File: project.ConfigFile, Servers: config.Servers}
	if err != nil || len(plan.Servers) > 0 {
		return plan, err
	}
	server, unread := project.PackageServer(dir)
	if plan.Unread = unread; server != nil {
		plan.File, plan.Servers = "package.json", []project.Server{*server}
	}
	return plan, nil
}

// Commands returns what starting the plan would run.
func (p Plan) Commands() []project.Command { return project.ServerCommands(p.Dir, p.Servers) }

// Startable names those of the plan's servers that are not running, given the folder's sites.
func (m *Manager) Startable(plan Plan, sites []Site) []string {
	started := m.Status(plan.Dir)
	var names []string
	needed := len(started) > 0 || siteOf(plan.Servers) == ""
	for _, server := range plan.Servers {
		ours := slices.ContainsFunc(started, func(s Status) bool { return s.Name == server.Name && s.State != Down })
		theirs := slices.ContainsFunc(sites, func(s Site) bool {
			return s.Up && (s.URL == local.Origin(server.URL) || plan.File != project.ConfigFile && s.Source == FromProcess)
		})
		if server.Command != "" && !ours && !theirs {
			names, needed = append(names, server.Name), needed || server.URL != ""
		}
	}
	if !needed {
		return nil
	}
	return names
}
