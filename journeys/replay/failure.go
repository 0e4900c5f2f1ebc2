package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/engine"
	"porthole/internal/text"
	"porthole/journeys"
)

// A Stop is why a run cannot go on.
type Stop struct {
	Status Status
	Failure
	// Reason is the Message without its step.
	Reason                string
	Interrupted, NoServer bool
}

func (s *Stop) Error() string { return s.Reason }
func (s *Stop) Unwrap() error { return s.Cause }

// These mark errors that say nothing about the app, so that allowFailure does not cover them.
type (
	cannotRun struct{ error }
	stopped   struct{ error }
	noServer  struct{ error }
)

func (e cannotRun) Unwrap() error { return e.error }
func (e stopped) Unwrap() error   { return e.error }
func (e noServer) Unwrap() error  { return e.error }
func (e noServer) Error() string  { return "no server: " + e.error.Error() }

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

func isInterruption(ctx context.Context, err error) bool {
	return ctx.Err() != nil || is[stopped](err) || errors.Is(err, browserpane.ErrTakenOver) || errors.Is(err, engine.ErrClosed)
}

// isFailure reports whether the step itself failed, as opposed to a page error or a run that cannot go on.
func isFailure(ctx context.Context, err error) bool {
	return !isInterruption(ctx, err) && !is[cannotRun](err) && !is[pageError](err)
}

func (r *Run) explain(ctx context.Context, n int, err error) *Stop {
	failed, _ := errors.AsType[*stepError](err)
	var names []string
	for _, step := range failed.path {
		names = append(names, describe(r.page, step))
	}
	stop := &Stop{Status: Failed, Interrupted: isInterruption(ctx, err), NoServer: is[noServer](err)}
	stop.Step, stop.Cause, stop.PageError = n, failed.err, is[pageError](err)
	if ctx.Err() != nil {
		stop.Cause = context.Cause(ctx)
	}
	reason := stop.Cause.Error()
	if stop.Interrupted || is[cannotRun](err) {
		stop.Status = Error
	} else {
		r.gatherEvidence(ctx, stop, failed.path)
	}
	if stop.SignInPage {
		reason += "; the page is a sign-in page"
		if r.options.Login == "" && firstLogin(r.top.plan) == "" && !journeys.SignsIn(r.top.plan.Journey.Steps) {
			reason += ", and the journey has no login step"
		}
	}
	reason = text.Collapse(r.page.RedactText(reason))

	place := fmt.Sprintf("Step %d of %d", n, len(r.top.plan.Journey.Steps))
	if n == 0 {
		place = "Before step 1"
	}
	if is[afterLastStep](err) {
		place = "After step" + strings.TrimPrefix(place, "Step")
	}
	stop.Message = fmt.Sprintf("%s, %s: %s", place, strings.Join(names, " › "), reason)
	stop.Reason = strings.Join(append(names[1:], reason), ": ")
	return stop
}

func (r *Run) gatherEvidence(ctx context.Context, stop *Stop, path []journeys.Step) {
	stop.URL, stop.Picture = r.page.State().URL, r.picture(ctx, asPNG)
	stop.Title, stop.PageStatus = text.Clip(r.page.State().Title, 300), r.page.PageStatus()
	if stop.PageError {
		return
	}
	stop.SignInPage = r.briefly().AsksToSignIn(ctx)
	if none, ok := errors.AsType[*browserpane.NoMatchError](stop.Cause); ok {
		stop.Matches, stop.Candidates = new(none.Count), none.Nearest
	} else if many, ok := errors.AsType[*browserpane.AmbiguousError](stop.Cause); ok {
		stop.Matches, stop.Candidates = new(many.Count), many.Matches
	} else if step := path[len(path)-1]; !step.Target.Empty() && step.File == "" {
		if count, err := r.briefly().Count(ctx, step.Target, step.Asks()); err == nil {
			stop.Matches = &count
		}
	}
}
