// Package checkpoints notes a folder's files before and after each turn, and takes turns back. It guarantees that
//
//   - nothing of the person's own repository is written, and the folder need not be one: the files are kept, byte for
//     byte, in a bare repository under Porthole's data folder;
//   - an undo keeps the edits that were made after the turn, and leaves alone a file in which it cannot;
//   - a file whose earlier or present content is not kept, since it is ignored, large or a database, is never touched;
//   - whatever an undo replaces is kept first, and a redo brings it back;
//   - a kill leaves no file half written, and the next use finishes what was begun.
package checkpoints

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"porthole/app/project"
	"porthole/app/project/diffs"
	"porthole/internal/files"
)

// A History is that of one thread. The threads of a folder share its store, and take turns with it.
type History struct {
	// Dir is the thread's folder, and Store where its checkpoints are kept.
	Dir, Store string
	Thread     string
}

// A Turn is one that changed files.
type Turn struct {
	// Number counts the thread's turns, from 1.
	Number int       `json:"number"`
	Title  string    `json:"title"`
	Ended  time.Time `json:"ended"`
	// Files have no hunks.
	Files []diffs.File `json:"files"`
	Edits []Edit       `json:"edits"`
	// After is the tree of all the files at its end.
	After string `json:"after"`
	// Doubt says why some of its changes may not be the agent's.
	Doubt string `json:"doubt,omitempty"`
	// Data is set if the app's data was saved before it, at [History.DataFile].
	Data project.Data `json:"data,omitzero"`
}

// An Edit is what became of one path. A rename is two of them.
type Edit struct {
	Path path    `json:"path"`
	From version `json:"from"`
	To   version `json:"to"`
	// Unkept says why it cannot be taken back, if it cannot.
	Unkept string `json:"unkept,omitempty"`
	// Folder was there before, and so stays when taking the edit back empties it.
	Folder path `json:"folder,omitempty"`
}

// State is all that is stored of a thread.
type State struct {
	Count int       `json:"count"`
	Open  *openTurn `json:"open,omitempty"`
	Turns []Turn    `json:"turns"`
	Undos []Undo    `json:"undos"`
	// Pending is the undo or redo whose files are being written.
	Pending *Plan `json:"pending,omitempty"`
	// Untold is what the agent has yet to hear.
	Untold []string `json:"untold,omitempty"`
	// Reversible holds those of Untold that an opposite change would make pointless, by what they are about.
	Reversible map[string]string `json:"reversible,omitempty"`
}

// Turn returns the turn with a number, or nil.
func (s State) Turn(number int) *Turn {
	if i := slices.IndexFunc(s.Turns, func(t Turn) bool { return t.Number == number }); i >= 0 {
		return &s.Turns[i]
	}
	return nil
}

func (h History) folder() string { return filepath.Join(h.Store, "threads", h.Thread) }

// Read returns the state as it was last stored. It waits for nothing.
func (h History) Read() (state State, err error) {
	data, err := os.ReadFile(filepath.Join(h.folder(), "history.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil {
		return State{}, fmt.Errorf("cannot read the checkpoints in %s: %w", h.folder(), err)
	}
	return state, nil
}

// A session has the store to itself.
type session struct {
	History
	State
	ctx context.Context
}

func (s *session) save() error {
	data, err := json.Marshal(s.State)
	if err != nil {
		return err
	}
	return files.WritePrivate(filepath.Join(s.folder(), "history.json"), data)
}

// with first finishes an undo that a kill cut short.
func (h History) with(ctx context.Context, work func(*session) error) error {
	if err := os.MkdirAll(h.folder(), 0o700); err != nil {
		return err
	}
	unlock, err := files.Lock(ctx, filepath.Join(h.Store, "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	s := &session{History: h, ctx: ctx}
	if s.State, err = h.Read(); err == nil {
		err = s.prepare()
	}
	if err == nil && s.Pending != nil {
		_, err = s.finish()
	}
	if err != nil {
		return err
	}
	return work(s)
}

// Tell hands over what the agent has yet to hear of undone turns. It is forgotten unless tell fails.
func (h History) Tell(ctx context.Context, tell func(news string) error) error {
	if state, err := h.Read(); err != nil || len(state.Untold) == 0 {
		return err
	}
	return h.with(ctx, func(s *session) error {
		if err := tell(s.News()); err != nil {
			return err
		}
		s.Untold, s.Reversible = nil, nil
		return s.save()
	})
}

// addNews notes an undo or a redo for the agent, unless it takes back one that the agent has not heard of.
func (s *State) addNews(redo bool, about, news string) {
	opposite := fmt.Sprint(!redo, " ", about)
	if i := slices.Index(s.Untold, s.Reversible[opposite]); i >= 0 {
		s.Untold = slices.Delete(s.Untold, i, i+1)
		delete(s.Reversible, opposite)
		return
	}
	if s.Reversible == nil {
		s.Reversible = map[string]string{}
	}
	s.Untold, s.Reversible[fmt.Sprint(redo, " ", about)] = append(s.Untold, news), news
}

// News is what the agent has yet to hear, in the person's voice, or "".
func (s State) News() string {
	if len(s.Untold) == 0 {
		return ""
	}
	return strings.Join(s.Untold, "\n") + "\nRead those files again before you edit them, and do not bring back what is undone unless I ask."
}

// Forget removes the thread's checkpoints, and frees the space that no other thread needs.
func (h History) Forget(ctx context.Context) error {
	if _, err := os.Stat(h.folder()); err != nil {
		return nil
	}
	unlock, err := files.Lock(ctx, filepath.Join(h.Store, "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.RemoveAll(h.folder()); err != nil {
		return err
	}
	if os.Remove(filepath.Dir(h.folder())) == nil {
		return os.RemoveAll(h.Store)
	}
	if err := os.RemoveAll(filepath.Join(h.repository(), h.refs())); err != nil {
		return err
	}
	_, err = h.git(ctx, "", "prune")
	return err
}
