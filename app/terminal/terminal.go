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
	"porthole/app/gateways"
	"porthole/app/store"
	"porthole/app/threads"
)

// Options are the services that terminal threads work with.
type Options struct {
	Threads  *threads.Service
	Store    *store.Store
	Gateways *gateways.Service
	// Feedback hands over what failed after a thread's last turn, or "" if nothing is to go back to the agent.
	Feedback func(threadID string) string
	// Notice gives what the person should hear about a thread's last turn when nothing goes back to the agent, or "".
	// It may be nil.
	Notice func(threadID string) string
	// Untested reports whether a thread has changes that have yet to pass their tests. It may be nil.
	Untested func(threadID string) bool
	// ClosePage frees a thread's page and forgets its address.
	ClosePage func(threadID string) error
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
	g, err := s.options.Gateways.Of(threadID)
	if err != nil {
		s.disconnectAgent(threadID)
		return control.Response{}, nil, err
	}
	return control.Response{Thread: threadID}, func(ctx context.Context, conn io.ReadWriter) {
		if err := g.Serve(ctx, conn, conn); err != nil {
			slog.Debug("a terminal's connection broke", "error", err)
		}
		if request.Context == "" {
			g.ForgetAgent()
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
	g, err := s.options.Gateways.Of(named[0].ID)
	if err == nil {
		g.ForgetAgent()
		err = s.options.ClosePage(named[0].ID)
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
