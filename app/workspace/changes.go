package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"porthole/app/afterturn"
	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/project/checkpoints"
	"porthole/app/project/diffs"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/internal/text"
)

// ChangesChanged carries a folder in which a turn has ended, or been undone or committed.
var ChangesChanged = events.NewTopic[string]("changes.changed")

const (
	// checkpointLimit is how long a checkpoint may take, and dataLimit the saving of the app's data with it.
	checkpointLimit = time.Minute
	dataLimit       = 15 * time.Second
	largestData     = 256 << 20
	automaticTitle  = "Automatic fix"
	// filesOnCard is how many of a turn's files its card names.
	filesOnCard = 6
)

// changes is a thread's part in its checkpoints.
type changes struct {
	mu sync.Mutex
	// stopPulse is set during a turn that has a checkpoint.
	stopPulse func()
	// complaint is the last reason for having none, which is not repeated.
	complaint string
	// unkept is a fingerprint, from the turn's start, of the files that matter and have no checkpoint.
	unkept string

	inTurn, overlapped atomic.Bool
	// card is the entry that lists the files of the turn that has just ended, until its results take it over.
	card atomic.Int64
	// touring is set during the example's turn, which no agent makes.
	touring atomic.Bool
}

func (t *Thread) changes() *changes {
	found, _ := t.checkout.changes.LoadOrStore(t.ID, new(changes))
	return found.(*changes)
}

func (h *Host) history(threadID, dir string) checkpoints.History {
	return checkpoints.History{Dir: dir, Store: filepath.Join(h.Dirs.Data, "checkpoints", keyOf(dir)), Thread: threadID}
}

func (t *Thread) history() checkpoints.History { return t.host.history(t.ID, t.Dir) }

func titleOf(message threads.Message) string {
	if message.Automatic {
		return automaticTitle
	}
	title, _, _ := strings.Cut(strings.TrimSpace(message.Text), "\n")
	if title == "" && len(message.Attachments) > 0 {
		title = message.Attachments[0].Label
	}
	return cmp.Or(text.ClipRunes(text.Collapse(title), 200), "Untitled")
}

// checkpoint notes the files before a turn, and has the agent told what was undone since its last.
func (t *Thread) checkpoint(ctx context.Context, turn *threads.Turn) {
	c, history := t.changes(), t.history()
	t.recoverChanges()
	t.tellTerminal()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.overlapped.Store(false)
	c.inTurn.Store(true)
	t.checkout.each(func(other *Thread) {
		if other != t && other.changes().inTurn.Load() {
			other.changes().overlapped.Store(true)
			c.overlapped.Store(true)
		}
	})
	limited, cancel := context.WithTimeoutCause(ctx, checkpointLimit, errors.New("it took more than a minute"))
	defer cancel()
	err := history.Begin(limited, titleOf(turn.Message), func(file string) project.Data { return t.saveData(limited, file) })
	if state, err := history.Read(); err == nil {
		turn.Preface = state.News()
	}
	if c.unkept = t.unkeptFiles(ctx, err == nil); err != nil {
		if ctx.Err() == nil && err.Error() != c.complaint {
			c.complaint = err.Error()
			t.threads.Notice(t.ID, "Turns cannot be reviewed or undone here, since no checkpoint could be taken: "+c.complaint+".")
		}
		return
	}
	pulsing, stop := context.WithCancel(t.ctx)
	c.stopPulse, c.complaint = stop, ""
	go func() {
		for pause(pulsing, checkpoints.PulseInterval) == nil {
			history.Pulse()
		}
	}()
}

// unkeptFiles is a fingerprint of the .env files, which are ignored and yet change the app, and of all files where
// there is no checkpoint.
func (t *Thread) unkeptFiles(ctx context.Context, checkpointed bool) string {
	fingerprint := project.Stat(t.Dir, project.Match(t.Dir, []string{".env*", "*/.env*"})).Fingerprint()
	if !checkpointed {
		fingerprint += t.checkout.files(ctx)
	}
	return fingerprint
}

// saveData asks no question, and gives up rather than hold a message back for long.
func (t *Thread) saveData(ctx context.Context, file string) project.Data {
	config, _ := project.Load(t.Dir)
	if config.Data == (project.Data{}) || !t.trustsDataCommands() {
		return project.Data{}
	}
	if info, err := os.Stat(filepath.Join(t.Dir, config.Data.SQLite)); err != nil || info.Size() > largestData {
		return project.Data{}
	}
	ctx, cancel := context.WithTimeout(ctx, dataLimit)
	defer cancel()
	if err := t.host.Data.Save(ctx, t.Dir, config.Data, file); err != nil {
		logFailure("save the data before a turn", err)
		return project.Data{}
	}
	return config.Data
}

// noteChanges starts the turn's card with its files, and reports whether any changed. It runs however the turn ended,
// also as Porthole closes.
func (t *Thread) noteChanges(ctx context.Context, turn *threads.Turn) bool {
	c := t.changes()
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.inTurn.Store(false)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkpointLimit)
	defer cancel()
	if c.card.Store(0); turn.Prefaced {
		logFailure("note what the agent has heard", t.history().Tell(ctx, func(string) error { return nil }))
	}
	unkeptChanged := c.unkept != t.unkeptFiles(ctx, c.stopPulse != nil)
	if c.stopPulse == nil {
		return unkeptChanged
	}
	c.stopPulse()
	c.stopPulse = nil
	doubt := ""
	if c.overlapped.Load() {
		doubt = "Another thread worked in this folder during this turn."
	} else if turn.Thread.Kind == store.Terminal && turn.Outcome == threads.Stopped {
		doubt = "Porthole may not have seen when this turn ended."
	}
	changed, err := t.history().End(ctx, doubt)
	if err != nil {
		t.threads.Notice(t.ID, "Porthole could not note what this turn changed: "+err.Error()+".")
	} else if changed != nil {
		c.card.Store(t.listFiles(0, afterturn.Results{Turn: changed.Number}))
	}
	return unkeptChanged || err != nil || changed != nil
}

// listFiles saves a card that names a turn, as a new entry if id is 0.
func (t *Thread) listFiles(id int64, results afterturn.Results) int64 {
	ChangesChanged.Publish(t.shared.options.Bus, t.Dir)
	var err error
	if id == 0 {
		id, err = ResultsCard.Post(t.threads, t.ID, results)
	} else {
		err = ResultsCard.Update(t.threads, id, results)
	}
	logFailure("list a turn's files", err)
	return id
}

// recoverChanges finishes the turn or the undo that a kill cut short.
func (t *Thread) recoverChanges() {
	if t.changes().inTurn.Load() {
		return
	}
	t.changes().mu.Lock()
	defer t.changes().mu.Unlock()
	if t.changes().inTurn.Load() {
		return
	}
	turn, err := t.history().Recover(t.ctx)
	logFailure("recover the checkpoints", err)
	if turn == nil {
		return
	}
	entry, _ := t.shared.options.Store.LastEntry(t.ID, resultsKind) // there may be none
	results, _ := ResultsCard.Read(entry)
	if !results.Unfinished() || results.Turn != 0 {
		entry.ID, results = 0, afterturn.Results{}
	}
	results.Turn = turn.Number
	t.listFiles(entry.ID, results)
}

// tellTerminal leaves what was undone in the inbox of an agent that gets no messages from Porthole. It is called
// just before that is read, so that an undo which has been redone is never told.
func (t *Thread) tellTerminal() {
	if t.stored().Kind == store.Terminal {
		logFailure("tell the agent of an undo", t.history().Tell(t.ctx, func(news string) error {
			return t.shared.options.Store.AddToInbox(t.ID, store.Message{Text: news})
		}))
	}
}

// A ChangedTurn is a turn as its card shows it.
type ChangedTurn struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	// Files are the first of Count.
	Files []ChangedFile `json:"files"`
	Count int           `json:"count"`
	// Undo is the number of the last undo that took any of it back, or 0. Undone is set if nothing more can be.
	Undo   int  `json:"undo"`
	Undone bool `json:"undone"`
}

// A ChangedFile has the number of the undo that took it back, or 0.
type ChangedFile struct {
	diffs.File
	Undo int `json:"undo"`
}

func withUndos(files []diffs.File, undone map[string]int) (list []ChangedFile) {
	for _, file := range files {
		list = append(list, ChangedFile{file, undone[file.Path]})
	}
	return list
}

func summarise(state checkpoints.State, turn checkpoints.Turn) ChangedTurn {
	undone := state.Undone(turn.Number)
	summary := ChangedTurn{Number: turn.Number, Title: turn.Title, Count: len(turn.Files), Files: withUndos(turn.Files[:min(len(turn.Files), filesOnCard)], undone)}
	for _, undo := range undone {
		summary.Undo = max(summary.Undo, undo)
	}
	summary.Undone = summary.Undo != 0 && !slices.ContainsFunc(turn.Edits, func(e checkpoints.Edit) bool { return e.Unkept == "" && undone[string(e.Path)] == 0 })
	return summary
}

// ChangedTurns lists the thread's turns that changed files, oldest first.
func (t *Thread) ChangedTurns() (turns []ChangedTurn, err error) {
	t.recoverChanges()
	state, err := t.history().Read()
	for _, turn := range state.Turns {
		turns = append(turns, summarise(state, turn))
	}
	return turns, err
}

// Diff returns what a turn changed, or with 0 what the whole thread has.
func (t *Thread) Diff(ctx context.Context, turn int) ([]ChangedFile, error) {
	files, err := t.history().Diff(ctx, turn)
	state, _ := t.history().Read() // Diff has read it too
	return withUndos(files, state.Undone(turn)), err
}
