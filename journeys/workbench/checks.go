package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/redact"
	"porthole/journeys"
	"porthole/journeys/draft"
)

// tryCheckMs is the default timeout of a check that should already be true.
const tryCheckMs = 1000

// TryCheck runs a check or an extract, written as in a file, and returns it as an item for the draft.
func (w *Workbench) TryCheck(ctx context.Context, page *browserpane.Page, written journeys.Step) (draft.Item, error) {
	d := w.Draft()
	item := draft.Item{Step: written, Page: page.Address(), Reviewed: true}
	values := map[string]string{}
	maps.Copy(values, d.Params)
	for _, earlier := range d.Items {
		if earlier.Step.As != "" && earlier.Took != nil && !strings.Contains(*earlier.Took, redact.Hidden) {
			values[earlier.Step.As] = *earlier.Took
		}
	}
	step, err := written.Expand(values)
	if _, unknown := errors.AsType[*journeys.UnknownNameError](err); unknown {
		item.Warning = "it was not tried, since a name in it has no value yet"
		return item, nil
	}
	if err != nil {
		return item, err
	}
	step.Timeout = cmp.Or(step.Timeout, tryCheckMs)
	outcome, err := journeys.Performer{Page: page, ProjectDir: w.library.Dir()}.Perform(ctx, step)
	if err != nil {
		return item, fmt.Errorf("%s is not true now: %w", page.RedactText(step.String()), err)
	}
	if holdsSecret(page.Guard, written) || page.RedactText(written.Note) != written.Note {
		return item, errors.New("an assertion cannot hold a secret")
	}
	if step.Action == journeys.Extract {
		item.Took = &outcome.Value
	}
	return item, nil
}

// Insert adds a step to the draft as Draft.Insert does. A check or an extract at the end is tried first, and refused
// if it does not hold, unless it held when the person pointed at its element.
func (w *Workbench) Insert(ctx context.Context, page *browserpane.Page, at int, step journeys.Step) error {
	defer w.suspendRecording()()
	atEnd := at == 0 || at == w.State().Drafted+1
	if !atEnd || !step.IsCheck() && step.Action != journeys.Extract {
		return w.Edit(func(d *draft.Draft) error { return d.Insert(at, step) })
	}
	if err := step.ValidateForFile(); err != nil {
		return err
	}
	w.mu.Lock()
	pointed := w.pointed
	w.mu.Unlock()
	item, err := w.TryCheck(ctx, page, step)
	if err != nil && ctx.Err() == nil && pointed.vouchesFor(step) && !holdsSecret(page.Guard, step) {
		item.Page, err = pointed.page, nil
	}
	if err != nil {
		return err
	}
	return w.Edit(func(d *draft.Draft) error { d.Record(item); return nil })
}
