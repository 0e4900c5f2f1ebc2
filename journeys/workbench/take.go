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
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/secrets"
)

const (
	// describedKept bounds the refs whose meaning is remembered.
	describedKept = 500
	// A pane squeezed below this is no size to replay at.
	smallestViewport = 200
)

// A take is an agent's step on its way into the draft.
type take struct {
	page *browserpane.Page
	step journeys.Step
	// before is the pane as the step found it, and seq its history.
	before browserpane.State
	seq    int
	// subjects describes the step's target, then a drag's destination.
	subjects []browserpane.Description
	element  browserpane.Element
	// outcome is nil for a step that was skipped or allowed to fail.
	outcome *journeys.Outcome
}

func (w *Workbench) newTake(ctx context.Context, page *browserpane.Page, step journeys.Step) *take {
	t := &take{page: page, step: step, before: page.State(), seq: page.Seq()}
	if step.IsCheck() && step.Ref != "" && step.Condition().WantsNone() {
		if d, err := page.Describe(ctx, browserpane.Target{Ref: step.Ref}, browserpane.DescribeOptions{Purpose: "check"}); err == nil {
			w.remember(step.Ref, d)
		}
	}
	return t
}

// lasts reports whether a target is made only of what a person would call the element.
func lasts(target browserpane.Target) bool {
	return !target.Empty() && target.Ref == "" && target.Selector == "" && target.Nth == nil && (target.Within == nil || lasts(*target.Within))
}

func describeOptionsFor(step journeys.Step) browserpane.DescribeOptions {
	switch step.Action {
	case journeys.Expect, journeys.Wait:
		return browserpane.DescribeOptions{Purpose: "check", Reads: step.Value != nil, Text: step.Text, Match: step.Match}
	case journeys.Extract:
		return browserpane.DescribeOptions{Purpose: "check", Reads: step.Attribute == ""}
	case journeys.Fill, journeys.Type:
		return browserpane.DescribeOptions{Purpose: "fill", Reads: true}
	case journeys.Scroll:
		return browserpane.DescribeOptions{Purpose: "input", Reads: step.X != nil || step.Y != nil}
	case journeys.Upload:
		return browserpane.DescribeOptions{Purpose: "upload"}
	}
	return browserpane.DescribeOptions{Purpose: "input", AtPoint: step.Target.Empty()}
}

func (t *take) describeOptions() browserpane.DescribeOptions {
	options := describeOptionsFor(t.step)
	options.FactsOnly = lasts(t.step.Target) && t.step.Action != journeys.Drag
	return options
}

// noteTarget runs before the step's input, so a toggle is recorded by its old label.
func (t *take) noteTarget(_ context.Context, element browserpane.Element) {
	if t.step.IsCheck() && t.step.Ref == "" {
		return // a check is a claim in its author's words
	}
	if t.step.Action != journeys.Drag || len(t.subjects) == 2 {
		t.subjects = nil // the step has had to find its target again
	}
	description, _ := element.Describe(t.describeOptions()) // without targets, the step is recorded as written or missed
	t.subjects, t.element = append(t.subjects, description), element
}

func (w *Workbench) remember(ref string, d browserpane.Description) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.described) >= describedKept {
		clear(w.described)
	}
	if ref != "" && len(d.Targets) > 0 {
		w.described[ref] = d.Targets[0]
	}
}

// durable gives what a target of the take is recorded as. ok is false if that would still hold a ref.
func (w *Workbench) durable(ctx context.Context, t *take, written browserpane.Target, subject int) (_ browserpane.Durable, ok bool) {
	if subject < len(t.subjects) && len(t.subjects[subject].Targets) > 0 && !lasts(written) {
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

// item makes the take's step durable. ok is false if it cannot be.
func (w *Workbench) item(ctx context.Context, t *take) (item draft.Item, ok bool) {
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
	if !step.Target.Empty() || atPoint {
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
	if step.To != nil {
		found, ok := w.durable(ctx, t, *step.To, 1)
		if !ok {
			return item, false
		}
		step.To, item.Warning = &found.Target, cmp.Or(item.Warning, found.Warning)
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
		subject.Password = secrets.LooksLikePassword(step.Target.String(), step.Val()) // its field was never found
	}
	item.Step = step
	return w.withoutSecrets(ctx, t.page.Guard, item, subject), true
}

func (w *Workbench) record(ctx context.Context, t *take) {
	item, ok := w.item(ctx, t)
	if !ok || item.Step.ValidateForFile() != nil {
		w.miss(t.page.RedactText(journeys.Step{Action: t.step.Action, Target: t.step.Target}.String()))
		return
	}
	if t.outcome != nil {
		if t.step.Action == journeys.Extract {
			item.Took = &t.outcome.Value
		}
		item.Idle = !t.outcome.Changed && t.didNothing(ctx)
		activates := t.step.Action == journeys.Click || t.step.Action == journeys.Press && strings.HasSuffix(t.step.Keys, "Enter")
		item.Submits = activates && len(t.subjects) > 0 && t.subjects[0].Submits
		noteRequests(&item, t.page.Requests(t.seq))
	}
	w.add(item)
}

// didNothing is asked of a step after which the page was as before. Input can still change what the page only remembers.
func (t *take) didNothing(ctx context.Context) bool {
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
		writes := r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
		item.Submits = item.Submits || writes && item.Step.Action != journeys.Dialog
		item.Destroys = item.Destroys || r.Method == http.MethodDelete
	}
}
