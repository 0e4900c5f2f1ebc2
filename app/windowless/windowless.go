// Package windowless starts browsers for the commands that have no window. They need no display.
package windowless

import (
	"context"
	"sync"
	"sync/atomic"

	"porthole/app/home"
	"porthole/app/settings"
	"porthole/browserpane"
	"porthole/browserpane/webkit"
)

var (
	started atomic.Bool
	// WebKit starts once in a process.
	startEngine = sync.OnceValues(func() (*webkit.Engine, error) {
		started.Store(true)
		return webkit.StartWindowless()
	})
)

// Stop ends WebKit and its display, if they were started. The process must be about to exit.
var Stop = sync.OnceFunc(func() {
	if !started.Load() {
		return
	}
	if engine, err := startEngine(); err == nil {
		engine.Close()
	}
})

// Failure says why the engine has stopped for good, or is nil. Only a new process can start it again.
func Failure() error { return context.Cause(webkit.Alive()) }

// UntilFailure returns a context that ends with ctx, or with the Failure as its cause. It has none of ctx's values.
func UntilFailure(ctx context.Context) (context.Context, func()) {
	// As a child of Alive it has ended before the pages are reported as crashed, so no journey gets the blame.
	both, cancel := context.WithCancelCause(webkit.Alive())
	stop := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	return both, func() {
		stop()
		cancel(nil)
	}
}

// Options configure a browser.
type Options struct {
	// Dir keeps its profiles. If empty, nothing outlives it.
	Dir string
}

// Browser is the one browser of a command that exits when it is done.
type Browser struct{ *browserpane.Browser }

// Start returns a browser in which the hosts of the person's settings count as local.
func Start(options Options) (*Browser, error) {
	browser, err := newBrowser(options)
	if err != nil {
		Stop()
		return nil, err
	}
	return &Browser{browser}, nil
}

// Close ends the browser, and WebKit with it.
func (b *Browser) Close() {
	b.Browser.Close()
	Stop()
}

// SandboxProblem says why pages run without WebKit's sandbox, or is empty if they have it.
func SandboxProblem() (string, error) {
	engine, err := startEngine()
	if err != nil {
		return "", err
	}
	return engine.SandboxProblem(), nil
}

// NewBrowser returns one with empty storage, which leaves the engine running when it closes.
func NewBrowser() (*browserpane.Browser, error) { return newBrowser(Options{}) }

func newBrowser(options Options) (*browserpane.Browser, error) {
	current, err := Settings()
	if err != nil {
		return nil, err
	}
	engine, err := startEngine()
	if err != nil {
		return nil, err
	}
	browser, err := browserpane.New(engine, browserpane.Options{Dir: options.Dir})
	if err != nil {
		return nil, err
	}
	browser.SetAllowedHosts(current.AllowedHosts)
	return browser, nil
}

// Settings reads the person's settings afresh, since the app may change them while a command runs.
func Settings() (settings.Settings, error) {
	dirs, err := home.Find()
	if err != nil {
		return settings.Settings{}, err
	}
	file, err := settings.Open(dirs.Config)
	if err != nil {
		return settings.Settings{}, err
	}
	return file.Get(), nil
}
