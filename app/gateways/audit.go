package gateways

import (
	"log/slog"
	"strings"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/gateway"
)

// Steps is a run of browser calls with nothing else between them in the conversation.
type Steps struct {
	Steps  []gateway.StepRecord `json:"steps"`
	Millis int64                `json:"ms"`
}

// maxCardSteps starts a new card before rewriting the last one gets costly.
const maxCardSteps = 200

var (
	// Audited carries each new entry of the audit.
	Audited = events.NewTopic[store.AuditEntry]("gateway.audited")
	// StepsCard shows in the conversation what the agent did in the browser.
	StepsCard = threads.NewCard[Steps]("browser-steps")
)

func (s *Service) record(threadID string, record gateway.Record) {
	entry, err := s.options.Store.AddAuditEntry(store.AuditEntry{
		ThreadID: threadID, At: record.Time.UnixMilli(), Millis: record.Duration.Milliseconds(),
		Tool: record.Tool, Summary: record.Summary, Verdict: string(record.Verdict), Error: record.Error,
	})
	if err == nil {
		Audited.Publish(s.options.Bus, entry)
		err = s.showSteps(threadID, record)
	}
	if _, gone := s.options.Threads.Get(threadID); err != nil && gone == nil {
		slog.Error("cannot record a gateway call", "error", err)
		threads.Troubled.Publish(s.options.Bus, "Porthole could not save the audit: "+err.Error())
	}
}

func (s *Service) showSteps(threadID string, record gateway.Record) error {
	steps := record.Steps
	switch {
	case len(steps) == 0 && (record.Verdict == gateway.VerdictDenied || record.Verdict == gateway.VerdictUnanswered):
		return nil // the question's own card says so
	case record.Tool == "journey_run" && record.Error == "":
		return nil // and so does the journey's
	case record.Tool == "journey_save" && record.Error == "":
		s.options.Threads.Notice(threadID, "Saved the journey “"+record.Summary+"”.")
		return nil
	}
	if len(steps) == 0 {
		name := strings.ReplaceAll(strings.TrimPrefix(record.Tool, "browser_"), "_", " ")
		steps = []gateway.StepRecord{{Text: strings.TrimSpace(name + " " + record.Summary), Error: record.Error}}
	}
	s.cards.Lock()
	defer s.cards.Unlock()
	last, err := s.options.Threads.Entries(threadID, 0, 1)
	if err != nil {
		return err
	}
	millis := record.Duration.Milliseconds()
	for _, entry := range last {
		if card, ok := StepsCard.Read(entry); ok && len(card.Steps) < maxCardSteps {
			return StepsCard.Update(s.options.Threads, entry.ID, Steps{append(card.Steps, steps...), card.Millis + millis})
		}
	}
	_, err = StepsCard.Post(s.options.Threads, threadID, Steps{steps, millis})
	return err
}
