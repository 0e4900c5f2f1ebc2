// Package workbenches gives each thread of the app its journey workbench, and does there what the person asks for.
package workbenches

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"porthole/app/devserver"
	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane"
	"porthole/journeys/draft"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
	"porthole/journeys/workbench"
)

// These events carry a thread's id.
var (
	// ListChanged is published when a thread's journeys, or their results, have changed.
	ListChanged = events.NewTopic[string]("journeys.listChanged")
	// DraftChanged is a topic apart, since a draft can be long and a replay reports each of its steps.
	DraftChanged = events.NewTopic[string]("journeys.draftChanged")
	// Changed is published when a thread's workbench.State has changed.
	Changed = events.NewTopic[string]("journeys.changed")
)

// Panes is what this package needs of the threads' browsers.
type Panes interface {
	Browser() *browserpane.Browser
	Pane(threadID string) (*browserpane.Pane, error)
}

// Options are what a Service works with. All are required.
type Options struct {
	Threads *threads.Service
	Store   *store.Store
	Bus     *events.Bus
	Panes   Panes
	// Point lets the person point at one element.
	Point func(ctx context.Context, threadID string) (browserpane.Target, error)
	// Base gives the site of a thread's app, or "".
	Base func(ctx context.Context, threadID, recorded string) string
	Wrap func(threadID string) replay.Wrap
}

// A Service holds the workbenches of all threads.
type Service struct {
	options Options
	spare   *replay.Stagehand

	mu        sync.Mutex
	benches   map[string]*bench
	checkouts map[string]*checkout
	secrets   map[string]*secrets.Store // by project
}

// bench is one thread's workbench, with what only the app knows of it.
type bench struct {
	*workbench.Workbench
	threadID string
	checkout *checkout
	// ctx ends with the thread.
	ctx context.Context
	end context.CancelFunc

	// declined holds the digests of the journeys that the person has left out of automatic replays.
	declined sync.Map
}

// New returns a Service, which must be closed.
func New(options Options) *Service {
	s := &Service{
		options: options, spare: replay.NewStagehand(options.Panes.Browser()),
		benches: map[string]*bench{}, checkouts: map[string]*checkout{}, secrets: map[string]*secrets.Store{},
	}
	options.Threads.OnDelete(func(thread threads.Thread) { s.drop(thread.ID) })
	return s
}

// For returns a thread's workbench.
func (s *Service) For(threadID string) (*workbench.Workbench, error) {
	b, err := s.bench(threadID)
	if err != nil {
		return nil, err
	}
	return b.Workbench, nil
}

func (s *Service) bench(threadID string) (*bench, error) {
	thread, err := s.options.Threads.Get(threadID)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.benches[threadID]; b != nil {
		return b, nil
	}
	kept, err := s.options.Store.JourneyDraft(threadID)
	if err != nil {
		return nil, err
	}
	if s.secrets[thread.ProjectID] == nil {
		s.secrets[thread.ProjectID] = secrets.Open(thread.Folder)
	}
	b := &bench{threadID: threadID, checkout: s.checkoutOf(thread)}
	b.ctx, b.end = context.WithCancel(context.Background())
	b.Workbench = workbench.New(workbench.Config{
		Dir:        thread.Folder,
		Background: s.background(threadID),
		Base:       func(ctx context.Context, recorded string) string { return s.options.Base(ctx, threadID, recorded) },
		CheckSite:  devserver.SiteCheck(thread.Folder),
		Wrap:       s.options.Wrap(threadID),
		Secrets:    s.secrets[thread.ProjectID],
		Results:    b.checkout,
		Draft:      kept,
		KeepDraft:  func(d draft.Draft) { s.keepDraft(threadID, d) },
		OnChange:   func() { Changed.Publish(s.options.Bus, threadID) },
		OnResult:   func(result replay.Result) { s.announce(threadID, result) },
	})
	s.benches[threadID] = b
	return b, nil
}

func (s *Service) keepDraft(threadID string, d draft.Draft) {
	logFailure("keep the draft", s.options.Store.SaveJourneyDraft(threadID, d))
	DraftChanged.Publish(s.options.Bus, threadID)
}

// background gives pages out of sight. One that shares storage is in the profile of the thread's own browser.
func (s *Service) background(threadID string) replay.Stage {
	return func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
		if !shared {
			return s.spare.Clean(ctx)
		}
		pane, err := s.options.Panes.Pane(threadID)
		if err != nil {
			return nil, nil, err
		}
		return s.spare.InProfile(ctx, pane.State().Profile)
	}
}

func (s *Service) drop(threadID string) {
	s.mu.Lock()
	b := s.benches[threadID]
	delete(s.benches, threadID)
	var unused []*checkout
	for folder, c := range s.checkouts {
		if len(s.threadsIn(c)) == 0 {
			unused = append(unused, c)
			delete(s.checkouts, folder)
		}
	}
	s.mu.Unlock()
	if b != nil {
		b.end()
	}
	for _, c := range unused {
		c.stopWatching()
	}
}

// Close stops every replay and watcher.
func (s *Service) Close() {
	s.mu.Lock()
	ids := slices.Collect(maps.Keys(s.benches))
	s.mu.Unlock()
	for _, id := range ids {
		s.drop(id)
	}
	s.spare.Close()
}

func logFailure(what string, err error) {
	if err != nil {
		slog.Error("journeys: cannot "+what, "error", err)
	}
}
