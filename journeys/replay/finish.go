package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/journeys"
)

// writePatience is how long a write may stay unanswered after the last step, unless a step has a longer timeout.
const writePatience = 10 * time.Second

// ending is what the steps so far leave for the end of the run to decide.
type ending struct {
	// checks are the expect steps since the last input that found something, and page is the address that they saw.
	checks []doneStep
	page   string
	// unproven is the first check that held on a page which had failed to load, until a later one finds something.
	// It stands for good once the journey has opened another page.
	unproven *doneStep
	stands   bool
	timeout  time.Duration
}

type doneStep struct {
	at   journeys.Position
	step journeys.Step
	err  error
}

// afterLastStep marks an error that came once all the steps had passed.
type afterLastStep struct{ error }

func (e afterLastStep) Unwrap() error { return e.error }

func (r *Run) warnf(format string, args ...any) {
	if warning := r.page.RedactText(fmt.Sprintf(format, args...)); !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// Warnings lists the warnings so far.
func (r *Run) Warnings() []string { return slices.Clone(r.warnings) }

// noteOutcome keeps what the end of the run needs to know of a step, and returns the error that fails it now.
func (r *Run) noteOutcome(s *scope, at journeys.Position, step journeys.Step, outcome journeys.Outcome, err error) error {
	e := &r.ending
	e.timeout = max(e.timeout, time.Duration(step.Timeout)*time.Millisecond)
	condition := step.Condition()
	switch unloaded, ok := errors.AsType[*browserpane.UnloadedError](err); {
	case ok && !s.allows(unloaded.Fault) && !step.AllowFailure:
		e.unproven = cmp.Or(e.unproven, &doneStep{at, step, err})
	case ok:
	case err != nil:
		return err
	case step.Action == journeys.Open:
		e.stands = e.unproven != nil
	case step.IsCheck() && (condition.FindsSomething() || step.Title != "") && !e.stands:
		e.unproven = nil
	}
	if !step.IsCheck() {
		// What such a step stops waiting for is waited for again at the end.
		if step.Action != journeys.Extract {
			e.checks = nil
		}
		return nil
	}
	if step.Action == journeys.Expect && condition.FindsSomething() && !step.AllowFailure {
		e.checks, e.page = append(e.checks, doneStep{at: at, step: step}), r.page.State().URL
	}
	if busy := outcome.Busy(); busy != "" {
		r.warnf("step %s, %s, held on a page that was not quiet: %s", at, describe(r.page, step), busy)
	}
	if outcome.Warning != "" {
		r.warnf("step %s, %s: %s", at, describe(r.page, step), outcome.Warning)
	}
	return nil
}

// Finish waits for what the steps have started, and returns nil if the journey has passed after all of it.
func (r *Run) Finish(ctx context.Context) *Stop {
	if check := r.ending.unproven; check != nil {
		r.ending.unproven, r.ending.stands = nil, false
		return r.failAt(ctx, *check)
	}
	steps := r.top.plan.Journey.Steps
	last := doneStep{at: journeys.Position{len(steps)}, step: steps[len(steps)-1]}
	before, limit := r.page.Seq(), max(writePatience, r.ending.timeout)
	end, err := r.page.With(browserpane.StepOptions{Timeout: limit}).Finish(ctx)
	if err = cmp.Or(r.watch.check(r.top), r.watch.unanswered(r.top, end.Unanswered), err); err != nil {
		last.err = afterLastStep{err}
		return r.failAt(ctx, last)
	}
	if busy := end.Busy(); busy != "" {
		r.warnf("after the last step, %s", busy)
	}
	r.warnOfCancelledWrites()
	r.warnOfMocks()
	r.warnOfIdleMocks()
	if end.Waited && r.page.State().URL == r.ending.page {
		return r.checkAgain(ctx, slices.ContainsFunc(r.page.Requests(before), func(r history.Request) bool { return r.IsWrite() && r.Failed() }))
	}
	return nil
}

func (r *Run) failAt(ctx context.Context, done doneStep) *Stop {
	for i, result := range slices.Backward(r.steps) {
		if result.At == done.at.String() {
			r.steps[i].Status = Failed
			break
		}
	}
	return r.explain(ctx, done.at[0], &stepError{[]journeys.Step{done.step}, done.err})
}

// checkAgain finds a result that was shown at once and taken back later. After a failed write, that fails the journey.
func (r *Run) checkAgain(ctx context.Context, writeFailed bool) *Stop {
	for _, done := range r.ending.checks {
		err := r.page.With(browserpane.StepOptions{Timeout: time.Millisecond}).Check(ctx, done.step.Condition())
		switch {
		case !is[*browserpane.NoMatchError](err) && !is[*browserpane.CheckError](err):
		case writeFailed:
			done.err = afterLastStep{errors.New("it held, but no longer did once a write had failed")}
			return r.failAt(ctx, done)
		default:
			r.warnf("step %s, %s, held, but no longer did once the page was quiet", done.at, describe(r.page, done.step))
		}
	}
	return nil
}

// warnOfCancelledWrites names the writes that the page gave up, or was taken from, and did not send again.
func (r *Run) warnOfCancelledWrites() {
	var lost []string
	for _, request := range r.page.Requests(r.firstSeq) {
		if !request.IsWrite() || r.page.CheckAddress(request.URL) != nil || r.page.IsBackground(request.Method, request.URL) {
			continue
		}
		path, _, _ := strings.Cut(journeys.Relative(request.URL, r.base), "?")
		name := request.Method + " " + path
		if lost = slices.DeleteFunc(lost, func(other string) bool { return other == name }); request.Cancelled && request.Status == 0 {
			lost = append(lost, name)
		}
	}
	if len(lost) > 0 {
		r.warnf("cancelled before the server had answered: %s", shorten(strings.Join(lost, ", ")))
	}
}
