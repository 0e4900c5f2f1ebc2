// Package terminal lets agents and shells outside the app use its threads: it finds each its thread, keeps that
// thread's inbox, and marks its turns.
package terminal

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"

	"porthole/app/control"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/gateway"
)

// Options are the services that terminal threads work with.
type Options struct {
	Threads   *threads.Service
	Store     *store.Store
	Workspace func(threadID string) (Workspace, error)
	// Untested reports whether a thread has changes that have yet to pass their tests.
	Untested func(threadID string) bool
}

// A Workspace is what an outside agent uses of its thread's.
type Workspace interface {
	Tools() *gateway.Thread
	// TakeResults hands over what is to go back to the agent after a turn, or else what the person should hear of it.
	TakeResults() (feedback, notice string)
	// ClosePage frees the page and forgets its address.
	ClosePage() error
}

// Service is safe for concurrent use.
type Service struct {
	options Options

	mu        sync.Mutex
	occupants map[string]*occupant // by thread

	inboxMu sync.Mutex // held while an inbox is handed over, so that no item goes out twice
}

// New starts taking what the person sends in terminal threads.
func New(options Options) *Service {
	s := &Service{options: options, occupants: map[string]*occupant{}}
	options.Threads.OnTerminalMessage(options.Store.AddToInbox)
	return s
}

// Handle answers a porthole command.
func (s *Service) Handle(ctx context.Context, request control.Request) (control.Response, control.Session, error) {
	var response control.Response
	var err error
	switch request.Op {
	case control.OpJoin:
		return s.join(request)
	case control.OpClose:
		err = s.closeContext(request)
	case control.OpTurnStart:
		response, err = s.startTurn(ctx, request)
	case control.OpTurnEnd:
		response, err = s.endTurn(ctx, request)
	default:
		err = control.UnknownOp(request.Op)
	}
	return response, nil, err
}

func (s *Service) join(request control.Request) (control.Response, control.Session, error) {
	find := s.connectAgent
	if request.Context != "" {
		find = s.contextThread
	}
	threadID, err := find(request)
	if err != nil {
		return control.Response{}, nil, err
	}
	w, err := s.options.Workspace(threadID)
	if err != nil {
		s.disconnectAgent(threadID)
		return control.Response{}, nil, err
	}
	return control.Response{Thread: threadID}, func(ctx context.Context, conn io.ReadWriter) {
		if err := w.Tools().Serve(ctx, conn, conn); err != nil {
			slog.Debug("a terminal's connection broke", "error", err)
		}
		if request.Context == "" {
			w.Tools().ForgetAgent()
			s.options.Threads.EndTurn(ctx, s.disconnectAgent(threadID), threads.Stopped)
		}
	}, nil
}

// contextThread finds or makes the thread of a shell context.
func (s *Service) contextThread(request control.Request) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	project, named, err := s.terminalThreads(request.Dir, request.Context)
	if err != nil {
		return "", err
	}
	if len(named) > 0 {
		return named[0].ID, nil
	}
	thread, err := s.options.Threads.Create(threads.NewThread{ProjectID: project.ID, Title: "Shell: " + request.Context, Kind: store.Terminal})
	if err != nil {
		return "", err
	}
	return thread.ID, s.options.Store.NameShellContext(thread.ID, request.Context)
}

// closeContext leaves the thread, with its audit, for the person to delete.
func (s *Service) closeContext(request control.Request) error {
	if request.Context == "" {
		return errors.New("name the context to close")
	}
	named, err := s.threadsIn(request.Dir, request.Context)
	if err != nil || len(named) == 0 {
		return err
	}
	w, err := s.options.Workspace(named[0].ID)
	if err == nil {
		w.Tools().ForgetAgent()
		err = w.ClosePage()
	}
	return err
}

// terminalThreads is threadsIn for a project that is added if it is new.
func (s *Service) terminalThreads(dir, context string) (store.Project, []threads.Thread, error) {
	project, err := s.options.Threads.AddProject(dir)
	if err != nil {
		return project, nil, err
	}
	found, err := s.threadsIn(project.Dir, context)
	return project, found, err
}

// threadsIn lists a folder's threads for that shell context, or for agents if it is "", latest first.
func (s *Service) threadsIn(dir, context string) ([]threads.Thread, error) {
	contexts, err := s.options.Store.ShellContexts()
	var found []threads.Thread
	for _, thread := range s.options.Threads.List() {
		if thread.Kind == store.Terminal && thread.Folder == dir && contexts[thread.ID] == context {
			found = append(found, thread)
		}
	}
	return found, err
}
