package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/replay"
)

// ErrStopped is the cause when a replay is interrupted.
var ErrStopped = errors.New("stopped on request")

// A Request is for one replay.
type Request struct {
	Params map[string]string
	Login  string
	// Shown is the state of the thread's own browser.
	Shown browserpane.State
	// Pages is where it runs. If nil, it runs in the background.
	Pages replay.PageSource
	replay.Hooks
}

// Progress is a replay that is under way.
type Progress struct {
	Name string `json:"name"`
	File string `json:"file"`
	// Step is the number of the current step, out of Steps. Text describes it.
	Step  int    `json:"step"`
	Steps int    `json:"steps"`
	Text  string `json:"text"`
	// Gates are the gates still ahead.
	Gates []PendingGate `json:"gates"`
}

// A PendingGate lies ahead of a replay.
type PendingGate struct {
	library.Gate
	Waived bool `json:"waived"`
}

type activeReplay struct {
	progress Progress
	stop     context.CancelCauseFunc
	ended    chan struct{}
}

func (a *activeReplay) view() *Progress {
	progress := a.progress
	progress.Gates = slices.Clone(progress.Gates)
	return &progress
}

// begin makes a plan the workbench's one active replay, and returns hooks that update its Progress.
func (w *Workbench) begin(ctx context.Context, plan *library.Plan, hooks replay.Hooks) (context.Context, replay.Hooks, func(), error) {
	ctx, stop := context.WithCancelCause(ctx)
	active := &activeReplay{Progress{Name: plan.Name, File: plan.File, Steps: len(plan.Journey.Steps)}, stop, make(chan struct{})}
	if hooks.Gate != nil {
		for _, gate := range plan.Gates {
			active.progress.Gates = append(active.progress.Gates, PendingGate{Gate: gate})
		}
	}
	err := w.change(func() error {
		if w.active != nil {
			return fmt.Errorf("%q is being replayed in this thread; wait for it, or stop it", w.active.progress.Name)
		}
		w.active = active
		return nil
	})
	if err != nil {
		stop(nil)
		return nil, hooks, nil, err
	}

	following := hooks
	following.BeforeStep = func(ctx context.Context, at journeys.Position, step string) error {
		w.update(func() { active.progress.Step, active.progress.Text = at[0], step })
		if hooks.BeforeStep == nil {
			return nil
		}
		return hooks.BeforeStep(ctx, at, step)
	}
	following.Gate = func(ctx context.Context, gate library.Gate) error {
		waived := false
		w.update(func() {
			active.progress.Gates = slices.DeleteFunc(active.progress.Gates, func(g PendingGate) bool {
				waived = waived || g.At == gate.At && g.Waived
				return g.At == gate.At
			})
		})
		if waived || hooks.Gate == nil {
			return nil
		}
		return hooks.Gate(ctx, gate)
	}
	resume := w.suspendRecording()
	return ctx, following, func() {
		stop(nil)
		resume()
		w.update(func() { w.active = nil })
		close(active.ended)
	}, nil
}

// Waive lets the active replay pass one of its gates without pausing, or takes that back. It is for the person only.
func (w *Workbench) Waive(at string, waived bool) {
	w.update(func() {
		if w.active == nil {
			return
		}
		for i, gate := range w.active.progress.Gates {
			if gate.At == at {
				w.active.progress.Gates[i].Waived = waived
			}
		}
	})
}

// Interrupt stops the active replay, if there is one.
func (w *Workbench) Interrupt() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.active != nil {
		w.active.stop(ErrStopped)
	}
}

// Run replays a journey that someone has asked for, one at a time, and reports it to OnResult.
func (w *Workbench) Run(ctx context.Context, entry library.Entry, request Request) replay.Result {
	result := w.runActive(ctx, entry, request)
	if w.config.OnResult != nil {
		w.config.OnResult(result)
	}
	return result
}

func (w *Workbench) runActive(ctx context.Context, entry library.Entry, request Request) replay.Result {
	plan, err := w.library.Plan(entry)
	if err != nil {
		return replay.Refused(entry.Name, entry.File, err)
	}
	ctx, hooks, end, err := w.begin(ctx, plan, request.Hooks)
	if err != nil {
		return replay.Refused(entry.Name, entry.File, err)
	}
	defer end()
	request.Hooks = hooks
	return w.RunQuietly(ctx, plan, request)
}

// RunQuietly replays a plan even while another replay is active, and stores the result without calling OnResult.
func (w *Workbench) RunQuietly(ctx context.Context, plan *library.Plan, request Request) replay.Result {
	options := w.options(ctx, plan, request.Shown, request.Hooks)
	options.Params, options.Login = request.Params, request.Login
	if request.Pages == nil {
		request.Pages = w.config.Background
	}
	result := replay.Play(ctx, plan, request.Pages, options)
	w.keepResult(plan, result)
	return result
}

func (w *Workbench) keepResult(plan *library.Plan, result replay.Result) {
	if !result.Interrupted {
		last := LastResult{Status: result.Status, Ms: result.Ms, At: time.Now(), Digest: plan.Digest}
		if result.Failure != nil {
			last.Step, last.Message = result.Failure.Step, result.Failure.Message
		}
		w.config.Results.Keep(plan.File, last)
	}
}
