package workspace

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"porthole/app/engines"
	"porthole/app/project"
	"porthole/browserpane"
	"porthole/gateway"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

// IdleLimit is how long a private page is kept without a call.
const IdleLimit = 15 * time.Minute

// A Private workspace has a browser of its own, with empty storage. That is made on demand and released when idle.
type Private struct {
	Workspace

	browsers  Browsers
	idleLimit time.Duration

	mu      sync.Mutex
	browser *browserpane.Browser
	pane    *browserpane.Pane
	spare   *replay.PagePool
	users   int
	idle    *time.Timer
	closed  bool
}

// Browsers makes browsers that need no window.
type Browsers struct {
	// Engine is that of the browsers. If empty, it is WebKit.
	Engine engines.Name
	New    func() (*browserpane.Browser, error)
	// Failure says why the engine has stopped for good, or is nil.
	Failure func() error
}

// Hooks is what another process, which follows the agent's turns, tells a private workspace.
type Hooks interface {
	// InTurn reports whether a turn is under way. It waits for a baseline that is being taken.
	InTurn() bool
	// TakeReport hands over the whole of a failure report that a hook had to shorten, or "".
	TakeReport() string
	// Yield ends an idle walk that puts data back, and returns once it has.
	Yield()
}

// Private returns a workspace for the project in dir. It starts nothing yet. hooks may be nil.
func (h *Host) Private(dir string, browsers Browsers, idleLimit time.Duration, hooks Hooks) (*Private, error) {
	own := parts{verifies: func() bool { return hooks != nil && hooks.InTurn() }, backlog: h.backlog(keyOf(dir))}
	if hooks != nil {
		own.gateway.Inbox = func() (items []gateway.InboxItem, _ int, _ error) {
			if report := hooks.TakeReport(); report != "" {
				items = append(items, gateway.InboxItem{Text: report, FromPage: true})
			}
			return items, 0, nil
		}
	}
	return h.private(dir, browsers, idleLimit, own, hooks)
}

func (h *Host) private(dir string, browsers Browsers, idleLimit time.Duration, own parts, hooks Hooks) (*Private, error) {
	p := &Private{browsers: browsers, idleLimit: idleLimit}
	p.engine = browsers.Engine
	p.idle = time.AfterFunc(idleLimit, p.ReleaseIfUnused)
	own.pane = func(ctx context.Context) (*browserpane.Pane, error) {
		if hooks != nil {
			hooks.Yield() // this may be an agent without hooks, whose turns nobody sees
		}
		return p.Use(ctx)
	}
	own.approved = func(context.Context, *library.Plan) bool { return false }
	own.browser = func() *browserpane.Browser {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.browser
	}
	own.spare = func() *replay.PagePool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.spare
	}
	return p, p.assemble(h.Site(dir, p.Address, p.allowTrusted), own)
}

// Untrusted returns those of the commands that the person has trusted neither in dir nor in the project whose git
// worktree that is.
func (h *Host) Untrusted(dir string, commands []project.Command) []project.Command {
	return h.Trust.Untrusted(secrets.ProjectKey(dir), h.Trust.Untrusted(dir, commands))
}

// allowTrusted runs only commands that the person has trusted, since an agent could write them.
func (p *Private) allowTrusted(_ context.Context, commands []project.Command) error {
	if len(p.host.Untrusted(p.Dir, commands)) > 0 {
		return fmt.Errorf("the project's commands have not been trusted: that takes a person, who runs `porthole trust` in %s", p.Dir)
	}
	return nil
}

// Warm starts the page in the background, so that the first call does not wait for all of that.
func (p *Private) Warm() {
	go func() {
		ctx, done := context.WithCancel(context.Background())
		defer done()
		if pane, err := p.Use(ctx); err == nil { // the first call tries again, and reports
			_ = pane.Warm()
		}
	}()
}

// Use gives the page, which is kept at least until ctx ends.
func (p *Private) Use(ctx context.Context) (*browserpane.Pane, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errors.New("the private browser has been closed")
	}
	if err := p.browsers.Failure(); err != nil {
		return nil, fmt.Errorf("%w, so its pages are lost: restart porthole mcp, or run porthole browser open again", err)
	}
	if p.browser != nil && p.browser.Alive().Err() != nil {
		err := context.Cause(p.browser.Alive())
		p.releaseLocked()
		return nil, fmt.Errorf("%w, so %w", err, gateway.ErrBrowserLost)
	}
	if p.browser == nil {
		browser, err := p.browsers.New()
		if err != nil {
			return nil, err
		}
		if p.pane, err = browser.NewPane(browserpane.PaneOptions{}); err != nil {
			engines.Close(browser)
			return nil, err
		}
		p.browser, p.spare = browser, replay.NewPagePool(browser)
	}
	p.browser.SetAllowedHosts(p.host.Settings().AllowedHosts)
	p.users++
	context.AfterFunc(ctx, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.users--
		p.idle.Reset(p.idleLimit)
	})
	return p.pane, nil
}

// ReleaseIfUnused frees the browser unless a call is using it. The next use starts an empty one.
func (p *Private) ReleaseIfUnused() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.users == 0 {
		p.releaseLocked()
	}
}

// Close ends the calls, and frees the browser for good.
func (p *Private) Close() {
	p.Gateway.Close()
	p.flows.writing.Wait()
	p.host.guests.closeUnused()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.idle.Stop()
	p.releaseLocked()
}

func (p *Private) releaseLocked() {
	if p.browser != nil {
		p.Journeys.EndMending()
		p.spare.Close()
		engines.Close(p.browser)
		p.browser, p.pane = nil, nil
	}
}

// Address is that of the page, or "" while there is none.
func (p *Private) Address() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pane == nil {
		return ""
	}
	return p.pane.State().URL
}
