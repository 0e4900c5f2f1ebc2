package verify

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/replay"
)

var errReached = errors.New("the finding's step has been reached")

// Show takes a page through the steps that lead to a finding, under the same rules for data as a comparison.
func (b *Baseline) Show(ctx context.Context, o Options, f Finding) error {
	i := slices.IndexFunc(b.Records, func(r Record) bool { return r.Flow.ID == f.FlowID })
	if i < 0 {
		return errors.New("the flow that showed this is no longer walked")
	}
	w, record := newWalker(o, b), b.Records[i]
	if record.Flow.Kind == Journey {
		return w.showJourney(ctx, record.Flow.File, f.Step)
	}
	// A flow's last step gets a look that disturbs the page, so one follows that is never taken.
	steps := record.Flow.Steps[:min(f.Step, len(record.Flow.Steps))]
	record.Flow.Steps = append(slices.Clip(steps), Step{Do: journeys.Step{Action: journeys.Reload}, Gated: true})
	return w.sameData(ctx, func(ctx context.Context) error {
		walk, err := w.walkFlow(ctx, record)
		if err != nil || slices.ContainsFunc(walk.Seen, func(seen Observation) bool { return seen.Step == len(steps) }) {
			return err
		}
		if last := len(walk.Seen) - 1; last >= 0 && walk.Seen[last].Stopped != "" {
			return errors.New("an earlier step fails: " + walk.Seen[last].Stopped)
		}
		return errors.New(cmp.Or(append(walk.Skipped, "the step was not reached")...))
	})
}

func (w *walker) showJourney(ctx context.Context, file string, step int) error {
	plan, err := w.Replay.Library.Plan(w.Replay.Library.Read(file))
	if err != nil {
		return err
	}
	options, begun := w.Replay, 0
	options.Sessions = new(replay.Sessions)
	options.BeforeStep = func(ctx context.Context, at journeys.Position, said string) error {
		if begun = at[0]; begun > step {
			return errReached
		}
		if w.Replay.BeforeStep == nil {
			return nil
		}
		return w.Replay.BeforeStep(ctx, at, said)
	}
	if result := replay.Play(ctx, plan, w.Pages, options); begun < step && result.Failure != nil {
		return errors.New(result.Failure.Message)
	}
	return context.Cause(ctx)
}

// Journey is a flow that ends with a check for some text.
func (f Flow) Journey(name, expect string) *journeys.Journey {
	check := journeys.Step{Action: journeys.Expect}
	check.Text = expect
	return &journeys.Journey{Version: journeys.Version, Name: name, Origin: f.Origin, Viewport: f.Viewport, Steps: append(f.JourneySteps(), check.Literal())}
}

// Viewport is the phone's size, if that is where the finding shows.
func (f Finding) Viewport() (size image.Point, narrow bool) {
	return image.Pt(phoneWidth, browserpane.DefaultViewport.Y), strings.HasSuffix(f.Element, onPhone)
}
