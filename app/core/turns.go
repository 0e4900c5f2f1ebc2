package core

import (
	"context"
	"path/filepath"

	"porthole/app/turn"
	"porthole/browserpane/history"
	"porthole/journeys/replay"
)

func (a *App) startTurns() {
	a.Turns = turn.New(turn.Options{
		Threads: a.Threads, Store: a.Store, Bus: a.Bus, Servers: a.Servers, Errors: a.ServerErrors,
		Dir:      filepath.Join(a.Dirs.Data, "turns"),
		MapStack: func(ctx context.Context, stack string) string { return a.Panes.Browser().Sources().Stack(ctx, stack) },
		ExplainRequest: func(ctx context.Context, dir string, request history.Request) string {
			e, ok := asExchange(request)
			if !ok {
				return ""
			}
			return a.ServerErrors.Explain(ctx, dir, e)
		},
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
