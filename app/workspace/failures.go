package workspace

import (
	"errors"
	"slices"
	"strings"

	"porthole/app/afterturn"
	"porthole/app/errors/page"
	"porthole/app/store"
)

const fixRequest = "This failed. Fix its cause. Do not weaken a journey or a check to make it pass."

var errNoFailure = errors.New("That card has no failure left to send.")

// SendFailure asks the agent to fix what failed on a journey's card or a turn's, and notes that on the card.
func (t *Thread) SendFailure(entryID int64) error {
	t.cards.Lock()
	entry, err := t.shared.options.Store.Entry(entryID)
	var failures []store.Attachment
	if err == nil && entry.ThreadID == t.ID {
		failures, err = t.takeFailures(entry)
	}
	t.cards.Unlock()
	if err != nil {
		return err
	}
	if len(failures) == 0 {
		return errNoFailure
	}
	if err = t.threads.SendReadyMade(t.ID, fixRequest, failures...); err != nil {
		// The button comes back.
		if outcome, ok := OutcomeCard.Read(entry); ok {
			logFailure("restore a card", OutcomeCard.Update(t.threads, entry.ID, outcome))
		} else if results, ok := ResultsCard.Read(entry); ok {
			logFailure("restore a card", ResultsCard.Update(t.threads, entry.ID, results))
		}
	}
	return err
}

// takeFailures marks them as sent first, so that a double click sends them once.
func (t *Thread) takeFailures(entry store.Entry) (failures []store.Attachment, err error) {
	if outcome, ok := OutcomeCard.Read(entry); ok && outcome.Result.Failure != nil && !outcome.Sent {
		outcome.Sent = true
		result := outcome.Result
		return append(failures, failure(result.Headline(), outcome.Picture, result.Text(), "file: "+result.File)), OutcomeCard.Update(t.threads, entry.ID, outcome)
	}
	results, _ := ResultsCard.Read(entry)
	for i, line := range results.Lines {
		// Each finding of verify has a button of its own.
		if (line.State == afterturn.Failed && line.Evidence == nil || line.IsFirstLook()) && !strings.HasPrefix(line.Aside, "sent") {
			label := line.Text + line.Code + line.Rest
			if line.IsFirstLook() {
				line.Detail = strings.Join(line.Evidence.Existing, "\n")
			}
			failures = append(failures, failure(label, line.Picture, label, line.Detail, line.Output, line.Diff))
			results.Lines[i].Aside = "sent to the agent"
		}
	}
	if len(failures) == 0 {
		return nil, errNoFailure
	}
	return failures, ResultsCard.Update(t.threads, entry.ID, results)
}

func failure(label, picture string, lines ...string) store.Attachment {
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	attachment := store.Attachment{ID: store.NewID(), Kind: "error", Label: label, Text: page.Untrusted + "\n" + strings.Join(lines, "\n")}
	if picture != "" {
		attachment.Pictures = []string{picture}
	}
	return attachment
}
