package workspace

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

func (t *Thread) audit(record gateway.Record) {
	entry, err := t.shared.options.Store.AddAuditEntry(store.AuditEntry{
		ThreadID: t.ID, At: record.Time.UnixMilli(), Millis: record.Duration.Milliseconds(),
		Tool: record.Tool, Summary: record.Summary, Verdict: string(record.Verdict), Error: record.Error,
	})
	if err == nil {
		Audited.Publish(t.shared.options.Bus, entry)
		err = t.showSteps(record)
	}
	if _, gone := t.threads.Get(t.ID); err != nil && gone == nil {
		slog.Error("cannot record a gateway call", "error", err)
		threads.Troubled.Publish(t.shared.options.Bus, "Porthole could not save the audit: "+err.Error())
	}
}

func (t *Thread) showSteps(record gateway.Record) error {
	steps := record.Steps
	switch {
	case len(steps) == 0 && (record.Verdict == gateway.VerdictDenied || record.Verdict == gateway.VerdictUnanswered):
		return nil // the question's own card says so
	case record.Tool == "journey_run" && record.Error == "":
		return nil // and so does the journey's
	case record.Tool == "journey_save" && record.Error == "":
		t.threads.Notice(t.ID, "Saved the journey “"+record.Summary+"”.")
		return nil
	}
	if len(steps) == 0 {
		name := strings.ReplaceAll(strings.TrimPrefix(record.Tool, "browser_"), "_", " ")
		steps = []gateway.StepRecord{{Text: strings.TrimSpace(name + " " + record.Summary), Error: record.Error}}
	}
	t.cards.Lock()
	defer t.cards.Unlock()
	last, err := t.threads.Entries(t.ID, 0, 1)
	if err != nil {
		return err
	}
	millis := record.Duration.Milliseconds()
	for _, entry := range last {
		if card, ok := StepsCard.Read(entry); ok && len(card.Steps) < maxCardSteps {
			return StepsCard.Update(t.threads, entry.ID, Steps{append(card.Steps, steps...), card.Millis + millis})
		}
	}
	_, err = StepsCard.Post(t.threads, t.ID, Steps{steps, millis})
	return err
}
