package threads

import (
	"context"
)

type hooks struct {
	turnStart       []func(context.Context, *Turn)
	turnEnd         []func(context.Context, *Turn)
	deleted         []func(Thread)
	worktreeSetup   []func(ctx context.Context, projectDir string, thread Thread) error
	terminalMessage func(threadID string, message Message) error
	mcpSource       func(threadID string) (url, token string, err error)
}

func (s *Service) currentHooks() hooks {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hooks
}

func (s *Service) addHook(add func(*hooks)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	add(&s.hooks)
}

// OnTurnStart runs hook before the agent gets each message. Hooks run one after another, in the order added.
func (s *Service) OnTurnStart(hook func(context.Context, *Turn)) {
	s.addHook(func(h *hooks) { h.turnStart = append(h.turnStart, hook) })
}

// OnTurnEnd runs hook once the agent has finished, however it did. The thread counts as working meanwhile. Stop, or a
// message from the person, cancels the context.
func (s *Service) OnTurnEnd(hook func(context.Context, *Turn)) {
	s.addHook(func(h *hooks) { h.turnEnd = append(h.turnEnd, hook) })
}

// OnDelete runs hook after a thread has been deleted.
func (s *Service) OnDelete(hook func(Thread)) {
	s.addHook(func(h *hooks) { h.deleted = append(h.deleted, hook) })
}

// OnWorktreeSetup runs hook in a new worktree, before the thread's first turn.
func (s *Service) OnWorktreeSetup(hook func(ctx context.Context, projectDir string, thread Thread) error) {
	s.addHook(func(h *hooks) { h.worktreeSetup = append(h.worktreeSetup, hook) })
}

// OnTerminalMessage sets who receives what the person sends in a terminal thread.
func (s *Service) OnTerminalMessage(deliver func(threadID string, message Message) error) {
	s.addHook(func(h *hooks) { h.terminalMessage = deliver })
}

// SetMCPSource sets where each thread's agent finds the gateway. An empty url means that it is switched off.
func (s *Service) SetMCPSource(source func(threadID string) (url, token string, err error)) {
	s.addHook(func(h *hooks) { h.mcpSource = source })
}
