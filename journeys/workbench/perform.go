package workbench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
)

// Perform does a step as the tools give it, and records it in the draft if it worked.
func (w *Workbench) Perform(ctx context.Context, p journeys.Performer, step journeys.Step, hooks replay.Hooks) (journeys.Outcome, error) {
	if step.Action == journeys.Login || step.Action == journeys.Use {
		return w.performJourney(ctx, p, step, hooks)
	}
	step = step.WithAccountAsValue()
	defer w.suspendRecording()()
	t := w.newPendingStep(ctx, p.Page, step)
	var outcome journeys.Outcome
	status, reason, err := replay.Attempt{
		Page: p.Page, Step: step, At: fmt.Sprint(w.State().Drafted + 1), Gate: hooks.Gate,
		Perform: func() (err error) {
			if step.Action == journeys.Open {
				t.step.URL, _ = p.Address(step.URL) // Perform reports a bad one
			}
			p.OnTarget, p.Describe = t.noteTarget, new(t.describeOptions())
			outcome, err = p.Perform(ctx, step)
			return err
		},
	}.Run(ctx)
	switch status {
	case replay.Failed:
		return outcome, err
	case replay.Skipped:
		outcome = journeys.Outcome{Effect: browserpane.Effect{Note: "skipped"}}
	case replay.Tolerated:
		outcome = journeys.Outcome{Effect: browserpane.Effect{Note: "failed, and was allowed to: " + reason}}
	default:
		t.outcome = &outcome
	}
	w.record(ctx, t)
	return outcome, nil
}

// performJourney runs a login or a use in place. Only that one step is recorded.
func (w *Workbench) performJourney(ctx context.Context, p journeys.Performer, step journeys.Step, hooks replay.Hooks) (journeys.Outcome, error) {
	var none journeys.Outcome
	step = step.Literal()
	find := map[journeys.Action]func(string) (library.Entry, error){journeys.Login: w.library.FindLogin, journeys.Use: w.library.Find}
	entry, err := find[step.Action](step.Val())
	if err = cmp.Or(err, step.ValidateForFile()); err != nil {
		return none, &browserpane.RefusedError{Reason: err.Error(), Advice: "journey_list shows the journeys and logins"}
	}
	plan, err := w.library.Plan(library.Entry{File: "the step", Name: entry.Name, Journey: &journeys.Journey{Origin: entry.Journey.Origin, Steps: []journeys.Step{step}}})
	if err != nil {
		return none, err
	}
	ctx, hooks, end, err := w.begin(ctx, plan, hooks)
	if err != nil {
		return none, err
	}
	defer end()
	options := w.options(ctx, plan, p.Page.State(), hooks)
	options.Base = cmp.Or(options.Base, p.BaseURL, plan.Inner(step).Journey.Origin)
	run, err := replay.New(plan, options)
	if err != nil {
		return none, err
	}
	run.Attach(p.Page)
	stop := run.Do(ctx, 1, step)
	if stop == nil && step.Action == journeys.Use {
		stop = run.Finish(ctx)
	}
	if stop != nil {
		return none, stop
	}
	w.add(draft.Item{Step: step, Page: options.Base})

	notes, outputs := []string{run.Last().Detail}, run.Outputs()
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		notes = append(notes, fmt.Sprintf("%s: %q", name, outputs[name]))
	}
	return journeys.Outcome{Effect: browserpane.Effect{Changed: true, Warning: strings.Join(run.Warnings(), "; "), Note: strings.TrimSpace(strings.Join(notes, " "))}}, nil
}

func (w *Workbench) add(item draft.Item) {
	w.FinishPersonStep()
	w.editTrail(func(d *draft.Draft) { d.Record(item) })
	_ = w.Edit(func(d *draft.Draft) error {
		if w.mending == nil {
			d.Record(item)
		}
		return nil
	})
}

func (w *Workbench) noteMissed(step string) {
	_ = w.Edit(func(d *draft.Draft) error {
		if w.mending == nil && !slices.Contains(d.Missed, step) && len(d.Missed) < maxMissed {
			d.Missed = append(d.Missed, step)
		}
		return nil
	})
}

const maxMissed = 10
