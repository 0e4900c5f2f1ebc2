package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"porthole/app/afterturn"
	"porthole/app/afterturn/pictures"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/journeys"
	"porthole/journeys/verify"
)

// The cards that follow a turn.
var (
	ResultsCard  = threads.NewCard[afterturn.Results]("turn")
	PicturesCard = threads.NewCard[pictures.Comparison]("before-after")
)

const (
	replayPreference = "replayAfterTurn/"
	// resultsKind is that of ResultsCard.
	resultsKind = "turn"
)

// ReplaysAfterTurns reports whether the project's checks and journeys run after each turn.
func (t *Thread) ReplaysAfterTurns() bool {
	value, _ := t.shared.options.Store.Preference(replayPreference + t.ProjectID)
	return value == "on"
}

// SetReplaysAfterTurns switches that on or off.
func (t *Thread) SetReplaysAfterTurns(on bool) error {
	return t.shared.options.Store.SetPreference(replayPreference+t.ProjectID, map[bool]string{true: "on", false: "off"}[on])
}

// BeginTurn is called before the agent gets a message.
func (t *Thread) BeginTurn(ctx context.Context, turn *threads.Turn) {
	t.makeWay()
	t.noteUncompared(ctx)
	t.Journeys.FinishPersonStep()
	var noting sync.WaitGroup
	noting.Go(func() { t.checkpoint(ctx, turn) })
	t.pictures.Before(ctx, t.OpenPane().Raw())
	t.AfterTurn.Begin(ctx, t.kindOf(turn))
	noting.Wait()
	turn.Preface = strings.TrimSpace(t.AfterTurn.TakeUnreached() + "\n" + turn.Preface)
	go func() {
		// Some agents end a turn without cancelling its calls.
		select {
		case <-turn.AgentDone:
			t.Gateway.Interrupt()
		case <-t.ctx.Done():
		}
	}()
}

// EndTurn is called once the agent has finished.
func (t *Thread) EndTurn(ctx context.Context, turn *threads.Turn) {
	// A fix that edits nothing must not pass while the open page is broken.
	if recheck := t.kindOf(turn).Verify && t.pictures.Broken(); !t.noteChanges(ctx, turn) && !recheck {
		t.pictures.Forget()
	}
	results := t.AfterTurn.End(unattended(ctx), t.kindOf(turn))
	t.noteCompared(results)
	// An agent in a terminal gets no preface.
	if t.stored().Kind == store.Terminal {
		if note := t.AfterTurn.TakeUnreached(); note != "" {
			logFailure("tell the agent what did not run", t.shared.options.Store.AddToInbox(t.ID, store.Message{Text: note}))
		}
	}
}

func (t *Thread) kindOf(turn *threads.Turn) afterturn.Turn {
	return afterturn.Turn{Test: t.ReplaysAfterTurns() || t.changes().touring.Load(), Verify: t.verifies(), Automatic: turn.Message.Automatic, Completed: turn.Outcome == threads.Completed}
}

func (t *Thread) turnOutput(kind store.Kind) afterturn.Output {
	st := t.shared.options.Store
	output := afterturn.Output{
		NewCard: func() func(afterturn.Results) {
			save := t.shared.resultsCard(t.ID, t.changes().card.Swap(0))
			return func(results afterturn.Results) {
				t.cards.Lock()
				defer t.cards.Unlock()
				save(results)
			}
		},
		SavePicture: func(png []byte) (name, path string) {
			name, err := st.SavePicture(t.ID, png)
			if logFailure("keep a picture", err); err != nil {
				return "", ""
			}
			return name, st.PicturePath(name)
		},
		Reload: t.pictures.TakeAndCheck,
		AfterPicture: func(ctx context.Context, verified verify.Result) {
			// The page is reloaded in any case. Its pictures are shown only if they could add to the evidence.
			if comparison, ok := t.pictures.After(ctx); ok && addsTo(verified, comparison) {
				_, err := PicturesCard.Post(t.threads, t.ID, comparison)
				logFailure("post the before and after pictures", err)
			}
		},
	}
	if kind != store.Terminal {
		output.SendBack = t.sendBack
	}
	return output
}

func addsTo(verified verify.Result, pair pictures.Comparison) bool {
	if verified.Compared(journeys.Relative(pair.URL, pair.URL)) {
		return false
	}
	return len(pair.Regions) > 0 || pair.Problem != "" || verified.Verdict == ""
}

// earlier introduces a failure that goes along with the person's next message.
const earlier = "Porthole tested your last turn, and this failed. Unless the message above makes it moot, fix its cause too.\n"

func (t *Thread) sendBack(instruction string, faults []afterturn.Fault) (withPersons bool, err error) {
	if t.changes().touring.Load() {
		return false, errors.New("no agent made this turn")
	}
	var attachments []store.Attachment
	for _, fault := range faults {
		attachment := store.Attachment{ID: store.NewID(), Kind: "error", Label: fault.Label, Text: fault.Text}
		if fault.Picture != "" {
			attachment.Pictures = []string{fault.Picture}
		}
		attachments = append(attachments, attachment)
	}
	if withPersons, err = t.threads.SendAutomatic(t.ID, instruction, earlier, attachments...); err == nil {
		t.dismissTold(faults)
	}
	return withPersons, err
}

// resultsCard returns what updates a card, or posts one first if id is 0.
func (s *Shared) resultsCard(threadID string, id int64) func(afterturn.Results) {
	return func(results afterturn.Results) {
		var err error
		if id == 0 {
			id, err = ResultsCard.Post(s.options.Threads, threadID, results)
		} else {
			// The person may act on a finding while later stages still run.
			stored, _ := s.options.Store.Entry(id)
			earlier, _ := ResultsCard.Read(stored)
			results.KeepChoices(earlier)
			results.Turn = earlier.Turn
			err = ResultsCard.Update(s.options.Threads, id, results)
		}
		logFailure("save a turn's results", err)
	}
}

func (h *Host) backlog(name string) string { return filepath.Join(h.Dirs.Data, "turns", name+".json") }

// Untested reports whether a thread has a turn that was never tested, or a failure that stands.
func (s *Shared) Untested(threadID string) bool { return afterturn.Untested(s.backlog(threadID)) }

// markCutTurn says so in a conversation whose last turn was under way when Porthole was killed.
func (s *Shared) markCutTurn(threadID string) {
	if !afterturn.InTurn(s.backlog(threadID)) {
		return
	}
	var id int64
	var cut afterturn.Results
	entries, _ := s.options.Threads.Entries(threadID, 0, 10)
	for _, entry := range entries {
		if results, ok := ResultsCard.Read(entry); ok && results.Unfinished() {
			id, cut = entry.ID, results
		}
	}
	s.resultsCard(threadID, id)(cut.CutShort())
}
