package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"porthole/app/errors/traces"
	"porthole/app/events"
	"porthole/app/home"
	"porthole/app/project/devserver"
	"porthole/app/project/samedata"
	"porthole/app/settings"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/workspace/panes"
	"porthole/browserpane"
	"porthole/browserpane/engine"
	"porthole/gateway"
	"porthole/gateway/transport"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

// OTLPAddress is OTLP's standard one, where a server that the person starts sends its spans unless told otherwise.
const OTLPAddress = "127.0.0.1:4318"

// Options are what the app's workspaces work with. All are required.
type Options struct {
	Dirs     home.Dirs
	Threads  *threads.Service
	Store    *store.Store
	Bus      *events.Bus
	Settings *settings.File
	Engine   engine.Engine
	// LoginPath returns once PATH includes the login shell's folders.
	LoginPath func()
	// Inbox hands over what waits for a terminal thread's agent.
	Inbox func(threadID string) ([]gateway.InboxItem, int, error)
	// Open lists the workspaces that are open.
	Open func() []*Thread
}

// Shared is the app's [Host], with all else that its workspaces share.
type Shared struct {
	*Host
	Browser *browserpane.Browser
	Window  *panes.Window

	options      Options
	mcp          *transport.Server
	spare        *replay.PagePool
	activeRounds atomic.Pointer[[]samedata.Round]
	closers      []func()

	mu        sync.Mutex
	checkouts map[string]*checkout
	secrets   map[string]*secrets.Store // by project
}

// Start starts the browser and the listeners. Close must be called even if it fails.
func Start(o Options) (s *Shared, err error) {
	s = &Shared{options: o, checkouts: map[string]*checkout{}, secrets: map[string]*secrets.Store{}}
	s.Host = NewHost(o.Dirs, o.Settings.Get, devserver.Options{
		Env:      func(_, server string) []string { return s.Traces.Env(server) },
		OnChange: func(dir string) { ServersChanged.Publish(o.Bus, dir) },
	})
	s.Browser, err = browserpane.New(o.Engine, browserpane.Options{
		Dir: filepath.Join(o.Dirs.Data, "browser"), DownloadDir: filepath.Join(o.Dirs.Data, "downloads"), BeforeRequest: s.beforeRequest,
	})
	if err != nil {
		return s, err
	}
	s.Window, s.spare = panes.NewWindow(s.Browser, o.Threads, o.Store, o.Bus, s.panes), replay.NewPagePool(s.Browser)
	s.closers = append(s.closers, s.Browser.Close, s.spare.Close)
	if s.Traces, err = traces.Listen(OTLPAddress); err != nil {
		return s, err
	}
	s.closers = append(s.closers, s.Traces.Close, s.Servers.Close)
	if s.mcp, err = transport.Listen(); err != nil {
		return s, err
	}
	s.closers = append(s.closers, func() { _ = s.mcp.Close() }) // it fails only if the listener is already closed

	s.follow(o.Settings.Get())
	o.Settings.OnChange(s.follow)
	for _, thread := range o.Threads.List() {
		s.markCutTurn(thread.ID)
	}
	stop, err := s.Data.Watch(func(active []samedata.Round) {
		s.activeRounds.Store(&active)
		DataChanged.Publish(o.Bus, struct{}{})
	})
	if err == nil {
		s.closers = append(s.closers, stop)
	}
	return s, err
}

func (s *Shared) follow(current settings.Settings) {
	s.Browser.SetAllowedHosts(current.AllowedHosts)
	s.Window.ForgetRefusals(current.AllowedHosts...)
	for _, t := range s.options.Open() {
		if current.GatewayOff {
			t.Gateway.Interrupt()
		}
	}
}

func (s *Shared) panes() (all []*panes.Pane) {
	for _, t := range s.options.Open() {
		if pane := t.OpenPane(); pane != nil {
			all = append(all, pane)
		}
	}
	return all
}

// Forget removes what was kept for a deleted thread, and ends its folder's servers if it was the last one there.
func (s *Shared) Forget(gone threads.Thread) {
	_ = os.Remove(s.backlog(gone.ID)) // there may be none
	logFailure("remove a thread's checkpoints", s.history(gone.ID, gone.Folder).Forget(context.Background()))
	if slices.ContainsFunc(s.options.Threads.List(), func(t threads.Thread) bool { return t.Folder == gone.Folder }) {
		return
	}
	s.Servers.Stop(gone.Folder)
	s.closeCheckouts(func(dir string) bool { return dir == gone.Folder })
}

// Close ends it all. The workspaces must have been closed.
func (s *Shared) Close() {
	s.closeCheckouts(func(string) bool { return true })
	for _, stop := range slices.Backward(s.closers) {
		stop()
	}
}
