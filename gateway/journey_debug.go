package gateway

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"porthole/gateway/schema"
	"porthole/internal/text"
	"porthole/journeys"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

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
		schema: schema.Of(
			schema.Choice("op", "start", "step", "run", "jump", "patch", "keep", "drop", "interrupt", "status", "end").Doc("What to do").Required(),
			schema.String("name").Doc("The journey"), schema.Integer("at").Doc("Step number"), schema.Object("step").Doc("The patch"), schema.Object("params").Doc("For start"),
		),
		positional: []string{"op", "name"},
		manual:     "Nothing is recorded while a journey is being mended. A patch keeps its step's gate. Only `keep` writes the file.",
	}, func(c *call, in debugInput) error {
		c.record.Summary = in.Op + " " + in.Name
		stop, err := c.debug(in)
		if err != nil && !isExplained(err) {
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
			c.reply.Quotef("  %s", text.Clip(line, 2000))
		}
		if isExplained(stop.Cause) || stop.Status == replay.Error {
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
	return c.workbench().Advance(c.ctx, page, until, c.hooks())
}

// stepsAround is how many steps are shown on each side of the next.
const stepsAround = 6

func (c *call) showMending(m *workbench.Mending) {
	switch {
	case m == nil:
		c.reply.Linef("no journey is being mended; the page is your own")
		return
	case m.Next > len(m.Steps):
		c.reply.Linef("mending %q: at the end of %s; keep any patches, then journey_run proves it", m.Name, text.Plural(len(m.Steps), "step"))
	default:
		c.reply.Linef("mending %q: next is step %d of %d", m.Name, m.Next, len(m.Steps))
	}
	for n := max(1, m.Next-stepsAround); n <= min(len(m.Steps), m.Next+stepsAround); n++ {
		step := m.Steps[n-1]
		line := step.Text
		if n == m.Next {
			line = step.JSON
		}
		if step.Patched {
			line += " (patched)"
		}
		c.reply.Quotef("%d %s %s", n, cmp.Or(string(step.Status), "-"), text.Clip(line, 800))
	}
	for _, name := range slices.Sorted(maps.Keys(m.Outputs)) {
		c.reply.Quotef("output %s: %q", name, text.Clip(m.Outputs[name], 200))
	}
}
