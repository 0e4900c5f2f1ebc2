package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/app/project"
	"porthole/app/project/checkpoints"
	"porthole/app/project/samedata"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/internal/text"
)

// An UndoPreview is what an undo or a redo would do.
type UndoPreview struct {
	Paths []string `json:"paths"`
	// Merged are those of Paths that keep later edits.
	Merged []string           `json:"merged"`
	Left   []checkpoints.Left `json:"left"`
	// Turns has the titles of those that it concerns.
	Turns  []string `json:"turns"`
	Doubts []string `json:"doubts"`
	// Data names what can be put back too, if anything can.
	Data string `json:"data"`
}

// nobodyWorksIn refuses to change files under an agent's hands. A terminal's agent does not always say when it stops.
func (s *Shared) nobodyWorksIn(dir string) error {
	for _, thread := range s.options.Threads.List() {
		if thread.Folder == dir && thread.Kind == store.Chat && thread.Status != threads.Idle && !thread.Testing {
			return fmt.Errorf("“%s” is working in this folder. Stop it first, or let it finish.", thread.Title)
		}
	}
	return nil
}

// takeFolder is nobodyWorksIn, and also ends the tests that follow the folder's turns.
func (s *Shared) takeFolder(ctx context.Context, dir string) error {
	err := s.nobodyWorksIn(dir)
	for _, thread := range s.options.Threads.List() {
		if thread.Folder == dir && err == nil {
			err = s.options.Threads.EndTests(ctx, thread.ID)
		}
	}
	return cmp.Or(err, s.nobodyWorksIn(dir))
}

// PreviewUndo changes nothing.
func (t *Thread) PreviewUndo(ctx context.Context, request checkpoints.Request) (UndoPreview, error) {
	if err := t.shared.nobodyWorksIn(t.Dir); err != nil {
		return UndoPreview{}, err
	}
	t.recoverChanges()
	plan, err := t.history().Preview(ctx, request)
	state, _ := t.history().Read() // Preview has read it too
	preview := UndoPreview{Paths: plan.Paths(), Merged: plan.Merged, Left: plan.Left}
	for _, turn := range state.Turns {
		if slices.ContainsFunc(plan.Writes, func(w checkpoints.Write) bool { return slices.Contains(w.Turns, turn.Number) }) {
			preview.Turns = append(preview.Turns, turn.Title)
			if turn.Doubt != "" && request.Redo == 0 && !slices.Contains(preview.Doubts, turn.Doubt) {
				preview.Doubts = append(preview.Doubts, turn.Doubt)
			}
		}
	}
	if data := t.dataFor(state, request); err == nil && data != (project.Data{}) {
		if preview.Data = data.SQLite; preview.Data == "" {
			preview.Data = "the database"
		}
	}
	return preview, err
}

// dataFor returns the settings of the data that can go back with a request, or none.
func (t *Thread) dataFor(state checkpoints.State, request checkpoints.Request) (data project.Data) {
	if turn := state.Turn(request.Turn); turn != nil && request.Redo == 0 {
		data = turn.Data
	} else if request.Redo > 0 && request.Redo <= len(state.Undos) {
		rounds := t.host.Data.Rounds()
		if i := slices.IndexFunc(rounds, func(r samedata.Round) bool { return r.ID == state.Undos[request.Redo-1].Data }); i >= 0 {
			data = rounds[i].Data
		}
	}
	if config, _ := project.Load(t.Dir); config.Data != data || len(request.Paths) > 0 {
		return project.Data{}
	}
	return data
}

// Undo takes back files, and the data too if asked, or redoes that.
func (t *Thread) Undo(ctx context.Context, request checkpoints.Request, withData bool) error {
	if err := t.shared.takeFolder(ctx, t.Dir); err != nil {
		return err
	}
	t.makeWay()
	t.recoverChanges()
	state, err := t.history().Read()
	if err != nil {
		return err
	}
	data := t.dataFor(state, request)
	plan, err := t.history().Apply(ctx, request)
	if err != nil {
		return err
	}
	defer ChangesChanged.Publish(t.shared.options.Bus, t.Dir)
	var left []string
	for _, file := range plan.Left[:min(len(plan.Left), 5)] {
		left = append(left, fmt.Sprintf(" %s was left, since %s.", file.Path, file.Why))
	}
	if more := len(plan.Left) - len(left); more > 0 {
		left = append(left, fmt.Sprintf(" So were %d more.", more))
	}
	if plan.Undo == 0 {
		return fmt.Errorf("No file was changed.%s", strings.Join(left, ""))
	}
	t.checkout.each((*Thread).dropPostponed)
	t.DismissErrors() // those that the files still have come back with the reload
	what := nameFiles(state, plan)
	if withData && data != (project.Data{}) {
		if err = t.undoData(ctx, state, plan, data); err == nil {
			what += " and the data"
		} else {
			err = fmt.Errorf("The files are back, but the data is not: %w", err)
		}
	}
	t.threads.Notice(t.ID, fmt.Sprintf("%s: %s.%s", describeUndo(state, request), what, strings.Join(left, "")))
	go t.pictures.Refresh(t.ctx, t.OpenPane().Raw())
	return err
}

// AskToUndo has the agent take back what Porthole cannot, since it was edited later.
func (t *Thread) AskToUndo(ctx context.Context, request checkpoints.Request) error {
	state, err := t.history().Read()
	if err != nil {
		return err
	}
	var changes []store.Attachment
	for _, turn := range state.Turns {
		if turn.Number != request.Turn && (!request.Later || turn.Number < request.Turn) {
			continue
		}
		files, err := t.Diff(ctx, turn.Number)
		if err != nil {
			return err
		}
		var diff strings.Builder
		for _, file := range files {
			if file.Undo == 0 && (len(request.Paths) == 0 || slices.Contains(request.Paths, file.Path)) {
				fmt.Fprintf(&diff, "%s\n%s\n", file.Path, text.Clip(file.Hunks, longestDiffSent/4))
			}
		}
		if diff.Len() > 0 {
			changes = append(changes, store.Attachment{ID: store.NewID(), Kind: "comment", Label: text.ClipRunes(turn.Title, 60), Text: t.Redact(text.Clip(diff.String(), longestDiffSent))})
		}
	}
	if len(changes) == 0 {
		return errors.New("Nothing is left to undo.")
	}
	return t.threads.SendReadyMade(t.ID, "Take back these changes of yours, and keep the edits that were made since.", changes...)
}

const longestDiffSent = 32 << 10

// nameFiles counts a renamed file once, as its card does.
func nameFiles(state checkpoints.State, plan checkpoints.Plan) string {
	names := map[string]bool{}
	for _, name := range plan.Paths() {
		names[name] = true
	}
	for _, turn := range state.Turns {
		for _, file := range turn.Files {
			if names[file.Path] && names[file.OldPath] {
				delete(names, file.OldPath)
			}
		}
	}
	if len(names) == 1 {
		return slices.Collect(maps.Keys(names))[0]
	}
	return text.Plural(len(names), "file")
}

func describeUndo(state checkpoints.State, request checkpoints.Request) string {
	verb := "Undid"
	if request.Redo != 0 {
		verb, request.Turn = "Redid", state.Undos[request.Redo-1].Asked.Turn
		if state.Undos[request.Redo-1].Asked.Later {
			verb = "Redid the turns from"
		}
	} else if request.Later {
		verb = "Went back to before"
	}
	if len(request.Paths) > 0 {
		verb += " from"
	}
	return fmt.Sprintf("%s “%s”", verb, text.ClipRunes(state.Turn(request.Turn).Title, 60))
}

func (t *Thread) undoData(ctx context.Context, state checkpoints.State, plan checkpoints.Plan, data project.Data) (err error) {
	round := ""
	if plan.Asked.Redo != 0 {
		err = t.UndoRestore(ctx, state.Undos[plan.Undo-1].Data)
	} else {
		round, err = t.host.Data.Restore(ctx, t.Dir, data, t.history().DataFile(plan.Asked.Turn), t.allow)
	}
	if err == nil {
		logFailure("note that the data went back", t.history().NoteData(ctx, plan.Undo, round))
	}
	return err
}
