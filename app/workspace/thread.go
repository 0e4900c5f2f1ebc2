package workspace

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"porthole/app/afterturn/pictures"
	"porthole/app/errors/page"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/workspace/panes"
	"porthole/browserpane"
	"porthole/gateway"
	"porthole/journeys/draft"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

// A Thread is the workspace of one of the app's threads. It is safe for concurrent use.
type Thread struct {
	Workspace
	ID, ProjectID string

	shared     *Shared
	threads    *threads.Service
	checkout   *checkout
	pageErrors *page.Errors
	pictures   pictures.Pair
	// ctx ends with the workspace.
	ctx context.Context
	end context.CancelFunc

	// declined holds the digests of the journeys that the person has left out of automatic replays.
	declined sync.Map
	// cards keeps two calls that end together from overwriting each other's steps.
	cards sync.Mutex
	// showing is the finding that stands in place of the thread's own pages, or nil.
	showing atomic.Pointer[showing]
	// muted caches the labels of the muted errors, since a page may fail on every frame.
	muted atomic.Pointer[[]string]
	// usedAt is the time, in Unix nanoseconds, of the last input that was not made while pointing.
	usedAt atomic.Int64

	mu   sync.Mutex
	pane *panes.Pane
}

// Open makes a thread's workspace. Its page starts when it is first used.
func (s *Shared) Open(thread threads.Thread) (*Thread, error) {
	o := s.options
	kept, err := o.Store.JourneyDraft(thread.ID)
	if err != nil {
		return nil, err
	}
	t := &Thread{ID: thread.ID, ProjectID: thread.ProjectID, shared: s, threads: o.Threads, checkout: s.checkoutOf(thread)}
	t.pageErrors = page.New(s.Browser, t.isMuted)
	t.ctx, t.end = context.WithCancel(context.Background())
	t.pictures = pictures.Pair{Dir: thread.Folder, Servers: s.Servers, Browser: s.Browser, Save: s.Window.PictureSaver(t.ID)}
	err = t.assemble(s.Site(thread.Folder, func() string { return t.stored().URL }, t.allowCommands), parts{
		pane: func(ctx context.Context) (*browserpane.Pane, error) {
			if !isUnattended(ctx) {
				t.makeWay()
			}
			pane, err := t.Pane()
			return pane.Raw(), err
		},
		browser:  func() *browserpane.Browser { return s.Browser },
		spare:    func() *replay.PagePool { return s.spare },
		approved: t.gatesApproved, verifies: t.verifies, interruptible: t.checkout.beginComparison,
		journeys: workbench.Config{
			Secrets: t.checkout.secrets, Results: t.checkout, Draft: kept, OnResult: t.announce,
			OnChange: func() { JourneysChanged.Publish(o.Bus, t.ID) },
			KeepDraft: func(d draft.Draft) {
				err := o.Store.SaveJourneyDraft(t.ID, kept, d)
				if logFailure("keep the draft", err); err == nil {
					kept = d.Clone()
				}
				DraftChanged.Publish(o.Bus, t.ID)
			},
		},
		gateway: gateway.Config{
			Person: person{t}, Audit: t.audit, ServerSide: t.serverSide,
			ServerErrors: func(ctx context.Context) string { return t.ServerErrors.Report(ctx) },
			Inbox:        func() ([]gateway.InboxItem, int, error) { t.tellTerminal(); return o.Inbox(t.ID) },
			OnStatus:     func() { AccessChanged.Publish(o.Bus, t.ID) },
		},
		backlog: s.backlog(t.ID),
		output:  t.turnOutput(thread.Kind),
	})
	return t, err
}

// stored reads the thread afresh. It is zero once the thread has been deleted.
func (t *Thread) stored() threads.Thread {
	thread, _ := t.threads.Get(t.ID)
	return thread
}

// Pane returns the thread's pane. A new one has the thread's last address, which it loads when first shown or driven.
func (t *Thread) Pane() (pane *panes.Pane, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pane == nil && t.ctx.Err() == nil {
		t.pane, err = t.shared.Window.NewPane(t.ID, t.paneChanged)
		go t.followPerson()
	}
	return t.pane, cmp.Or(err, t.ctx.Err())
}

// OpenPane returns the thread's pane, or nil if it has none yet.
func (t *Thread) OpenPane() *panes.Pane {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pane
}

func (t *Thread) paneChanged(pane *browserpane.Pane, change browserpane.Change) {
	t.collectErrors(pane, change)
	// The page gets none of the clicks and keys with which the person points.
	if change.Kind != browserpane.PersonInput || t.OpenPane().Pointed(pane.LastInput()) {
		return
	}
	t.usedAt.Store(pane.LastInput().UnixNano())
	if pane.State().Local {
		t.checkout.walks.end()
	}
	// The person gets their data back as soon as they use a site on which a replay runs.
	go t.endRounds(t.ctx, pane, pane.LastInput(), "")
}

// lastUse is when the person last clicked or typed in their page, other than to point.
func (t *Thread) lastUse(pane *browserpane.Pane) time.Time {
	if input := pane.LastInput(); !t.OpenPane().Pointed(input) {
		return input
	}
	return time.Unix(0, t.usedAt.Load())
}

// ClosePage frees the page and forgets its address.
func (t *Thread) ClosePage() error {
	t.closePane()
	return t.threads.SetURL(t.ID, "")
}

func (t *Thread) closePane() {
	t.EndShowing()
	t.mu.Lock()
	pane := t.pane
	t.pane = nil
	t.mu.Unlock()
	if pane != nil {
		pane.Close()
	}
}

// Close ends the thread's calls, replays and page.
func (t *Thread) Close() {
	t.end()
	t.Gateway.Close()
	t.Journeys.RememberPerson(nil, false)
	t.closePane()
	t.flows.writing.Wait()
	t.host.guests.closeUnused()
}

func logFailure(what string, err error) {
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Error("cannot "+what, "error", err)
	}
}
