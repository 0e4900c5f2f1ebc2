package core

import (
	"context"

	"porthole/app/devserver"
	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/samedata"
)

// DataChanged is published when a project's data has been saved or put back, by any Porthole process.
var DataChanged = events.NewTopic[struct{}]("data.changed")

func (a *App) startSameData() error {
	a.Data = samedata.New(a.Dirs.Data)
	stop, err := a.Data.Watch(func(active []samedata.Round) {
		a.activeRounds.Store(&active)
		DataChanged.Publish(a.Bus, struct{}{})
	})
	a.Panes.OnChange(a.endRoundsOnInput)
	if err == nil {
		a.onClose(stop)
	}
	return err
}

// SameData does the work between a snapshot and a restore of the data of the thread's app.
func (a *App) SameData(ctx context.Context, threadID string, work func(context.Context) error) error {
	return a.sameDataAt(ctx, threadID, a.threadBaseURL(ctx, threadID, ""), work)
}

func (a *App) sameDataAt(ctx context.Context, threadID, site string, work func(context.Context) error) error {
	thread, err := a.Threads.Get(threadID)
	if err != nil {
		return err
	}
	defer devserver.Hold(ctx, thread.Folder)()
	return a.Data.Round(ctx, thread.Folder, site, a.allowIn(threadID), work)
}

// UndoRestore brings back the data that a round's restore displaced.
func (a *App) UndoRestore(ctx context.Context, threadID, roundID string) error {
	return a.Data.Recover(ctx, roundID, a.allowIn(threadID))
}

func (a *App) allowIn(threadID string) samedata.Allow {
	return func(ctx context.Context, commands []project.Command) error {
		return a.allowCommands(ctx, threadID, commands)
	}
}
