//go:build soak

package soak

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"porthole/app/core"
	"porthole/app/project/checkpoints"
	pt "porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/workspace"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

var testAfterTurns = ui.InApp(func(_ context.Context, app *core.App, id string) (bool, error) {
	w, err := app.Workspace(id)
	if err != nil {
		return false, err
	}
	return true, errors.Join(w.SetReplaysAfterTurns(true), w.SetVerifies(true))
})

type threadState struct {
	Idle, HasMessage bool
	Turns            []workspace.ChangedTurn
}

var stateOf = ui.InApp(func(_ context.Context, app *core.App, id string) (state threadState, err error) {
	state.Idle = slices.ContainsFunc(app.Threads.List(), func(t threads.Thread) bool { return t.ID == id && t.Status == threads.Idle })
	entries, entriesErr := app.Threads.Entries(id, 0, 1000)
	draft, draftErr := app.Threads.Draft(id)
	state.HasMessage = len(draft.Queue) > 0 || slices.ContainsFunc(entries, func(entry store.Entry) bool {
		message, _ := threads.MessageCard.Read(entry)
		return message.Text == id
	})
	w, err := app.Workspace(id)
	if err == nil {
		state.Turns, err = w.ChangedTurns()
	}
	return state, errors.Join(err, entriesErr, draftErr)
})

type undoRequest struct {
	Thread string
	checkpoints.Request
}

var undo = ui.InApp(func(ctx context.Context, app *core.App, request undoRequest) (bool, error) {
	w, err := app.Workspace(request.Thread)
	if err != nil {
		return false, err
	}
	return true, w.Undo(ctx, request.Request, false)
})

// A victim is a window whose agent rewrites, adds and deletes files in each turn. Each turn has a thread of its own.
type victim struct {
	*ui.Window
	*club
	agent  *scripted.Agent
	moment moments
	pid    int

	// editing is held while the agent writes. It tells of each file on edited, and closes that.
	editing sync.Mutex
	edited  chan struct{}
}

const filesInATurn = 30

func (v *victim) edit(turn *scripted.Turn) {
	v.editing.Lock()
	defer v.editing.Unlock()
	if turn.Context.Err() != nil {
		return
	}
	defer close(v.edited)
	id := turn.Text[max(0, len(turn.Text)-8):]
	added, _ := filepath.Glob(filepath.Join(v.dir, "src", "added-*"))
	for i := 0; i < filesInATurn && turn.Context.Err() == nil; i++ {
		turn.Edit(fmt.Sprintf("src/%d.txt", i), fmt.Sprintln(id, i))
		if i == 0 {
			turn.Edit("src/added-"+id, id)
			for _, file := range added {
				_ = os.Remove(file)
			}
		}
		v.edited <- struct{}{}
	}
}

func (v *victim) beginTurn() (id string) {
	v.editing.Lock()
	v.edited = make(chan struct{}, filesInATurn)
	v.editing.Unlock()
	id = newThread.Call(v.Window, "")
	send.Call(v.Window, id)
	return id
}

// awaitEdits waits for so many of the agent's edits, or for all.
func (v *victim) awaitEdits(count int) {
	for range count {
		select {
		case <-v.edited:
		case <-time.After(5 * time.Minute):
			v.t.Fatal("the agent was not given its message")
		}
	}
}

// kill returns the files as the kill has left them, and starts the window again.
func (v *victim) kill() pt.Files {
	v.t.Helper()
	family := freeze(v.pid)
	v.Kill()
	family.AwaitEnd(v.t)
	pt.Await(v.t, "the agent has ended", func() bool { return v.agent.Running() == 0 })
	v.editing.Lock()
	files := v.files()
	v.editing.Unlock()
	v.wantDataBack(v.Home)
	v.Restart()
	v.pid = v.Family()[0].PID
	return files
}

func (v *victim) awaitChange(name, was string, giveUp <-chan struct{}) {
	for {
		select {
		case <-giveUp:
			return
		case <-time.After(time.Millisecond):
			if content, _ := os.ReadFile(filepath.Join(v.dir, name)); string(content) != was {
				return
			}
		}
	}
}

// killUndo kills an undo or a redo, which leads from one set of files to the other, and then sees it through.
func (v *victim) killUndo(request undoRequest, takes time.Duration, from, to pt.Files) (halfway bool) {
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		_, _ = undo.Try(v.Window, request) // its answer is lost
	}()
	// Writing the files is a small part of its time, so half of the kills wait for one of them.
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(from)), func(name string) bool { return from[name] == to[name] })
	if len(changed) > 0 && v.moment.IntN(2) == 0 {
		name := changed[v.moment.IntN(len(changed))]
		v.awaitChange(name, from[name], asked)
	} else {
		<-v.moment.within(takes)
	}
	left := v.kill()
	<-asked
	for _, files := range []pt.Files{from, to, left} {
		for name := range files {
			if left[name] != from[name] && left[name] != to[name] && !strings.HasSuffix(name, ".porthole-undo") {
				v.t.Fatalf("a kill left %s as %q, which is neither %q nor %q", name, left[name], from[name], to[name])
			}
		}
	}
	if undone := stateOf.Call(v.Window, request.Thread).Turns[0].Undone; undone != (request.Redo == 0) {
		v.wantFiles("after an undo that had not begun", from)
		undo.Call(v.Window, request)
	}
	v.wantFiles("after an undo that was killed", to)
	return !maps.Equal(left, from) && !maps.Equal(left, to)
}

func TestKillsOfTheWindow(t *testing.T) {
	// The engine is the one that tests each turn.
	inEachEngine(t, *killCount-commandKills(), func(t *testing.T, engine string, count int) {
		v := &victim{club: newClub(t, engine).start(), agent: scripted.NewAgent(t), moment: newMoments(engine)}
		v.agent.Otherwise = v.edit
		v.Window = ui.Open(t, ui.Options{Project: v.dir, Agent: v.agent})
		w := v.Window
		v.pid = w.Family()[0].PID
		testAfterTurns.Call(w, newThread.Call(w, ""))

		id := v.beginTurn()
		starting := timed(func() { v.awaitEdits(1) })
		v.awaitEdits(filesInATurn)
		noting := timed(func() { pt.Await(t, "the turn is noted", func() bool { return len(stateOf.Call(w, id).Turns) > 0 }) })
		checking := timed(func() { pt.Await(t, "the turn is tested", func() bool { return stateOf.Call(w, id).Idle }) })
		undoing := timed(func() { undo.Call(w, undoRequest{id, checkpoints.Request{Turn: 1}}) })
		undo.Call(w, undoRequest{id, checkpoints.Request{Redo: 1}})

		turns, undos, halfway := 0, 0, 0
		for turns+undos < count {
			before := v.files()
			id := v.beginTurn()
			switch turns++; turns % 4 {
			case 1: // the checkpoint after the turn
				v.awaitEdits(filesInATurn + 1)
				<-v.moment.within(noting)
			case 2: // the one before it
				<-v.moment.within(starting)
			case 3: // verify and the journeys
				v.awaitEdits(filesInATurn + 1)
				<-v.moment.within(checking)
			default: // the agent's work
				v.awaitEdits(1 + v.moment.IntN(filesInATurn))
			}
			after := v.kill()
			state := stateOf.Call(w, id)
			v.wantFiles("after a turn was killed", after)
			if changed := !maps.Equal(before, after); !state.HasMessage || changed != (len(state.Turns) == 1) {
				t.Fatalf("of a turn that changed files (%t), this is stored: %+v", changed, state)
			} else if !changed {
				continue
			}
			for _, step := range []struct {
				request  checkpoints.Request
				from, to pt.Files
			}{{checkpoints.Request{Turn: 1}, after, before}, {checkpoints.Request{Redo: 1}, before, after}} {
				if undos >= turns || turns+undos == count {
					undo.Call(w, undoRequest{id, step.request})
					v.wantFiles("after an undo", step.to)
				} else if undos++; v.killUndo(undoRequest{id, step.request}, undoing, step.from, step.to) {
					halfway++
				}
			}
		}
		t.Logf("%d kills in a turn, and %d in an undo or a redo, of which %d had written some of their files", turns, undos, halfway)
	})
}
