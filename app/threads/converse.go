package threads

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/app/store"
	"porthole/app/threads/agent"
)

var earlyStops = map[acp.StopReason]string{
	acp.StopReasonMaxTokens:       "The agent stopped at its length limit. Ask it to go on.",
	acp.StopReasonMaxTurnRequests: "The agent stopped at its limit of steps. Ask it to go on.",
	acp.StopReasonRefusal:         "The agent declined to go on.",
}

// converse is the agent's part of a turn.
func (s *Service) converse(turn *Turn) Outcome {
	id := turn.Thread.ID
	reason, err := s.prompt(turn)
	if s.ctx.Err() != nil {
		return Stopped // InTurn stays set, so that the next start marks the turn as cut short
	}
	s.report(s.edit(id, func(t *store.Thread) { t.InTurn = false }))
	switch {
	case turn.ctx.Err() != nil || reason == acp.StopReasonCancelled || errors.Is(err, ErrWithdrawn):
		s.Notice(id, "Stopped.")
		return Stopped
	case err != nil:
		failure, ok := errors.AsType[*agent.Failure](err)
		if !ok {
			failure = &agent.Failure{Title: "The message could not be sent", Advice: "Fix the error below, then retry.", Output: err.Error()}
		}
		s.report(s.with(id, func(l *liveThread) error {
			l.held = true
			return nil
		}))
		s.postProblem(id, Problem{Failure: *failure, Retry: true})
		return Failed
	case earlyStops[reason] != "":
		s.Notice(id, earlyStops[reason])
	}
	return Completed
}

func (s *Service) prompt(turn *Turn) (acp.StopReason, error) {
	if err := turn.ctx.Err(); err != nil {
		return "", err
	}
	program, err := s.programFor(turn.Thread)
	if err == nil {
		err = s.askForTrust(turn, program)
	}
	if err != nil {
		return "", err
	}
	run, err := s.startAgent(turn.Thread.ID, program, true)
	if err != nil {
		return "", err
	}
	defer run.idle.Reset(s.options.IdleLimit)
	session, err := run.await(turn.ctx)
	if err != nil {
		return "", err
	}

	parts := s.partsOf(turn.Message)
	// A slash command must stand alone, so the preface and the recap wait for the next message.
	command := strings.HasPrefix(turn.Message.Text, "/")
	if turn.Preface != "" && !command {
		parts = slices.Insert(parts, 0, agent.Part{Text: turn.Preface + "\n\n"})
	}
	if !run.briefed && !command {
		run.briefed = true
		if !session.Resumed {
			parts = slices.Insert(parts, 0, agent.Part{Text: s.recap(turn)})
		}
		s.report(s.edit(turn.Thread.ID, func(t *store.Thread) { t.Session = session.ID() }))
	}
	run.transcript.begin(program.Name)
	defer run.transcript.finish()
	reason, err := session.Prompt(turn.ctx, parts)
	turn.Prefaced = err == nil && !command
	return reason, err
}

func (s *Service) partsOf(message Message) []agent.Part {
	parts := []agent.Part{{Text: message.Text}}
	for _, attachment := range message.Attachments {
		text := strings.TrimSpace(fmt.Sprintf("Attached: %s\n%s", attachment.Label, attachment.Text))
		parts = append(parts, agent.Part{Text: "\n\n" + text + "\n"})
		for _, picture := range attachment.Pictures {
			parts = append(parts, agent.Part{Picture: s.store.PicturePath(picture)})
		}
	}
	return parts
}
