package core

import (
	"context"
	"errors"

	"porthole/app/workbenches"
	"porthole/browserpane"
	"porthole/journeys/replay"
)

type journeyParts struct {
	Workbenches *workbenches.Service
}

func (a *App) startJourneys() error {
	a.Workbenches = workbenches.New(workbenches.Options{
		Threads: a.Threads, Store: a.Store, Bus: a.Bus, Panes: a.Panes, Point: a.pointAtElement, Base: a.threadBaseURL,
		Wrap: func(threadID string) replay.Wrap {
			return func(ctx context.Context, run func(context.Context) error) error {
				return a.SameData(ctx, threadID, run)
			}
		},
	})
	a.onClose(a.Workbenches.Close)
	return nil
}

// pointAtElement gives an empty target if the person does not pick anything.
func (a *App) pointAtElement(ctx context.Context, threadID string) (browserpane.Target, error) {
	pick, err := a.Panes.PickOne(ctx, threadID)
	switch {
	case errors.Is(err, browserpane.ErrNotPicked):
		return browserpane.Target{}, nil
	case err == nil && pick.Ref == "":
		err = errors.New("A journey can check only local pages.")
	}
	return browserpane.Target{Ref: pick.Ref}, err
}
