package threads

import (
	"errors"

	"porthole/app/store"
	"porthole/app/threads/agent"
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

func (s *Service) postProblem(threadID string, problem Problem) int64 {
	id, err := ProblemCard.Post(s, threadID, problem)
	s.report(err)
	s.callPerson(threadID, problem.Title)
	return id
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
