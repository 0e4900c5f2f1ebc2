package windowless

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"porthole/browserpane"
)

// IdleLimit is how long a private page is kept without a call.
const IdleLimit = 15 * time.Minute

// Private is a page in a browser of its own, with empty storage. It is made on demand and released when idle.
type Private struct {
	idleLimit time.Duration
	onRelease func()

	mu      sync.Mutex
	browser *browserpane.Browser
	pane    *browserpane.Pane
	users   int
	idle    *time.Timer
	closed  bool
}

// NewPrivate starts nothing yet. onRelease is called before each browser is freed.
func NewPrivate(idleLimit time.Duration, onRelease func()) *Private {
	p := &Private{idleLimit: idleLimit, onRelease: onRelease}
	p.idle = time.AfterFunc(idleLimit, p.ReleaseIfUnused)
	return p
}

// Warm starts the page in the background, so that the first call does not wait for all of that.
func (p *Private) Warm() {
	go func() {
		ctx, done := context.WithCancel(context.Background())
		defer done()
		if _, pane, err := p.Use(ctx); err == nil { // the first call tries again, and reports
			_ = pane.Warm()
		}
	}()
}

// Use gives the browser and its page, which are kept at least until ctx ends.
func (p *Private) Use(ctx context.Context) (*browserpane.Browser, *browserpane.Pane, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, nil, errors.New("the private browser has been closed")
	}
	if err := Failure(); err != nil {
		return nil, nil, fmt.Errorf("%w, so its pages are lost: restart porthole mcp, or run porthole browser open again", err)
	}
	if p.browser == nil {
		browser, err := newBrowser(Options{})
		if err != nil {
			return nil, nil, err
		}
		if p.pane, err = browser.NewPane(browserpane.PaneOptions{}); err != nil {
			browser.Close()
			return nil, nil, err
		}
		p.browser = browser
	}
	p.users++
	context.AfterFunc(ctx, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.users--
		p.idle.Reset(p.idleLimit)
	})
	return p.browser, p.pane, nil
}

// ReleaseIfUnused frees the browser unless a call is using it. The next use starts an empty one.
func (p *Private) ReleaseIfUnused() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.users == 0 {
		p.release()
	}
}

// Close frees the browser for good.
func (p *Private) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.idle.Stop()
	p.release()
}

func (p *Private) release() {
	if p.browser != nil {
		p.onRelease()
		p.browser.Close()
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
