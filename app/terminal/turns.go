package terminal

import (
	"context"
	"slices"

	"porthole/app/control"
	"porthole/app/store"
	"porthole/app/threads"
)

// startTurn begins an outside agent's turn, and answers with its inbox.
func (s *Service) startTurn(ctx context.Context, request control.Request) (control.Response, error) {
	seat, err := s.seatForTurn(request)
	if err != nil {
		return control.Response{}, err
	}
	inbox, err := s.takeInbox(seat.threadID, request.Prompt)
	if err != nil {
		return control.Response{}, err
	}
	message := store.Message{Text: request.Prompt}
	for _, waiting := range inbox {
		message.Attachments = slices.Concat(message.Attachments, waiting.Attachments)
	}
	s.begin(ctx, seat, message)
	return control.Response{Thread: seat.threadID, Text: s.inboxText(inbox)}, nil
}

func (s *Service) seatForTurn(request control.Request) (found *seat, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found = s.seatOfHook(request); found == nil {
		if found, err = s.vacantSeat(request.Dir, func(*seat) bool { return false }); err != nil {
			return nil, err
		}
	}
	found.session = request.Session
	if !found.connected {
		found.ancestors = request.Ancestors
	}
	return found, nil
}

func (s *Service) begin(ctx context.Context, seat *seat, message store.Message) {
	turn := s.options.Threads.BeginTurn(ctx, seat.threadID, message)
	s.mu.Lock()
	defer s.mu.Unlock()
	seat.turn = turn
}

// endTurn runs what follows a turn, and answers with the failures that the agent should fix.
func (s *Service) endTurn(ctx context.Context, request control.Request) (control.Response, error) {
	s.mu.Lock()
	seat := s.seatOfHook(request)
	var turn *threads.Turn
	if seat != nil {
		turn, seat.turn = seat.turn, nil
	}
	s.mu.Unlock()
	if turn == nil {
		return control.Response{}, nil
	}

	s.options.Threads.EndTurn(ctx, turn, threads.Completed)
	feedback := s.options.Feedback(seat.threadID)
	if feedback != "" && ctx.Err() == nil {
		// The agent goes on with no new prompt, so no hook will mark the start of its fix.
		s.begin(ctx, seat, store.Message{Text: feedback, Automatic: true})
	}
	return control.Response{Thread: seat.threadID, Text: feedback}, nil
}
