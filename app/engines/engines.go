// Package engines chooses the browser engines for all that has no window, and starts them. Each back end has a file
// here, built only where it can run, with its checks for `porthole doctor`.
package engines

import (
	"context"
	"fmt"
	"slices"

	"porthole/app/project"
	"porthole/app/settings"
	"porthole/browserpane"
)

// A Name is an engine's, as flags and settings have it.
type Name string

// The engines.
const (
	WebKit   Name = "webkit"
	Chromium Name = "chromium"
)

// Title is the name for messages.
func (n Name) Title() string { return map[Name]string{WebKit: "WebKit", Chromium: "Chromium"}[n] }

type backend struct {
	open  func(settings.Settings) (*browserpane.Browser, error)
	stop  func()
	check func(context.Context, settings.Settings) []Finding
}

var (
	// backends are those that this build has.
	backends = map[Name]backend{}
	// webkitAlive ends, with the reason as its cause, when WebKit has stopped for good.
	webkitAlive = context.Background()
)

// Default is WebKit where that is built in.
func Default() Name {
	if _, built := backends[WebKit]; built {
		return WebKit
	}
	return Chromium
}

// OfProject returns the engines in the settings of the project in dir, or else the default. missing are those that this
// build lacks, since a team shares its settings between systems.
func OfProject(dir string) (names, missing []Name) {
	if names, missing = listed(dir); len(names) == 0 {
		names = []Name{Default()}
	}
	return names, missing
}

// First is the engine of a project's private browser.
func First(dir string) Name {
	names, _ := OfProject(dir)
	return names[0]
}

// Listed is OfProject without the default.
func Listed(dir string) []Name {
	names, _ := listed(dir)
	return names
}

func listed(dir string) (names, missing []Name) {
	config, _ := project.Load(dir) // whatever starts its servers reports that
	for _, name := range config.Engines {
		if _, built := backends[Name(name)]; built {
			names = append(names, Name(name))
		} else {
			missing = append(missing, Name(name))
		}
	}
	return names, missing
}

// Named checks the engines that a flag asks for.
func Named(asked ...Name) (names []Name, _ error) {
	for _, name := range asked {
		if _, built := backends[name]; name.Title() == "" {
			return nil, fmt.Errorf("--engine is webkit or chromium, not %q", name)
		} else if !built {
			return nil, fmt.Errorf("this build of Porthole has no %s: use --engine chromium, or the Linux build that has the window", name.Title())
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// NewBrowser returns one with empty storage. WebKit then runs until Stop, and Chromium until Close.
func NewBrowser(name Name, current settings.Settings) (*browserpane.Browser, error) {
	if _, err := Named(name); err != nil {
		return nil, err
	}
	browser, err := backends[name].open(current)
	if err == nil {
		browser.SetAllowedHosts(current.AllowedHosts)
	}
	return browser, err
}

// Stop ends the engines that were started. The process must be about to exit.
func Stop() {
	for _, b := range backends {
		b.stop()
	}
}

// Failure says why WebKit has stopped for good, or is nil. Only a new process can start it again.
func Failure() error { return context.Cause(webkitAlive) }

// UntilFailure returns a context that ends with ctx, or when the browser's engine stops, with the reason as its cause.
func UntilFailure(ctx context.Context, browser *browserpane.Browser) (context.Context, func()) {
	alive := browser.Alive()
	if alive.Done() == nil {
		alive = webkitAlive
	}
	// As a child of alive it has ended before the pages are reported as crashed, so no journey gets the blame.
	both, cancel := context.WithCancelCause(alive)
	stop := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	return withValues{both, ctx}, func() {
		stop()
		cancel(nil)
	}
}

// withValues adds another context's values.
type withValues struct {
	context.Context
	values context.Context
}

func (c withValues) Value(key any) any {
	if value := c.Context.Value(key); value != nil {
		return value
	}
	return c.values.Value(key)
}
