package workbench

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/browserpane/redact"
	"porthole/journeys"
	"porthole/journeys/draft"
)

const (
	// maxDescribed bounds the refs whose meaning is remembered.
	maxDescribed = 500
	// A pane smaller than this is not recorded as the viewport.
	smallestViewport = 200
)

// A pendingStep is an agent's step that is being performed, and will then be recorded.
type pendingStep struct {
	page *browserpane.Page
	step journeys.Step
	// before and seq are the pane's state and history position when the step began.
	before browserpane.State
	seq    int
	// subjects describes the step's target, then a drag's destination.
	subjects []browserpane.Description
	element  browserpane.Element
	// outcome is nil for a step that was skipped or allowed to fail.
	outcome *journeys.Outcome
}

func (w *Workbench) newPendingStep(ctx context.Context, page *browserpane.Page, step journeys.Step) *pendingStep {
	t := &pendingStep{page: page, step: step, before: page.State(), seq: page.Seq()}
	t.before.URL = page.Address()
	if step.IsCheck() && step.Ref != "" && step.Condition().WantsNone() {
		if d, err := page.Describe(ctx, browserpane.Target{Ref: step.Ref}, browserpane.DescribeOptions{Purpose: "check"}); err == nil {
			w.remember(step.Ref, d)
		}
	}
	return t
}

// isStable reports whether a target has no ref, CSS or position, and so survives changes to the page.
func isStable(target browserpane.Target) bool {
	return !target.Empty() && target.Ref == "" && target.Selector == "" && target.Nth == nil && (target.Within == nil || isStable(*target.Within))
}

func describeOptionsFor(step journeys.Step) browserpane.DescribeOptions {
	switch step.Action {
	case journeys.Expect, journeys.Wait:
		return browserpane.DescribeOptions{Purpose: "check", Reads: step.Value != nil, Text: step.Text, Match: step.Match}
	case journeys.Extract:
		return browserpane.DescribeOptions{Purpose: "check", Reads: step.Attribute == ""}
	case journeys.Fill, journeys.Type, journeys.Paste:
		return browserpane.DescribeOptions{Purpose: "fill", Reads: true}
	case journeys.Scroll:
		return browserpane.DescribeOptions{Purpose: "input", Reads: step.X != nil || step.Y != nil}
	case journeys.Upload:
		return browserpane.DescribeOptions{Purpose: "upload"}
	}
	return browserpane.DescribeOptions{Purpose: "input", AtPoint: step.Target.Empty()}
}

func (t *pendingStep) describeOptions() browserpane.DescribeOptions {
	options := describeOptionsFor(t.step)
	options.FactsOnly = isStable(t.step.Target) && t.step.Action != journeys.Drag
	return options
}

// noteTarget runs before the step's input, so a toggle is recorded by its old label.
func (t *pendingStep) noteTarget(_ context.Context, element browserpane.Element) {
	if t.step.IsCheck() && t.step.Ref == "" {
		return // a check is recorded as its author wrote it
	}
	if t.step.Action != journeys.Drag || len(t.subjects) == 2 {
		t.subjects = nil // the step has had to find its target again
	}
	description, _ := element.Describe(t.describeOptions()) // without targets, the step is recorded as written or missed
	t.subjects, t.element = append(t.subjects, withoutSecretTargets(t.page.Guard, description)), element
}

func (w *Workbench) remember(ref string, d browserpane.Description) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.described) >= maxDescribed {
		clear(w.described)
	}
	if ref != "" && len(d.Targets) > 0 {
		w.described[ref] = d.Targets[0]
	}
}

// durable returns the target to record for one that the step wrote. ok is false if that would still hold a ref.
func (w *Workbench) durable(ctx context.Context, t *pendingStep, written browserpane.Target, subject int) (_ browserpane.Durable, ok bool) {
	if subject < len(t.subjects) && len(t.subjects[subject].Targets) > 0 && !isStable(written) {
		w.remember(written.Ref, t.subjects[subject])
		found := t.subjects[subject].Targets[0]
		// An author's own selector is no worse than one worked out here.
		if found.Warning == "" || written.Empty() || len(written.Refs()) > 0 {
			return found, true
		}
	}
	kept := browserpane.Durable{Target: written}
	if written.Ref != "" {
		w.mu.Lock()
		defer w.mu.Unlock()
		kept, ok = w.described[written.Ref]
		return kept, ok && written.Text == ""
	}
	if written.Within != nil && len(written.Within.Refs()) > 0 {
		d, err := t.page.Describe(ctx, *written.Within, browserpane.DescribeOptions{Purpose: "check"})
		if err != nil || len(d.Targets) == 0 {
			return kept, false
		}
		kept.Target.Within, kept.Warning = &d.Targets[0].Target, d.Targets[0].Warning
	}
	if !written.Empty() && (written.Nth != nil || written.Selector != "" && !isID(written.Selector)) {
		kept.Warning = "its target is CSS or a position, which may break when the page changes"
	}
	return kept, true
}

func isID(selector string) bool {
	return selector[0] == '#' && !strings.ContainsAny(selector[1:], " >+~.:[#,0123456789")
}

// viewportFor is the size that a step relies on: only one that has a target depends on the layout.
func viewportFor(step journeys.Step, guard *browserpane.Guard) string {
	size := guard.Viewport()
	if step.Target.Empty() && step.X == nil || size == browserpane.DefaultViewport || min(size.X, size.Y) < smallestViewport {
		return ""
	}
	return journeys.SizeText(size)
}

// item converts the step to a draft item. ok is false if no durable target was found.
func (w *Workbench) item(ctx context.Context, t *pendingStep) (item draft.Item, ok bool) {
	step := t.step
	var subject browserpane.Description
	if len(t.subjects) > 0 {
		subject = t.subjects[0]
	}
	item = draft.Item{Page: t.before.URL, Viewport: viewportFor(step, t.page.Guard), Wording: subject.Wording}
	if t.before.Dialog != nil {
		item.Wording = t.before.Dialog.Message
	}
	atPoint := step.Target.Empty() && step.X != nil && step.Action != journeys.Scroll
	if !step.Target.Empty() || atPoint && step.Action != journeys.Drag {
		found, ok := w.durable(ctx, t, step.Target, 0)
		if !ok {
			return item, false
		}
		step.Target, item.Warning = found.Target, found.Warning
	}
	switch {
	case atPoint && step.Target.Empty():
		item.Warning = "it is recorded by its coordinates"
	case atPoint && subject.Positional:
		step.X, step.Y = new(math.Round(*step.X-subject.Left)), new(math.Round(*step.Y-subject.Top))
	case atPoint:
		step.X, step.Y = nil, nil
	}
	if step.To != nil && !step.To.Empty() {
		found, ok := w.durable(ctx, t, step.To.Target, 1)
		if !ok {
			return item, false
		}
		step.To = &journeys.Destination{Target: found.Target, X: step.To.X, Y: step.To.Y}
		item.Warning = cmp.Or(item.Warning, found.Warning)
	}
	step.Files = slices.Clone(step.Files)
	for i, file := range step.Files {
		if inside, err := filepath.Rel(w.library.Dir(), file); err == nil && filepath.IsLocal(inside) {
			step.Files[i] = inside
		}
	}
	if step.File != "" {
		step.File = browserpane.DownloadName(step.File)
	}
	if t.outcome != nil {
		subject.Password = subject.Password || t.outcome.Secret
	} else if len(t.subjects) == 0 {
		subject.Password = redact.LooksLikePassword(step.Target.String(), step.Val()) // its field was never found
	}
	item.Step = step
	return w.withoutSecrets(ctx, t.page.Guard, item, subject), true
}

func (w *Workbench) record(ctx context.Context, t *pendingStep) {
	item, ok := w.item(ctx, t)
	if !ok || item.Step.ValidateForFile() != nil {
		w.noteMissed(t.page.RedactText(journeys.Step{Action: t.step.Action, Target: t.step.Target}.String()))
		return
	}
	if item.Step.IsCheck() && (len(item.Params) > 0 || t.outcome == nil && redact.LooksLikePassword(t.step.Target.String(), t.step.Val())) {
		w.noteMissed(journeys.Step{Action: t.step.Action, Target: item.Step.Target}.String() + draft.HeldSecret)
		return
	}
	if t.outcome != nil {
		if t.step.Action == journeys.Extract {
			item.Took = &t.outcome.Value
		}
		item.Chose = t.outcome.Chose
		item.Idle = !t.outcome.Changed && t.didNothing(ctx)
		activates := t.step.Action == journeys.Click || t.step.Action == journeys.Press && strings.HasSuffix(t.step.Keys, "Enter")
		item.Submits = activates && len(t.subjects) > 0 && t.subjects[0].Submits
		noteRequests(&item, t.page.Requests(t.seq))
	}
	w.add(item)
}

// didNothing is for a step that left the page unchanged. A click may still have changed state that the page does not show.
func (t *pendingStep) didNothing(ctx context.Context) bool {
	switch t.step.Action {
	case journeys.Scroll:
		return true
	case journeys.Click:
		return len(t.subjects) > 0 && !t.page.MayActUnseen(ctx, t.element)
	}
	return false
}

// noteRequests marks an item by the requests that followed it.
func noteRequests(item *draft.Item, requests []history.Request) {
	if !item.Step.Asks() {
		return
	}
	for _, r := range requests {
		item.Idle = false
		writes := r.IsWrite()
		if writes && item.Answer == 0 {
			item.Answer = r.Status
		}
		item.Requests, item.Writes = true, item.Writes || writes
		item.Submits = item.Submits || writes && item.Step.Action != journeys.Dialog
		item.Destroys = item.Destroys || r.Method == http.MethodDelete
	}
}
