package checkpoints

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"porthole/app/project"
	"porthole/app/project/diffs"
)

type openTurn struct {
	Title  string       `json:"title"`
	Before snapshot     `json:"before"`
	Data   project.Data `json:"data,omitzero"`
}

const (
	// PulseInterval is how often [History.Pulse] is to be called during a turn.
	PulseInterval = time.Second
	// afterPulse is how long after the last pulse a killed Porthole's agent may still have written.
	afterPulse = PulseInterval + 2*time.Second
)

// Begin takes the checkpoint before a turn. If saveData is not nil, it is given a file for the app's data, and
// returns the settings by which it saved that, or none.
func (h History) Begin(ctx context.Context, title string, saveData func(file string) project.Data) error {
	return h.with(ctx, func(s *session) error {
		if _, err := s.endCutTurn(); err != nil {
			return err
		}
		before, err := s.take(nil)
		if err == nil {
			err = s.hold("open", before.Tree)
		}
		if err != nil {
			return err
		}
		s.Count++
		s.Open = &openTurn{Title: title, Before: before}
		if saveData != nil {
			_ = os.RemoveAll(s.DataFile(s.Count)) // a kill may have left one
			s.Open.Data = saveData(s.DataFile(s.Count))
		}
		h.Pulse()
		return s.save()
	})
}

func (h History) pulseFile() string { return filepath.Join(h.folder(), "pulse") }

// Pulse notes that the turn is still being watched. After a kill, what was written later is not taken for its work.
func (h History) Pulse() { _ = os.WriteFile(h.pulseFile(), []byte{'\n'}, 0o600) }

// End notes what the open turn has changed. It returns nil if that is nothing. doubt is for [Turn.Doubt].
func (h History) End(ctx context.Context, doubt string) (turn *Turn, err error) {
	err = h.with(ctx, func(s *session) error {
		turn, err = s.end(doubt, time.Time{})
		return err
	})
	return turn, err
}

// Recover finishes what a kill cut short: an undo, or a turn, which it returns if that changed files.
func (h History) Recover(ctx context.Context) (turn *Turn, err error) {
	if state, err := h.Read(); err != nil || state.Open == nil && state.Pending == nil {
		return nil, err
	}
	err = h.with(ctx, func(s *session) error {
		turn, err = s.endCutTurn()
		return err
	})
	return turn, err
}

func (s *session) endCutTurn() (*Turn, error) {
	watched := time.Unix(1, 0)
	if info, err := os.Stat(s.pulseFile()); err == nil {
		watched = info.ModTime().Add(afterPulse)
	}
	return s.end("Porthole closed during this turn.", watched)
}

// end takes no file that was written after watched, unless that is zero, for the turn's.
func (s *session) end(doubt string, watched time.Time) (*Turn, error) {
	open := s.Open
	if open == nil {
		return nil, nil
	}
	before, err := s.filesOf(open.Before)
	if err != nil {
		return nil, err
	}
	after, err := s.take(before)
	if err != nil {
		return nil, err
	}
	turn := Turn{Number: s.Count, Title: open.Title, Ended: time.Now(), After: after.Tree, Doubt: doubt, Data: open.Data}
	if turn.Edits, err = s.editsBetween(open.Before, after, before); err != nil {
		return nil, err
	}
	if s.Open = nil; len(turn.Edits) == 0 {
		_ = os.RemoveAll(s.DataFile(turn.Number))
		return nil, s.save()
	}
	for i, edit := range turn.Edits {
		var stat unix.Stat_t
		if !watched.IsZero() && unix.Lstat(filepath.Join(s.Dir, string(edit.Path)), &stat) == nil && time.Unix(stat.Ctim.Unix()).After(watched) {
			turn.Edits[i].Unkept = cmp.Or(edit.Unkept, "it was written after Porthole closed")
		}
	}
	if turn.Files, err = s.diff(turn.Edits); err != nil {
		return nil, err
	}
	for i := range turn.Files {
		turn.Files[i].Hunks = ""
	}
	for _, tree := range []string{open.Before.Tree, after.Tree} {
		if err := s.hold(tree, tree); err != nil {
			return nil, err
		}
	}
	s.Turns = append(s.Turns, turn)
	s.pruneData()
	return &turn, s.save()
}

func (s *session) editsBetween(earlier, later snapshot, before map[path]version) ([]Edit, error) {
	after := before
	if earlier.Tree != later.Tree || !maps.Equal(earlier.Modes, later.Modes) {
		var err error
		if after, err = s.filesOf(later); err != nil {
			return nil, err
		}
	}
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	// A file keeps its size and time when it is moved.
	moved := map[other]bool{}
	for name, was := range earlier.Others {
		if was.Why != "" {
			names = append(names, name)
		}
		if _, stayed := later.Others[name]; !stayed && was.Size > 0 {
			moved[was] = true
		}
	}
	for name, now := range later.Others {
		if now.Why != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var edits []Edit
	for _, name := range slices.Compact(names) {
		edit := Edit{Path: name, From: before[name], To: after[name], Folder: earlier.bareFolderAbove(name)}
		was, now := earlier.Others[name], later.Others[name]
		edit.Unkept = cmp.Or(was.Why, now.Why)
		if edit.From == edit.To && was == now {
			continue
		}
		if info, err := os.Lstat(filepath.Join(s.Dir, string(name))); edit.Unkept == "" && edit.To.Blob != "" {
			if edit.From.Blob == "" && earlier.covers(name) {
				edit.Unkept = "it was an ignored file before the turn"
			} else if err == nil && moved[otherOf(info, "")] {
				edit.Unkept = "it was moved here from an ignored file"
			}
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// Diff returns what one turn changed. With 0 it returns what all the thread's turns did, less what is undone.
func (h History) Diff(ctx context.Context, number int) (files []diffs.File, err error) {
	if state, err := h.Read(); err != nil || len(state.Turns) == 0 {
		return nil, err
	}
	err = h.with(ctx, func(s *session) error {
		net := map[path]Edit{}
		for _, turn := range s.Turns {
			undone := s.Undone(turn.Number)
			for _, edit := range turn.Edits {
				if number == turn.Number || number == 0 && undone[string(edit.Path)] == 0 {
					if first, found := net[edit.Path]; found {
						edit.From, edit.Unkept = first.From, cmp.Or(first.Unkept, edit.Unkept)
					}
					net[edit.Path] = edit
				}
			}
		}
		files, err = s.diff(slices.Collect(maps.Values(net)))
		return err
	})
	return files, err
}

func (s *session) diff(edits []Edit) ([]diffs.File, error) {
	from, to := map[path]version{}, map[path]version{}
	var unseen []diffs.File
	for _, edit := range edits {
		file := diffs.File{Path: string(edit.Path), Status: diffs.Modified}
		switch {
		case edit.Unkept != "":
			file.Note = "Not shown, and cannot be undone: " + edit.Unkept
		case edit.From != edit.To && edit.From.Blob == edit.To.Blob && edit.From.gitMode() == edit.To.gitMode():
			file.Note = fmt.Sprintf("Permissions changed from %o to %o", edit.From.Mode, edit.To.Mode)
		default:
			from[edit.Path], to[edit.Path] = edit.From, edit.To
			continue
		}
		unseen = append(unseen, file)
	}
	a, err := s.treeOf(from)
	if err != nil {
		return nil, err
	}
	b, err := s.treeOf(to)
	if err != nil {
		return nil, err
	}
	output, err := s.git(s.ctx, "", diffs.Command(a, b)...)
	if err != nil {
		return nil, err
	}
	files, err := diffs.Parse(output)
	return slices.SortedFunc(slices.Values(append(files, unseen...)), func(a, b diffs.File) int { return cmp.Compare(a.Path, b.Path) }), err
}

// ChangedSince reports whether the folder's files differ from how a turn left them.
func (h History) ChangedSince(ctx context.Context, turn Turn) (changed bool, err error) {
	err = h.with(ctx, func(s *session) error {
		then, err := s.filesOf(snapshot{Tree: turn.After})
		if err != nil {
			return err
		}
		now, err := s.take(then)
		changed = now.Tree != turn.After
		return err
	})
	return changed, err
}

// keptData is how many of a thread's turns keep the app's data.
const keptData = 10

// DataFile is where the app's data from before a turn is kept.
func (h History) DataFile(turn int) string {
	return filepath.Join(h.folder(), fmt.Sprint("data-", turn))
}

func (s *session) pruneData() {
	for i := range max(0, len(s.Turns)-keptData) {
		if turn := &s.Turns[i]; turn.Data != (project.Data{}) {
			turn.Data = project.Data{}
			_ = os.RemoveAll(s.DataFile(turn.Number))
		}
	}
}
