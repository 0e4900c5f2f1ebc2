package core

import (
	"context"
	"slices"
	"sync/atomic"

	"porthole/app/devserver"
	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/samedata"
	"porthole/app/servererrors"
	"porthole/app/threads"
	"porthole/app/traces"
	"porthole/app/turn"
)

// ServersChanged carries the folder whose servers or recording proxy have changed.
var ServersChanged = events.NewTopic[string]("servers.changed")

// otlpAddress is OTLP's standard one, where a server that the person starts sends its spans unless told otherwise.
const otlpAddress = "127.0.0.1:4318"

type serverParts struct {
	Servers      *devserver.Manager
	Trust        project.Trust
	Data         samedata.Keeper
	ServerErrors *servererrors.Service
	Turns        *turn.Runner

	traces       *traces.Receiver
	activeRounds atomic.Pointer[[]samedata.Round]
	proxies      recordingProxies
}

func (a *App) startServers() (err error) {
	if a.traces, err = traces.Listen(otlpAddress); err != nil {
		return err
	}
	a.onClose(a.traces.Close)
	a.Trust = project.NewTrust(a.Dirs.Data)
	a.Servers = devserver.New(devserver.Options{
		Env:      func(_, server string) []string { return a.traces.Env(server) },
		OnChange: func(dir string) { ServersChanged.Publish(a.Bus, dir) },
	})
	a.onClose(a.Servers.Close)
	a.Threads.OnWorktreeSetup(a.setUpWorktree)
	a.Threads.OnDelete(func(gone threads.Thread) {
		if len(a.threadsIn(gone.Folder)) == 0 {
			a.Servers.Stop(gone.Folder)
			a.proxies.set(gone.Folder, nil)
		}
	})
	a.startServerErrors()
	a.startTurns()
	return a.startSameData()
}

func (a *App) threadsIn(dir string) []threads.Thread {
	return slices.DeleteFunc(a.Threads.List(), func(t threads.Thread) bool { return t.Folder != dir })
}

// ServersOverview is what the person sees of a thread's servers.
type ServersOverview struct {
	Sites   []devserver.Site   `json:"sites"`
	Started []devserver.Status `json:"started"`
	// Startable names the servers that File describes and that are not running.
	Startable []string `json:"startable"`
	File      string   `json:"file"`
	Problem   string   `json:"problem"` // with the project's settings
}

// ServersOf describes the servers of a thread's folder.
func (a *App) ServersOf(ctx context.Context, threadID string) (ServersOverview, error) {
	thread, err := a.Threads.Get(threadID)
	if err != nil {
		return ServersOverview{}, err
	}
	sites := a.Servers.Sites(ctx, thread.Folder)
	plan, err := devserver.PlanFor(thread.Folder)
	overview := ServersOverview{Sites: sites, Started: a.Servers.Status(thread.Folder), Startable: a.Servers.Startable(plan, sites), File: plan.File}
	if err != nil {
		overview.Problem = err.Error()
	}
	return overview, nil
}

// StartServers starts the servers of a thread's folder if the person trusts their commands, counting those in
// trusted. Otherwise it starts nothing and returns the commands to show them.
func (a *App) StartServers(threadID string, trusted []string) (untrusted []string, err error) {
	thread, projectDir, err := a.threadAndProject(threadID)
	if err != nil {
		return nil, err
	}
	plan, err := devserver.PlanFor(thread.Folder)
	if err != nil {
		return nil, err
	}
	commands := a.Trust.Untrusted(projectDir, plan.Commands())
	// The files may have changed while the person was reading.
	if shown := texts(commands); len(shown) > 0 && !slices.Equal(shown, trusted) {
		return shown, nil
	}
	if err := a.Trust.Grant(projectDir, commands); err != nil {
		return nil, err
	}
	a.LoginPath()
	if err := a.Servers.Start(plan); err != nil {
		return nil, err
	}
	go a.openWhenReady(thread)
	return nil, nil
}

// openWhenReady shows the app once its servers are up, unless the thread has a page by then.
func (a *App) openWhenReady(thread threads.Thread) {
	ctx := context.Background()
	if a.Servers.Settle(ctx, thread.Folder) != nil || len(a.Servers.Status(thread.Folder)) == 0 {
		return
	}
	base, found := a.Servers.Base(ctx, thread.Folder)
	if now, err := a.Threads.Get(thread.ID); found && err == nil && now.URL == "" {
		_ = a.OpenSite(thread.ID, base) // the list of servers offers it too
	}
}

// OpenSite shows a site in a thread's browser.
func (a *App) OpenSite(threadID, address string) error {
	pane, err := a.Panes.Pane(threadID)
	if err != nil {
		return err
	}
	return pane.Navigate(address)
}

// threadBaseURL returns the origin against which a thread's journeys run, or "" if there is none.
func (a *App) threadBaseURL(ctx context.Context, threadID, recorded string) string {
	thread, err := a.Threads.Get(threadID)
	if err != nil {
		return ""
	}
	return a.Servers.BaseFor(ctx, thread.Folder, recorded, thread.URL)
}
