package threads

import (
	"context"
	"slices"
	"sync"

	"porthole/app/store"
)

// Message is what an agent is sent.
type Message = store.Message

// Outcome is how the agent's part of a turn ended.
type Outcome string

// The outcomes.
const (
	Completed Outcome = "completed"
	Stopped   Outcome = "stopped"
	Failed    Outcome = "failed"
)

// Turn is one message and all that follows from it. The start and end hooks get the same pointer.
type Turn struct {
	Thread  Thread
	Message Message
	// Preface, which a start hook may set, goes to the agent before the message. Prefaced is set once it has.
	Preface  string
	Prefaced bool
	// Outcome is set before the end hooks run.
	Outcome Outcome
	// AgentDone is closed when the agent has finished, before the end hooks run.
	AgentDone chan struct{}

	ctx    context.Context
	cancel context.CancelFunc
	ended  sync.Once
	// over is closed when the end hooks have run.
	over    chan struct{}
	entryID int64
}

func (s *Service) newTurn(l *liveThread, message Message) *Turn {
	turn := &Turn{Thread: l.view(), Message: message, AgentDone: make(chan struct{}), over: make(chan struct{})}
	turn.ctx, turn.cancel = context.WithCancel(l.ctx)
	return turn
}

func (t *Turn) agentIsDone() bool { return isClosed(t.AgentDone) }

// BeginTurn marks the start of an outside agent's turn and runs the start hooks. An earlier turn that never ended is
// stopped first. It returns nil if the thread does not exist.
func (s *Service) BeginTurn(ctx context.Context, threadID string, message Message) *Turn {
	var turn, earlier *Turn
	err := s.change(threadID, func(l *liveThread) error {
		turn = s.newTurn(l, message)
		earlier, l.turn = l.turn, turn
		return nil
	})
	if err != nil {
		return nil
	}
	if earlier != nil {
		earlier.cancel()
		s.EndTurn(ctx, earlier, Stopped)
	}
	s.runHooks(ctx, turn, s.currentHooks().turnStart)
	return turn
}

// EndTurn runs the end hooks and marks the thread idle. Only the first call for a turn does anything.
func (s *Service) EndTurn(ctx context.Context, turn *Turn, outcome Outcome) {
	if turn == nil {
		return
	}
	turn.ended.Do(func() {
		turn.Outcome = outcome
		defer close(turn.over)
		close(turn.AgentDone)
		_ = s.change(turn.Thread.ID, func(*liveThread) error { return nil }) // the thread may have been deleted
		s.runHooks(ctx, turn, s.currentHooks().turnEnd)
		s.finishTurn(turn)
	})
}

func (s *Service) finishTurn(turn *Turn) {
	turn.cancel()
	s.report(s.change(turn.Thread.ID, func(l *liveThread) error {
		if l.turn == turn {
			l.turn = nil
		}
		return nil
	}))
}

func (s *Service) runHooks(ctx context.Context, turn *Turn, hooks []func(context.Context, *Turn)) {
	hookCtx, cancel := context.WithCancel(turn.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	for _, hook := range hooks {
		hook(hookCtx, turn)
	}
}

// Stop ends a thread's turn, with whatever runs after it, withdraws its questions and holds its queue.
func (s *Service) Stop(threadID string) {
	s.report(s.with(threadID, func(l *liveThread) error {
		l.held = true
		if l.turn != nil {
			l.turn.cancel()
		}
		return nil
	}))
	s.closeQuestions(threadID, func(int64) bool { return true })
	s.report(s.editDraft(threadID, func(d *store.Draft) { d.Queue = slices.DeleteFunc(d.Queue, isAutomatic) }))
}

// EndTests is Stop for a thread whose agent has finished, and returns once the thread is idle. Any other is left alone.
func (s *Service) EndTests(ctx context.Context, threadID string) error {
	var ending []chan struct{}
	err := s.with(threadID, func(l *liveThread) error {
		if l.testing() {
			l.held, ending = true, []chan struct{}{l.turn.over}
			if l.worker != nil {
				ending = append(ending, l.worker)
			}
		}
		return nil
	})
	if ending != nil {
		s.Stop(threadID)
	}
	for _, ended := range ending {
		select {
		case <-ended:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return err
}
