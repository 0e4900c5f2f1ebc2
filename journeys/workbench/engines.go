package workbench

import (
	"context"

	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/replay"
)

// An Engine is a browser engine to replay in.
type Engine struct {
	Name string
	// Pages is nil for the workbench's own.
	Pages replay.PageSource
}

// RunInEach is RunQuietly in several engines, the workbench's own first. It returns the worst result.
// A journey that starts from the person's own storage runs only in the first, which alone has that.
func (w *Workbench) RunInEach(ctx context.Context, plan *library.Plan, request Request, engines []Engine) replay.Result {
	first := w.RunQuietly(ctx, plan, request)
	if len(engines) == 1 {
		return first
	}
	first.Engine = engines[0].Name
	results := []replay.Result{first}
	for _, engine := range engines[1:] {
		if first.Status == replay.Error || plan.Journey.Start == journeys.StartShared {
			break
		}
		options := w.options(ctx, plan, request.Shown, request.Hooks)
		options.Params, options.Login, options.Sessions = request.Params, request.Login, new(replay.Sessions)
		result := replay.Play(ctx, plan, engine.Pages, options)
		result.Engine = engine.Name
		results = append(results, result)
	}
	worst := replay.Worst(results)
	w.keepResult(plan, worst)
	return worst
}
