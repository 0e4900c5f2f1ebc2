package terminal

import (
	"context"
	"slices"
	"strings"

	"porthole/app/control"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/threads/terminal/clients"
)

// startTurn begins an outside agent's turn, and answers with its inbox.
func (s *Service) startTurn(ctx context.Context, request control.Request) (control.Response, error) {
	agent, begun, err := s.occupantForTurn(request)
	if err != nil {
		return control.Response{}, err
	}
	response := control.Response{Thread: agent.threadID}
	if begun {
		return response, nil
	}
	if err := s.sendChips(agent.threadID, request.Prompt); err != nil {
		return response, err
	}
	inbox, err := s.options.Store.Inbox(agent.threadID)
	if err != nil {
		return response, err
	}
	message := store.Message{Text: request.Prompt}
	for _, waiting := range inbox {
		message.Attachments = slices.Concat(message.Attachments, waiting.Attachments)
	}
	s.begin(ctx, agent, message)
	// Beginning takes a while, and a hook that has timed out meanwhile delivers nothing.
	response.Text, err = s.inboxForHook(agent.threadID, request.KeepInbox || ctx.Err() != nil)
	return response, err
}

// occupantForTurn finds or makes the occupant that ran a start hook. begun is true if its turn is already under way.
func (s *Service) occupantForTurn(request control.Request) (agent *occupant, begun bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if agent = s.occupantOfHook(request); agent == nil {
		if agent, err = s.occupy(request.Dir, func(*occupant) bool { return false }); err != nil {
			return nil, false, err
		}
	}
	return agent, agent.noteStart(request), nil
}

// noteStart takes in a start hook, and reports whether its turn is already under way.
func (o *occupant) noteStart(hook control.Request) (begun bool) {
	o.session = hook.Session
	if !o.connected {
		o.ancestors = hook.Ancestors
	}
	if o.repeats(hook) || o.isFix(hook.Prompt) {
		return true
	}
	o.fixHeading, o.fullReport = "", ""
	return false
}

// isFix reports whether a prompt holds the failures that we sent back. Some clients run the start hook for those. Taken
// for a new prompt, that would reset the count of automatic fixes, and the agent would never stop.
func (o *occupant) isFix(prompt string) bool {
	return o.fixHeading != "" && strings.Contains(prompt, o.fixHeading)
}

// noteEnd takes in an end hook, and returns the turn that was open.
func (o *occupant) noteEnd(hook control.Request) (turn *threads.Turn, repeated bool) {
	if o.repeats(hook) {
		return nil, true
	}
	turn = o.turn
	o.turn, o.fixHeading, o.fullReport = nil, "", ""
	return turn, false
}

// repeats reports whether the last hook was started by the same event as this one.
func (o *occupant) repeats(hook control.Request) bool {
	last := o.lastEvent
	o.lastEvent = string(hook.Op) + hook.Event
	return hook.Event != "" && o.lastEvent == last
}

func (s *Service) begin(ctx context.Context, agent *occupant, message store.Message) {
	turn := s.options.Threads.BeginTurn(ctx, agent.threadID, message)
	s.mu.Lock()
	defer s.mu.Unlock()
	agent.turn = turn
}

const notStarted = "Porthole did not test this turn, because it did not see it start. It will test the next one."

// endTurn runs what follows a turn. It answers with the failures that the agent should fix, or else with a notice.
func (s *Service) endTurn(ctx context.Context, request control.Request) (control.Response, error) {
	agent, turn, repeated := s.takeTurn(request)
	if turn == nil && !repeated {
		agent, turn = s.resumeTurn(ctx, request)
	}
	switch {
	case repeated:
		return control.Response{}, nil
	case turn == nil:
		return control.Response{Notice: notStarted}, nil
	}

	outcome := threads.Completed
	if request.Aborted {
		outcome = threads.Stopped
	}
	s.options.Threads.EndTurn(ctx, turn, outcome)
	response := control.Response{Thread: agent.threadID}
	w, err := s.options.Workspace(agent.threadID)
	if err != nil {
		return response, err
	}
	report, notice := w.TakeResults()
	if report != "" && ctx.Err() == nil {
		s.mu.Lock()
		response.Text = agent.sendBack(report)
		s.mu.Unlock()
		// The agent goes on with no new prompt, so its fix starts here.
		s.begin(ctx, agent, store.Message{Text: report, Automatic: true})
	}
	response.Notice = clients.Summary(notice, clients.MaxOutput)
	return response, nil
}

// takeTurn returns the open turn of the agent that ran an end hook, if there is one.
func (s *Service) takeTurn(request control.Request) (agent *occupant, turn *threads.Turn, repeated bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if agent = s.occupantOfHook(request); agent != nil {
		turn, repeated = agent.noteEnd(request)
	}
	return agent, turn, repeated
}

const shortened = "\n\nThis report was shortened. Call browser_inbox for all of it."

// sendBack returns as much of a failure report as a hook can print, and keeps the whole for browser_inbox.
func (o *occupant) sendBack(report string) string {
	if len(report) > clients.MaxOutput {
		o.fullReport = report
		report = clients.Summary(report, clients.MaxOutput-len(shortened)) + shortened
	}
	o.fixHeading, _, _ = strings.Cut(report, "\n")
	return report
}

func (s *Service) takeFullReport(threadID string) (report string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if agent := s.occupants[threadID]; agent != nil {
		report, agent.fullReport = agent.fullReport, ""
	}
	return report
}

// resumeTurn takes up a turn that began before Porthole was last closed, if the hook's folder has one.
func (s *Service) resumeTurn(ctx context.Context, request control.Request) (*occupant, *threads.Turn) {
	known, _ := s.threadsIn(request.Dir, "")
	if !slices.ContainsFunc(known, func(t threads.Thread) bool { return t.Status == threads.Idle && s.options.Untested(t.ID) }) {
		return nil, nil
	}
	request.Event = "" // takeTurn has seen it
	agent, _, err := s.occupantForTurn(request)
	if err != nil || !s.options.Untested(agent.threadID) {
		return nil, nil
	}
	return agent, s.options.Threads.BeginTurn(ctx, agent.threadID, store.Message{})
}
