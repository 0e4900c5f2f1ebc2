package core

import (
	"context"

	"porthole/app/turn"
	"porthole/journeys/replay"
)

func (a *App) startTurns() {
	a.Turns = turn.New(turn.Options{
		Threads: a.Threads, Store: a.Store, Bus: a.Bus, Servers: a.Servers, Errors: a.ServerErrors,
		FixAttempts: func() int { return a.Settings.Get().FixAttempts },
		Redact:      a.Panes.Browser().Redact,
		Allow:       a.allowCommands,
		Base:        a.threadBaseURL,
		Session:     a.paneSession,
		SameData:    a.sameDataAt,
		Replay: func(ctx context.Context, threadID, file string) replay.Result {
			return a.Workbenches.ReplayAutomatically(ctx, threadID, file)
		},
		AfterPicture: a.BeforeAfter.After,
	})
}
