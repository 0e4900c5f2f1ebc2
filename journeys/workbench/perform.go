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
func (w *Workbench) Perform(ctx context.Context, p journeys.Performer, step journeys.Step, overseer replay.Overseer) (journeys.Outcome, error) {
	if step.Action == journeys.Login || step.Action == journeys.Use {
		return w.performJourney(ctx, p, step, overseer)
	}
	defer w.suspendRecording()()
	t := w.newTake(ctx, p.Page, step)
	skip, err := skips(ctx, p.Page, step)
	if err != nil {
		return journeys.Outcome{}, err
	}
	if skip {
		w.record(ctx, t)
		return noted("skipped"), nil
	}
	if step.Gate && overseer.Gate != nil {
		if err := overseer.Gate(ctx, library.Gate{At: fmt.Sprint(w.State().Drafted + 1), Step: step.String()}); err != nil {
			return journeys.Outcome{}, err
		}
	}
	if step.Action == journeys.Open {
		t.step.URL, _ = p.Address(step.URL) // Perform reports a bad one
	}
	p.OnTarget, p.Wish = t.noteTarget, new(t.describeOptions())
	outcome, err := p.Perform(ctx, step)
	if err != nil && step.AllowFailure && !step.Gate && replay.IsFailure(ctx, err) {
		w.record(ctx, t)
		return noted("failed, and was allowed to: " + err.Error()), nil
	}
	if err == nil {
		t.outcome = &outcome
		w.record(ctx, t)
	}
	return outcome, err
}

func noted(note string) journeys.Outcome {
	return journeys.Outcome{Effect: browserpane.Effect{Note: note}}
}

func skips(ctx context.Context, page *browserpane.Page, step journeys.Step) (bool, error) {
	if step.SkipIfEmpty && step.Value != nil && step.Val() == "" {
		return true, nil
	}
	if !step.SkipIfMissing || step.Target.Empty() {
		return false, nil
	}
	there, err := replay.IsThere(ctx, page, step)
	return !there, err
}

// performJourney runs a login or a use in place. Only that one step is recorded.
func (w *Workbench) performJourney(ctx context.Context, p journeys.Performer, step journeys.Step, overseer replay.Overseer) (journeys.Outcome, error) {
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
	ctx, overseer, end, err := w.begin(ctx, plan, overseer)
	if err != nil {
		return none, err
	}
	defer end()
	options := w.options(ctx, plan, p.Page.State(), overseer)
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
	w.settlePerson()
	_ = w.Edit(func(d *draft.Draft) error {
		if w.mending == nil {
			d.Record(item)
		}
		return nil
	})
}

func (w *Workbench) miss(step string) {
	_ = w.Edit(func(d *draft.Draft) error {
		if w.mending == nil && !slices.Contains(d.Missed, step) && len(d.Missed) < missedKept {
			d.Missed = append(d.Missed, step)
		}
		return nil
	})
}

const missedKept = 10
