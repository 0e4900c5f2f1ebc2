package workspace

import (
	"cmp"
	"context"
	"slices"

	"porthole/app/events"
	"porthole/app/project/devserver"
)

// ServersChanged carries the folder whose servers or recording proxy have changed.
var ServersChanged = events.NewTopic[string]("servers.changed")

// ServersOverview is what the person sees of a thread's servers.
type ServersOverview struct {
	Sites   []devserver.Site   `json:"sites"`
	Started []devserver.Status `json:"started"`
	// Startable names the servers that File describes and that are not running.
	Startable []string `json:"startable"`
	File      string   `json:"file"`
	Problem   string   `json:"problem"` // with one of the files that describe servers
}

// Servers describes the servers of the thread's folder.
func (t *Thread) Servers(ctx context.Context) ServersOverview {
	sites := t.host.Servers.Sites(ctx, t.Dir)
	plan, err := devserver.PlanFor(t.Dir)
	overview := ServersOverview{Sites: sites, Started: t.host.Servers.Status(t.Dir), Startable: t.host.Servers.Startable(plan, sites), File: plan.File}
	if err := cmp.Or(err, plan.Unread, devserver.ComposeProblem(t.Dir)); err != nil {
		overview.Problem = err.Error()
	}
	return overview
}

// StartServers starts the servers of the thread's folder if the person trusts their commands, counting those in
// trusted. Otherwise it starts nothing and returns the commands to show them.
func (t *Thread) StartServers(trusted []string) (untrusted []string, err error) {
	projectDir, err := t.projectDir()
	if err != nil {
		return nil, err
	}
	plan, err := devserver.PlanFor(t.Dir)
	if err != nil {
		return nil, err
	}
	commands := t.host.Trust.Untrusted(projectDir, plan.Commands())
	// The files may have changed while the person was reading.
	if shown := texts(commands); len(shown) > 0 && !slices.Equal(shown, trusted) {
		return shown, nil
	}
	if err := t.host.Trust.Grant(projectDir, commands); err != nil {
		return nil, err
	}
	t.shared.options.LoginPath()
	if err := t.host.Servers.Start(plan); err != nil {
		return nil, err
	}
	go t.openWhenReady()
	return nil, nil
}

// openWhenReady shows the app once its servers are up, unless the thread has a page by then.
func (t *Thread) openWhenReady() {
	if t.host.Servers.Settle(t.ctx, t.Dir) != nil || len(t.host.Servers.Status(t.Dir)) == 0 {
		return
	}
	base, found := t.host.Servers.Base(t.ctx, t.Dir)
	if pane, err := t.Pane(); found && err == nil && t.stored().URL == "" {
		_ = pane.Navigate(base) // the list of servers offers it too
	}
}
