package replay

import (
	"context"
	"errors"
	"time"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
)

// An Attempt applies a step's skipIfEmpty, skipIfMissing, gate and allowFailure, for replays and tools alike.
type Attempt struct {
	Page *browserpane.Page
	Step journeys.Step
	// At is the step's position, which its gate shows.
	At string
	// Gate may be nil, and then gates are passed.
	Gate func(context.Context, library.Gate) error
	// Prepare, which may be nil, runs before the gate, unless the step is skipped.
	Prepare func() error
	// Perform does the step.
	Perform func() error
}

// skip is an error that skips a step. Its text is the reason.
type skip string

func (e skip) Error() string { return string(e) }

const skipEmpty = skip("its value is empty")

// Run returns Passed, Skipped or Tolerated with the reason, or else Failed with the error.
func (a Attempt) Run(ctx context.Context) (status Status, reason string, err error) {
	return a.settle(ctx, a.try(ctx))
}

func (a Attempt) settle(ctx context.Context, err error) (Status, string, error) {
	switch reason, skipped := errors.AsType[skip](err); {
	case err == nil:
		return Passed, "", nil
	case skipped:
		return Skipped, string(reason), nil
	case a.Step.AllowFailure && !a.Step.Gate && isFailure(ctx, err):
		return Tolerated, a.Page.RedactText(err.Error()), nil
	}
	return Failed, "", err
}

func (a Attempt) try(ctx context.Context) error {
	step := a.Step
	if step.SkipIfEmpty && step.Value != nil && step.Val() == "" {
		return skipEmpty
	}
	if step.SkipIfMissing && !step.Target.Empty() {
		if there, err := isThere(ctx, a.Page, step); err != nil {
			return err
		} else if !there {
			return skip("its target is not there")
		}
	}
	if a.Prepare != nil {
		if err := a.Prepare(); err != nil {
			return err
		}
	}
	if step.Gate && a.Gate != nil {
		if err := a.Gate(ctx, library.Gate{At: a.At, Step: describe(a.Page, step)}); err != nil {
			return stopped{err}
		}
	}
	if err := ctx.Err(); err != nil {
		return stopped{err}
	}
	return a.Perform()
}

// isThere reports whether a step's target is on the settled page. It waits only if the step has a timeout.
func isThere(ctx context.Context, page *browserpane.Page, step journeys.Step) (bool, error) {
	if step.Timeout > 0 && step.Action != journeys.Group {
		waiting := page.With(browserpane.StepOptions{Timeout: time.Duration(step.Timeout) * time.Millisecond})
		_ = waiting.Check(ctx, browserpane.Condition{Target: step.Target}) // the count below decides
	}
	reads := step.IsCheck() || step.Action == journeys.Extract || step.Action == journeys.Group
	count, err := page.Count(ctx, step.Target, !reads)
	return count > 0, err
}
