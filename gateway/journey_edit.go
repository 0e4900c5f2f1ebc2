package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

type draftInput struct {
	Op   string         `json:"op"`
	At   int            `json:"at"`
	From int            `json:"from"`
	To   int            `json:"to"`
	Step *journeys.Step `json:"step"`
	Name string         `json:"name"`
}

func journeyDraftTool() tool {
	return newTool(spec{
		name: "journey_draft",
		description: "View or edit the recorded steps, counted from 1. start: empty it. edit: at, step. insert: step, at (default last). " +
			"move: at, to. drop: at, to. copy: name, from, to, at. param: at, name. skipIfEmpty: on all inputs. load: a journey by name.",
		schema: object(
			choiceArg("op", "", "view", "start", "edit", "insert", "move", "drop", "copy", "param", "skipIfEmpty", "load"),
			integerArg("at", ""), integerArg("from", ""), integerArg("to", ""),
			objectArg("step", "As in browser_act, without ref; may use {{name}}"), stringArg("name", ""),
		),
		positional: []string{"op"},
		manual: "Editing runs nothing, except that a check added at the end must be true now, and an `extract` there shows what it takes. " +
			"`view` with `from` starts at that step.",
	}, func(c *call, in draftInput) error {
		c.record.Summary = cmp.Or(in.Op, "view")
		if err := c.editDraft(in); err != nil {
			if _, explained := errors.AsType[*explainedError](err); explained {
				return err
			}
			c.reply.quotef("%v", err)
			return shown(failure(err, "the draft is unchanged; journey_draft without arguments shows it"))
		}
		if in.Op != "" && in.Op != "view" {
			in.From = 0
		}
		c.showDraft(c.workbench().Draft(), max(in.From, 1))
		return nil
	})
}

func (c *call) editDraft(in draftInput) error {
	w := c.workbench()
	if in.Step == nil && (in.Op == "edit" || in.Op == "insert") {
		return fmt.Errorf("%s needs a step", in.Op)
	}
	at := cmp.Or(in.At, in.From)
	switch in.Op {
	case "start":
		w.Clear()
	case "edit":
		return w.Edit(func(d *draft.Draft) error { return d.Replace(at, *in.Step) })
	case "insert":
		page, err := c.page()
		if err != nil {
			return err
		}
		return w.Insert(c.ctx, page, at, *in.Step)
	case "move":
		return w.Edit(func(d *draft.Draft) error { return d.Move(at, in.To) })
	case "drop":
		return w.Edit(func(d *draft.Draft) error { return d.Drop(at, cmp.Or(in.To, at)) })
	case "copy":
		return w.Copy(in.Name, in.From, in.To, in.At)
	case "param":
		return w.Edit(func(d *draft.Draft) error { return d.Parameterize(at, in.Name) })
	case "skipIfEmpty":
		return w.Edit(func(d *draft.Draft) error { d.SkipEmptyInputs(); return nil })
	case "load":
		return w.Load(in.Name)
	}
	return nil
}

func (c *call) showDraft(d draft.Draft, from int) {
	head := "draft: " + plural(len(d.Items), "step")
	if d.Source != nil {
		head += fmt.Sprintf(", editing %q (%s)", d.Source.Header.Name, d.Source.File)
	}
	c.reply.linef("%s", head)
	for _, name := range slices.Sorted(maps.Keys(d.Params)) {
		c.reply.quotef("param %s=%q", name, clip(d.Params[name], 200))
	}
	for n := from; n <= len(d.Items); n++ {
		if c.reply.size() > maxReplyBytes-1000 {
			c.reply.linef(`more: journey_draft {"from": %d}`, n)
			return
		}
		c.reply.quotef("%d %s", n, clip(d.Items[n-1].Line(), 800))
	}
}

type debugInput struct {
	Op     string            `json:"op"`
	Name   string            `json:"name"`
	At     int               `json:"at"`
	Step   *journeys.Step    `json:"step"`
	Params map[string]string `json:"params"`
}

func journeyDebugTool() tool {
	return newTool(spec{
		name: "journey_debug",
		description: "Mend a journey in your page, which the browser tools can read between steps. start: name (at: run up to that step). " +
			"step: run one. run: up to at, or the end. jump: at. patch: replace the next step (or at) and try it. keep, drop: the patches. end: get your page back.",
		schema: object(
			choiceArg("op", "", "start", "step", "run", "jump", "patch", "keep", "drop", "interrupt", "status", "end").required(),
			stringArg("name", ""), integerArg("at", ""), objectArg("step", ""), objectArg("params", ""),
		),
		positional: []string{"op", "name"},
		manual:     "Nothing is recorded while a journey is being mended. A patch keeps its step's gate. Only `keep` writes the file.",
	}, func(c *call, in debugInput) error {
		c.record.Summary = in.Op + " " + in.Name
		stop, err := c.debug(in)
		if _, explained := errors.AsType[*explainedError](err); err != nil && !explained {
			next := `journey_debug {"op": "status"} shows where it stands`
			if errors.Is(err, workbench.ErrNotMending) {
				next = `journey_debug {"op": "start", "name": …}`
			}
			err = failure(err, next)
		}
		if err != nil {
			return err
		}
		c.showMending(c.workbench().State().Mending)
		if stop == nil {
			return nil
		}
		for _, line := range (replay.Result{Failure: &stop.Failure}).Details() {
			c.reply.quotef("  %s", clip(line, 2000))
		}
		if _, explained := errors.AsType[*explainedError](stop.Cause); explained || stop.Status == replay.Error {
			return shown(stopError(stop.Status, &stop.Failure))
		}
		return shown(failure(errors.New(stop.Message), "browser_snapshot shows the page; then patch the step, or fix the app and step again"))
	})
}

func (c *call) debug(in debugInput) (*replay.Stop, error) {
	w := c.workbench()
	switch in.Op {
	case "start":
		if err := c.startMending(in); err != nil || in.At <= 1 {
			return nil, err
		}
		return c.advance(in.At)
	case "step":
		return c.advance(0)
	case "run":
		return c.advance(cmp.Or(in.At, -1))
	case "patch":
		if in.Step == nil {
			return nil, errors.New("patch needs a step")
		}
		if err := w.Patch(in.At, *in.Step); err != nil {
			return nil, err
		}
		return c.advance(0)
	case "jump":
		return nil, w.Jump(in.At)
	case "keep":
		return nil, w.KeepPatches()
	case "drop":
		return nil, w.DropPatches()
	case "interrupt":
		w.Interrupt()
	case "end":
		w.EndMending()
	}
	return nil, nil
}

func (c *call) startMending(in debugInput) error {
	plan, err := c.findJourney(in.Name)
	if err != nil {
		return err
	}
	if err := c.allowReplay(plan.Name, plan.Gates); err != nil {
		return err
	}
	page, err := c.page()
	if err != nil {
		return err
	}
	return c.workbench().Mend(c.ctx, page, plan.Entry, in.Params)
}

func (c *call) advance(until int) (*replay.Stop, error) {
	mending := c.workbench().State().Mending
	if mending == nil {
		return nil, workbench.ErrNotMending
	}
	if err := c.allowReplay(mending.Name, mending.Gates); err != nil {
		return nil, err
	}
	page, err := c.page()
	if err != nil {
		return nil, err
	}
	return c.workbench().Advance(c.ctx, page, until, c.overseer())
}

// stepsAround is how many steps are shown on each side of the next.
const stepsAround = 6

func (c *call) showMending(m *workbench.Mending) {
	switch {
	case m == nil:
		c.reply.linef("no journey is being mended; the page is your own")
		return
	case m.Next > len(m.Steps):
		c.reply.linef("mending %q: at the end of %s; keep any patches, then journey_run proves it", m.Name, plural(len(m.Steps), "step"))
	default:
		c.reply.linef("mending %q: next is step %d of %d", m.Name, m.Next, len(m.Steps))
	}
	for n := max(1, m.Next-stepsAround); n <= min(len(m.Steps), m.Next+stepsAround); n++ {
		step := m.Steps[n-1]
		text := step.Text
		if n == m.Next {
			text = step.JSON
		}
		if step.Patched {
			text += " (patched)"
		}
		c.reply.quotef("%d %s %s", n, cmp.Or(string(step.Status), "-"), clip(text, 800))
	}
	for _, name := range slices.Sorted(maps.Keys(m.Outputs)) {
		c.reply.quotef("output %s: %q", name, clip(m.Outputs[name], 200))
	}
}
