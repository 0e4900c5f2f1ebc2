// Package threads runs the conversations: their drafts, turns, questions and agents.
package threads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads/agent"
)

// Status is what a thread is doing.
type Status string

// The statuses.
const (
	Idle    Status = "idle"
	Working Status = "working"
	Waiting Status = "waiting" // for the person to answer a question
)

// Thread is a stored thread with its present status.
type Thread struct {
	store.Thread
	Status Status `json:"status"`
	// Testing is set while the agent has finished, and what follows its turn still runs.
	Testing bool `json:"testing"`
	// Revision rises with each change since the app started, so that a reader can tell the later of two copies.
	Revision int `json:"revision"`
}

// The events about threads.
var (
	Changed = events.NewTopic[Thread]("thread.changed")
	Deleted = events.NewTopic[string]("thread.deleted")
	Shown   = events.NewTopic[string]("thread.shown")
)

// UntitledThread is a thread's title until its first message.
const UntitledThread = "New thread"

// Options configure a Service. A zero duration means the default.
type Options struct {
	// Programs lists the agents to choose from.
	Programs func() []agent.Program
	// WorktreeDir is where threads' worktrees go.
	WorktreeDir string
	// StartLimit is how long an agent may take to start.
	StartLimit time.Duration
	// SilenceLimit is how long an agent may say nothing in a turn before the person is told.
	SilenceLimit time.Duration
	// IdleLimit is how long an unused agent keeps running.
	IdleLimit time.Duration
}

// Service is safe for concurrent use. It calls hooks and publishes events with no lock held.
type Service struct {
	store   *store.Store
	bus     *events.Bus
	options Options

	ctx      context.Context
	shutDown context.CancelFunc
	workers  sync.WaitGroup

	mu    sync.Mutex
	live  map[string]*liveThread
	hooks hooks
}

// liveThread is a thread's state in memory, guarded by Service.mu.
type liveThread struct {
	saved    store.Thread
	revision int
	// ctx ends when the thread is deleted or the app closes.
	ctx context.Context
	end context.CancelFunc

	turn      *Turn
	questions map[int64]*pendingQuestion
	// worker is closed when the goroutine that works through the queue ends, and nil while there is none.
	worker chan struct{}
	// held keeps queued messages from being sent until the person says so.
	held bool

	agent         *agentRun
	controls      agent.Controls
	declinedTrust bool
}

func (s *Service) newLiveThread(saved store.Thread) *liveThread {
	l := &liveThread{saved: saved}
	l.ctx, l.end = context.WithCancel(s.ctx)
	return l
}

func (l *liveThread) testing() bool { return l.turn != nil && l.turn.agentIsDone() }

func (l *liveThread) view() Thread {
	status := Idle
	switch {
	case len(l.questions) > 0:
		status = Waiting
	case l.turn != nil || l.worker != nil:
		status = Working
	}
	return Thread{Thread: l.saved, Status: status, Testing: l.testing(), Revision: l.revision}
}

// New loads the stored threads, and marks the turns that the last run left unfinished.
func New(st *store.Store, bus *events.Bus, options Options) (*Service, error) {
	saved, err := st.Threads()
	if err != nil {
		return nil, err
	}
	options.StartLimit = cmp.Or(options.StartLimit, 90*time.Second)
	options.SilenceLimit = cmp.Or(options.SilenceLimit, 2*time.Minute)
	options.IdleLimit = cmp.Or(options.IdleLimit, time.Hour)
	s := &Service{store: st, bus: bus, options: options, live: map[string]*liveThread{}}
	s.ctx, s.shutDown = context.WithCancel(context.Background())
	for _, thread := range saved {
		s.live[thread.ID] = s.newLiveThread(thread)
		if thread.InTurn {
			s.report(s.markCutTurn(thread.ID))
		}
	}
	return s, nil
}

// Close stops every turn and agent, and waits for them.
func (s *Service) Close() {
	// Under the lock, so that no worker starts after it.
	s.mu.Lock()
	s.shutDown()
	s.mu.Unlock()
	s.workers.Wait()
}

// List returns every thread, the most recently active first.
func (s *Service) List() []Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := make([]Thread, 0, len(s.live))
	for _, l := range s.live {
		list = append(list, l.view())
	}
	slices.SortFunc(list, func(a, b Thread) int {
		return cmp.Or(cmp.Compare(b.ActiveAt, a.ActiveAt), cmp.Compare(a.ID, b.ID))
	})
	return list
}

// Get returns one thread.
func (s *Service) Get(id string) (thread Thread, err error) {
	err = s.with(id, func(l *liveThread) error {
		thread = l.view()
		return nil
	})
	return thread, err
}

// NewThread describes a thread to create. Only ProjectID is required.
type NewThread struct {
	ProjectID string     `json:"projectId"`
	Title     string     `json:"title,omitempty"`
	Kind      store.Kind `json:"kind,omitempty"`
}

// Create adds a thread that works in the project's folder.
func (s *Service) Create(wanted NewThread) (Thread, error) {
	project, err := s.store.Project(wanted.ProjectID)
	if err != nil {
		return Thread{}, err
	}
	return s.add(store.Thread{ID: store.NewID(), ProjectID: project.ID, Folder: project.Dir, Title: wanted.Title, Kind: wanted.Kind})
}

func (s *Service) add(saved store.Thread) (Thread, error) {
	saved.Title = cmp.Or(saved.Title, UntitledThread)
	saved.Kind = cmp.Or(saved.Kind, store.Chat)
	saved.ActiveAt = time.Now().UnixMilli()
	if err := s.inherit(&saved); err != nil {
		return Thread{}, err
	}
	if err := s.store.SaveThread(saved); err != nil {
		return Thread{}, err
	}
	l := s.newLiveThread(saved)
	thread := l.view()
	s.mu.Lock()
	s.live[saved.ID] = l
	s.mu.Unlock()
	Changed.Publish(s.bus, thread)
	return thread, nil
}

// Delete stops a thread's agent and deletes its conversation and pictures. Its worktree goes too, unless that has
// unsaved work.
func (s *Service) Delete(id string) error { return s.delete(id, false) }

// Discard is Delete for a person who has agreed to lose the worktree's unsaved work.
func (s *Service) Discard(id string) error { return s.delete(id, true) }

func (s *Service) delete(id string, discard bool) error {
	var gone liveThread
	err := s.with(id, func(l *liveThread) error {
		if err := s.store.DeleteThread(id); err != nil {
			return err
		}
		delete(s.live, id)
		l.end()
		for _, pending := range l.questions {
			close(pending.answer)
		}
		gone = *l
		return nil
	})
	if err != nil {
		return err
	}
	Deleted.Publish(s.bus, id)
	gone.agent.end()
	if gone.worker != nil {
		<-gone.worker
	}
	for _, hook := range s.currentHooks().deleted {
		hook(gone.view())
	}
	return s.removeWorktree(gone.view(), discard)
}

// Show asks the window to select a thread.
func (s *Service) Show(id string) { Shown.Publish(s.bus, id) }

// SetURL remembers the address that the thread's browser shows.
func (s *Service) SetURL(id, url string) error {
	return s.edit(id, func(t *store.Thread) { t.URL = url })
}

// Rename gives a thread a title.
func (s *Service) Rename(id, title string) error {
	if title = strings.Join(strings.Fields(title), " "); title == "" {
		return errors.New("A thread needs a title.")
	}
	return s.edit(id, func(t *store.Thread) { t.Title = title })
}

// SetAccess changes what the thread's agent may do without asking. The project's next chat starts with it.
func (s *Service) SetAccess(id string, access store.Access) error {
	if !slices.Contains([]store.Access{store.AccessAsk, store.AccessEdits, store.AccessFull}, access) {
		return fmt.Errorf("unknown access %q", access)
	}
	var changed store.Thread
	if err := s.edit(id, func(t *store.Thread) { t.Access, changed = access, *t }); err != nil || changed.Kind != store.Chat {
		return err
	}
	return s.store.SetPreference(accessPreference+changed.ProjectID, string(access))
}

// Search lists the threads whose title or messages contain text.
func (s *Service) Search(text string) ([]string, error) {
	found, err := s.store.ThreadsMentioning(text)
	for _, thread := range s.List() {
		if strings.Contains(strings.ToLower(thread.Title), strings.ToLower(text)) && !slices.Contains(found, thread.ID) {
			found = append(found, thread.ID)
		}
	}
	return found, err
}

// with runs use under the lock.
func (s *Service) with(id string, use func(*liveThread) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, ok := s.live[id]
	if !ok {
		return fmt.Errorf("thread %w", store.ErrNotFound)
	}
	return use(l)
}

// change runs apply under the lock, then announces the thread.
func (s *Service) change(id string, apply func(*liveThread) error) error {
	var thread Thread
	err := s.with(id, func(l *liveThread) error {
		if err := apply(l); err != nil {
			return err
		}
		l.revision++
		thread = l.view()
		return nil
	})
	if err == nil {
		Changed.Publish(s.bus, thread)
	}
	return err
}

// edit changes what is stored about a thread.
func (s *Service) edit(id string, apply func(*store.Thread)) error {
	return s.change(id, func(l *liveThread) error {
		next := l.saved
		apply(&next)
		if err := s.store.SaveThread(next); err != nil {
			return err
		}
		l.saved = next
		return nil
	})
}

// Troubled carries a failure of background work, such as a full disk, that has no caller to return to.
var Troubled = events.NewTopic[string]("threads.troubled")

// report tells the person of such a failure. A thread that was deleted meanwhile is not one.
func (s *Service) report(err error) {
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Error("cannot update a thread", "error", err)
		Troubled.Publish(s.bus, "Porthole could not save the conversation: "+err.Error())
	}
}
