// Package core puts the app together. It knows nothing of the window, which is only one of its clients.
package core

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"porthole/app/agent"
	"porthole/app/control"
	"porthole/app/events"
	"porthole/app/home"
	"porthole/app/settings"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane/engine"
)

// App holds every service. Each area has a file here that declares its parts and starts them.
type App struct {
	Dirs     home.Dirs
	Bus      *events.Bus
	Store    *store.Store
	Settings *settings.File
	Threads  *threads.Service

	// Commands is the control socket, if the caller has already taken it.
	Commands *control.Listener

	// These are set by Start.
	Engine engine.Engine
	paneParts
	serverParts
	journeyParts
	gatewayParts

	loginPath sync.Once
	closers   []func()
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
func (a *App) Start(browserEngine engine.Engine) error {
	a.Engine = browserEngine
	go a.LoginPath()
	for _, start := range []func() error{a.startPanes, a.startServers, a.startJourneys, a.startGateway} {
		if err := start(); err != nil {
			return err
		}
	}
	Started.Publish(a.Bus, struct{}{})
	return nil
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

func (a *App) onClose(stop func()) { a.closers = append(a.closers, stop) }

// Close stops the turns, then the services in the reverse of their starting order.
func (a *App) Close() {
	a.Threads.Close()
	for _, stop := range slices.Backward(a.closers) {
		stop()
	}
	a.Store.Close()
}
