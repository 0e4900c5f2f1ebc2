// Package engines chooses the browser engine for the commands that have no window, and starts it. Each back end has a
// file here, built only where it can run, with its checks for `porthole doctor`.
package engines

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"porthole/browserpane"
	"porthole/browserpane/engine"
)

type backend struct {
	// start is called at most once in a process.
	start func() (running, error)
	// alive ends, with the reason as its cause, when the engine has stopped for good.
	alive context.Context
	check func(context.Context) []Finding
}

type running interface {
	engine.Engine
	Close()
}

var errNone = errors.New("this build of Porthole has no browser engine: use a Linux build with cgo, such as a release")

// chosen is replaced by the back end that this build has.
var chosen = backend{
	start: func() (running, error) { return nil, errNone },
	alive: context.Background(),
	check: func(context.Context) []Finding {
		return []Finding{{Name: "Engine", Text: errNone.Error(), Fatal: true}}
	},
}

var (
	started atomic.Bool
	start   = sync.OnceValues(func() (running, error) {
		started.Store(true)
		return chosen.start()
	})
)

// NewBrowser returns one with empty storage. It starts the engine, which runs until Stop.
func NewBrowser() (*browserpane.Browser, error) {
	e, err := start()
	if err != nil {
		return nil, err
	}
	return browserpane.New(e, browserpane.Options{})
}

// Stop ends the engine, if it was started. The process must be about to exit.
var Stop = sync.OnceFunc(func() {
	if !started.Load() {
		return
	}
	if e, err := start(); err == nil {
		e.Close()
	}
})

// Failure says why the engine has stopped for good, or is nil. Only a new process can start it again.
func Failure() error { return context.Cause(chosen.alive) }

// UntilFailure returns a context that ends with ctx, or with the Failure as its cause. It has none of ctx's values.
func UntilFailure(ctx context.Context) (context.Context, func()) {
	// As a child of alive it has ended before the pages are reported as crashed, so no journey gets the blame.
	both, cancel := context.WithCancelCause(chosen.alive)
	stop := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	return both, func() {
		stop()
		cancel(nil)
	}
}
