package replay

import (
	"context"
	"sync"
	"time"

	"porthole/browserpane"
)

const (
	// idleTime is how long an unused pane is kept. Reusing one saves starting its processes.
	idleTime = 45 * time.Second
	// resetTimeout bounds the emptying of a pane, which is closed instead if that fails.
	resetTimeout = 10 * time.Second
)

// InPage replays in a page that the caller holds. For a clean start, its tabs are set aside until the replay ends.
func InPage(page *browserpane.Page) PageSource {
	return func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
		if shared {
			if err := page.DropServiceWorkers(ctx); err != nil {
				return nil, nil, err
			}
			return page, page.SetOverridesAside(), nil
		}
		return page, page.SetAside(), nil
	}
}

// A PagePool supplies off-screen pages, and reuses their panes.
type PagePool struct {
	browser *browserpane.Browser
	// beforeWrite is the panes' PaneOptions.BeforeWrite.
	beforeWrite func() error

	mu     sync.Mutex
	idle   map[*browserpane.Pane]*time.Timer
	closed bool
}

// NewPagePool returns a PagePool, which must be closed.
func NewPagePool(browser *browserpane.Browser) *PagePool {
	return &PagePool{browser: browser, idle: map[*browserpane.Pane]*time.Timer{}}
}

// Page is a [PageSource] whose shared storage is the browser's shared profile.
func (p *PagePool) Page(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
	if shared {
		return p.InProfile(ctx, browserpane.SharedProfile)
	}
	return p.Clean(ctx)
}

// InProfile gives a page with the cookies and storage of a profile.
func (p *PagePool) InProfile(ctx context.Context, profile string) (*browserpane.Page, func(), error) {
	pane, err := p.browser.NewPane(browserpane.PaneOptions{Profile: profile})
	if err != nil {
		return nil, nil, err
	}
	page, err := pane.Guard().Drive(ctx, "a replay")
	if err == nil {
		err = page.DropServiceWorkers(ctx)
	}
	if err != nil {
		pane.Close()
		return nil, nil, err
	}
	return page, pane.Close, nil
}

// Clean gives a page with empty cookies and storage of its own.
func (p *PagePool) Clean(ctx context.Context) (*browserpane.Page, func(), error) {
	pane, err := p.idleOrNew()
	if err != nil {
		return nil, nil, err
	}
	page, err := pane.Guard().Drive(ctx, "a replay")
	if err != nil {
		pane.Close()
		return nil, nil, err
	}
	return page, func() {
		// Emptying it now also keeps the app's page from running on after its replay.
		ctx, cancel := context.WithTimeout(context.Background(), resetTimeout)
		defer cancel()
		err := page.Reset(ctx)
		page.Release()
		if err != nil || !p.keep(pane) {
			pane.Close()
		}
	}, nil
}

func (p *PagePool) idleOrNew() (*browserpane.Pane, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for pane, expiry := range p.idle {
		delete(p.idle, pane)
		if expiry.Stop() {
			return pane, nil
		}
	}
	return p.browser.NewPane(browserpane.PaneOptions{Profile: browserpane.PrivateProfile, BeforeWrite: p.beforeWrite})
}

func (p *PagePool) keep(pane *browserpane.Pane) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.idle[pane] = time.AfterFunc(idleTime, pane.Close)
	}
	return !p.closed
}

// Close closes the panes that are kept.
func (p *PagePool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for pane, expiry := range p.idle {
		expiry.Stop()
		pane.Close()
	}
	clear(p.idle)
}
