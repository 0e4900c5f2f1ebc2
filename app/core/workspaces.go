package core

import (
	"context"
	"errors"
	"maps"
	"slices"

	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/workspace"
)

// Workspace returns a thread's workspace, and opens it if need be.
func (a *App) Workspace(threadID string) (*workspace.Thread, error) {
	w, opened, err := a.findOrOpen(threadID)
	if opened {
		w.FollowAccess()
	}
	return w, err
}

func (a *App) findOrOpen(threadID string) (w *workspace.Thread, opened bool, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if w := a.workspaces[threadID]; w != nil {
		return w, false, nil
	}
	if a.workspaces == nil {
		return nil, false, errors.New("Porthole is closing")
	}
	thread, err := a.Threads.Get(threadID)
	if err == nil {
		w, err = a.Shared.Open(thread)
	}
	if err != nil {
		return nil, false, err
	}
	a.workspaces[threadID] = w
	return w, true, nil
}

// OpenWorkspaces lists those that have been used since the start.
func (a *App) OpenWorkspaces() []*workspace.Thread {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Values(a.workspaces))
}

// followThreads passes what happens to each thread on to its workspace.
func (a *App) followThreads() {
	with := func(threadID string, do func(*workspace.Thread)) error {
		w, err := a.Workspace(threadID)
		if err == nil {
			do(w)
		} else if !errors.Is(err, store.ErrNotFound) {
			threads.Troubled.Publish(a.Bus, "Porthole could not open a thread's browser and journeys: "+err.Error())
		}
		return err
	}
	a.Threads.OnTurnStart(func(ctx context.Context, turn *threads.Turn) {
		_ = with(turn.Thread.ID, func(w *workspace.Thread) { w.BeginTurn(ctx, turn) })
	})
	a.Threads.OnTurnEnd(func(ctx context.Context, turn *threads.Turn) {
		_ = with(turn.Thread.ID, func(w *workspace.Thread) { w.EndTurn(ctx, turn) })
	})
	a.Threads.OnWorktreeSetup(func(ctx context.Context, projectDir string, thread threads.Thread) error {
		w, err := a.Workspace(thread.ID)
		if err != nil {
			return err
		}
		return w.SetUpWorktree(ctx, projectDir)
	})
	a.Threads.SetMCPSource(func(threadID string) (url, token string, err error) {
		err = with(threadID, func(w *workspace.Thread) { url, token = w.Endpoint() })
		return url, token, err
	})
	// An outside agent can be handed a message in mid-turn, so messages are followed as well as turns.
	threads.EntrySaved.Subscribe(a.Bus, func(entry store.Entry) {
		if message, ok := threads.MessageCard.Read(entry); ok {
			_ = with(entry.ThreadID, func(w *workspace.Thread) { w.MessageSent(message) })
		}
	})
	threads.Changed.Subscribe(a.Bus, func(changed threads.Thread) {
		a.mu.Lock()
		w := a.workspaces[changed.ID]
		a.mu.Unlock()
		if w != nil {
			w.FollowAccess()
		}
	})
	a.Threads.OnDelete(func(gone threads.Thread) {
		a.mu.Lock()
		w := a.workspaces[gone.ID]
		delete(a.workspaces, gone.ID)
		a.mu.Unlock()
		if w != nil {
			w.Close()
		}
		a.Shared.Forget(gone)
	})
}

func (a *App) closeWorkspaces() {
	a.mu.Lock()
	open := a.workspaces
	a.workspaces = nil
	a.mu.Unlock()
	for _, w := range open {
		w.Close()
	}
}
