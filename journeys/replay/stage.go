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
	// resetPatience bounds the emptying of a pane, which is closed instead if that fails.
	resetPatience = 10 * time.Second
)

// On is the stage of a page that someone already holds. Its own tabs are set aside for a clean start.
func On(page *browserpane.Page) Stage {
	return func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
		if shared {
			return page, func() {}, page.DropServiceWorkers(ctx)
		}
		return page, page.SetAside(), nil
	}
}

// A Stagehand supplies pages that nobody is looking at.
type Stagehand struct {
	browser *browserpane.Browser

	mu     sync.Mutex
	idle   map[*browserpane.Pane]*time.Timer
	closed bool
}

// NewStagehand returns a Stagehand, which must be closed.
func NewStagehand(browser *browserpane.Browser) *Stagehand {
	return &Stagehand{browser: browser, idle: map[*browserpane.Pane]*time.Timer{}}
}

// Stage is a [Stage] whose shared storage is the browser's shared profile.
func (h *Stagehand) Stage(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
	if shared {
		return h.InProfile(ctx, browserpane.SharedProfile)
	}
	return h.Clean(ctx)
}

// InProfile gives a page with the cookies and storage of a profile.
func (h *Stagehand) InProfile(ctx context.Context, profile string) (*browserpane.Page, func(), error) {
	pane, err := h.browser.NewPane(browserpane.PaneOptions{Profile: profile})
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
func (h *Stagehand) Clean(ctx context.Context) (*browserpane.Page, func(), error) {
	pane, err := h.take()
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
		ctx, cancel := context.WithTimeout(context.Background(), resetPatience)
		defer cancel()
		err := page.Reset(ctx)
		page.Release()
		if err != nil || !h.keep(pane) {
			pane.Close()
		}
	}, nil
}

func (h *Stagehand) take() (*browserpane.Pane, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for pane, expiry := range h.idle {
		delete(h.idle, pane)
		if expiry.Stop() {
			return pane, nil
		}
	}
	return h.browser.NewPane(browserpane.PaneOptions{Profile: browserpane.PrivateProfile})
}

func (h *Stagehand) keep(pane *browserpane.Pane) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.closed {
		h.idle[pane] = time.AfterFunc(idleTime, pane.Close)
	}
	return !h.closed
}

// Close closes the panes that are kept.
func (h *Stagehand) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	for pane, expiry := range h.idle {
		expiry.Stop()
		pane.Close()
	}
	clear(h.idle)
}
