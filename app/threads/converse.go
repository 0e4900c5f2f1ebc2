package threads

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/app/agent"
	"porthole/app/store"
)

const (
	recapEntries = 400
	recapBytes   = 48 << 10
)

// Problem is a failure shown in a conversation.
type Problem struct {
	agent.Failure
	// Retry offers to send the last message again.
	Retry bool `json:"retry,omitempty"`
	// Over marks a silence that has ended.
	Over bool `json:"over,omitempty"`
}

// ProblemCard is a problem's entry.
var ProblemCard = NewCard[Problem]("problem")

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
			failure = &agent.Failure{Title: "The message could not be sent", Advice: "Mend the cause, then retry.", Output: err.Error()}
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

func (s *Service) postProblem(threadID string, problem Problem) int64 {
	id, err := ProblemCard.Post(s, threadID, problem)
	s.report(err)
	s.callPerson(threadID, problem.Title)
	return id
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
	// A slash command must stand alone, so the recap waits for the next message.
	if !run.briefed && !strings.HasPrefix(turn.Message.Text, "/") {
		run.briefed = true
		if !session.Resumed {
			parts = slices.Insert(parts, 0, agent.Part{Text: s.recap(turn)})
		}
		s.report(s.edit(turn.Thread.ID, func(t *store.Thread) { t.Session = session.ID() }))
	}
	run.transcript.begin(program.Name)
	defer run.transcript.finish()
	return session.Prompt(turn.ctx, parts)
}

func (s *Service) askForTrust(turn *Turn, program agent.Program) error {
	project, err := s.store.Project(turn.Thread.ProjectID)
	if err != nil || project.Trusted || !program.NeedsTrust() {
		return err
	}
	var declined bool
	err = s.with(turn.Thread.ID, func(l *liveThread) error {
		declined = l.declinedTrust
		return nil
	})
	if err != nil || declined {
		return err
	}
	answer, err := s.Ask(turn.ctx, turn.Thread.ID, Question{
		Title: fmt.Sprintf("Do you trust %s?", project.Name),
		Detail: program.Name + " uses the browser only in a folder that you trust. It then also loads the folder's own " +
			"agent settings, which can run commands.",
		Options: []Option{{ID: "no", Label: "Go on without the browser"}, {ID: "yes", Label: "Trust this project", Primary: true}},
	})
	if err != nil {
		return err
	}
	if answer.Option == "yes" {
		return s.store.TrustProject(project.ID)
	}
	return s.with(turn.Thread.ID, func(l *liveThread) error {
		l.declinedTrust = true
		return nil
	})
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

// recap gives the end of the conversation to an agent that does not remember it, or is "" if there is none.
func (s *Service) recap(turn *Turn) string {
	entries, err := s.store.Entries(turn.Thread.ID, turn.entryID, recapEntries)
	s.report(err)
	var lines []string
	answered, room := false, recapBytes
	for _, entry := range slices.Backward(entries) {
		var line string
		if message, ok := MessageCard.Read(entry); ok {
			line = "User: " + message.Text
		} else if reply, ok := ReplyCard.Read(entry); ok {
			line, answered = "You: "+reply.Text, true
		} else if call, ok := ToolCard.Read(entry); ok {
			line, answered = fmt.Sprintf("(Tool, %s: %s)", call.Status, call.Title), true
		}
		if line = strings.ToValidUTF8(line[:min(len(line), room, recapBytes/4)], ""); line != "" {
			lines = append(lines, line)
			room -= len(line)
		}
	}
	if !answered {
		return ""
	}
	slices.Reverse(lines)
	return "This conversation began in an earlier session. It ended like this:\n<earlier>\n" +
		strings.Join(lines, "\n\n") + "\n</earlier>\nThe new message follows.\n\n"
}

// markCutTurn tidies a conversation whose turn was running when Porthole last ended.
func (s *Service) markCutTurn(threadID string) error {
	entries, err := s.store.Entries(threadID, 0, recapEntries)
	for _, entry := range entries {
		if call, ok := ToolCard.Read(entry); ok && call.Running() {
			call.Status = stoppedStatus
			err = errors.Join(err, ToolCard.Update(s, entry.ID, call))
		} else if question, ok := QuestionCard.Read(entry); ok && question.Open {
			err = errors.Join(err, QuestionCard.Update(s, entry.ID, AskedQuestion{Question: question.Question}))
		}
	}
	s.postProblem(threadID, Problem{Retry: true, Failure: agent.Failure{
		Title: "This turn was cut short when Porthole closed", Advice: "Retry sends the last message again, or write a new one.",
	}})
	return errors.Join(err, s.edit(threadID, func(t *store.Thread) { t.InTurn = false }))
}
