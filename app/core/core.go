// Package core starts and stops the app, and finds each thread's workspace. It knows nothing of the window, which is
// only one of its clients.
package core

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"porthole/app/control"
	"porthole/app/events"
	"porthole/app/home"
	"porthole/app/settings"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/threads/agent"
	"porthole/app/threads/terminal"
	"porthole/app/workspace"
	"porthole/browserpane/engine"
	"porthole/gateway"
)

// App holds every service.
type App struct {
	Dirs     home.Dirs
	Bus      *events.Bus
	Store    *store.Store
	Settings *settings.File
	Threads  *threads.Service

	// Commands is the control socket, if the caller has already taken it.
	Commands *control.Listener

	// These are set by Start.
	Engine   engine.Engine
	Shared   *workspace.Shared
	Terminal *terminal.Service

	loginPath sync.Once

	mu         sync.Mutex
	workspaces map[string]*workspace.Thread // nil once the app closes
}

// The events about the app as a whole.
var (
	SettingsChanged = events.NewTopic[settings.Settings]("settings.changed")
	Started         = events.NewTopic[struct{}]("app.started")
	RaiseWanted     = events.NewTopic[struct{}]("window.raise")
)

// Open loads what is stored. Nothing runs until Start.
func Open(dirs home.Dirs) (*App, error) {
	a := &App{Dirs: dirs, Bus: new(events.Bus)}
	var err error
	if a.Settings, err = settings.Open(dirs.Config); err != nil {
		return nil, err
	}
	a.Settings.OnChange(func(current settings.Settings) { SettingsChanged.Publish(a.Bus, current) })
	if a.Store, err = store.Open(dirs.Data); err != nil {
		return nil, err
	}
	options := threads.Options{Programs: a.Agents, WorktreeDir: filepath.Join(dirs.Data, "worktrees")}
	if a.Threads, err = threads.New(a.Store, a.Bus, options); err != nil {
		a.Store.Close()
		return nil, err
	}
	return a, nil
}

// Start starts everything that needs a browser engine. Close must be called even if it fails.
func (a *App) Start(browserEngine engine.Engine) (err error) {
	a.Engine, a.workspaces = browserEngine, map[string]*workspace.Thread{}
	go a.LoginPath()
	a.Shared, err = workspace.Start(workspace.Options{
		Dirs: a.Dirs, Threads: a.Threads, Store: a.Store, Bus: a.Bus, Settings: a.Settings, Engine: browserEngine,
		LoginPath: a.LoginPath, Open: a.OpenWorkspaces,
		Inbox: func(threadID string) ([]gateway.InboxItem, int, error) { return a.Terminal.Inbox(threadID) },
	})
	if err != nil {
		return err
	}
	a.followThreads()
	a.Terminal = terminal.New(terminal.Options{
		Threads: a.Threads, Store: a.Store, Untested: a.Shared.Untested,
		Workspace: func(threadID string) (terminal.Workspace, error) { return a.Workspace(threadID) },
	})
	if a.Commands == nil {
		if a.Commands, err = control.App(a.Dirs.Runtime).Listen(); err != nil {
			return err
		}
	}
	a.Commands.Serve(a.answerCommand)
	Started.Publish(a.Bus, struct{}{})
	return nil
}

func (a *App) answerCommand(ctx context.Context, request control.Request) (control.Response, control.Session, error) {
	switch request.Op {
	case control.OpPing:
		return control.Response{}, nil, nil
	case control.OpOpen:
		return control.Response{}, nil, a.Raise(request.Dir)
	default:
		return a.Terminal.Handle(ctx, request)
	}
}

// LoginPath returns once PATH includes the login shell's folders.
func (a *App) LoginPath() {
	a.loginPath.Do(func() { os.Setenv("PATH", agent.LoginPath(context.Background())) })
}

// Agents lists the coding agents, installed or not.
func (a *App) Agents() []agent.Program {
	a.LoginPath()
	return agent.Catalog(a.Settings.Get().Agents)
}

// Raise brings the window to the front, on the project in dir unless that is "".
func (a *App) Raise(dir string) error {
	RaiseWanted.Publish(a.Bus, struct{}{})
	if dir == "" {
		return nil
	}
	_, err := a.Threads.OpenProject(dir)
	return err
}

// Close stops the turns, then the services in the reverse of their starting order.
func (a *App) Close() {
	a.Threads.Close()
	if a.Terminal != nil && a.Commands != nil {
		a.Commands.Close()
	}
	if a.closeWorkspaces(); a.Shared != nil {
		a.Shared.Close()
	}
	a.Store.Close()
}
