package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"porthole/gateway/schema"
	"porthole/internal/text"
	"porthole/journeys"
	"porthole/journeys/draft"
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
		schema: schema.Of(
			schema.Choice("op", "view", "start", "edit", "insert", "move", "drop", "copy", "param", "skipIfEmpty", "load").Doc("Default view"),
			schema.Integer("at").Doc("Step number"), schema.Integer("from").Doc("First step"), schema.Integer("to").Doc("Last step, or new place"),
			schema.Object("step").Doc("As in browser_act; no ref; may use {{name}}"), schema.String("name").Doc("Journey or parameter"),
		),
		positional: []string{"op"},
		manual: "Editing runs nothing, except that an assertion added at the end must be true now, and an `extract` there shows what it takes. " +
			"`view` with `from` starts at that step.",
	}, func(c *call, in draftInput) error {
		c.record.Summary = cmp.Or(in.Op, "view")
		if err := c.editDraft(in); err != nil {
			if isExplained(err) {
				return err
			}
			c.reply.Quotef("%v", err)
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
	head := "draft: " + text.Plural(len(d.Items), "step")
	if d.Source != nil {
		head += fmt.Sprintf(", editing %q (%s)", d.Source.Header.Name, d.Source.File)
	}
	c.reply.Linef("%s", head)
	for _, name := range slices.Sorted(maps.Keys(d.Params)) {
		c.reply.Quotef("param %s=%q", name, text.Clip(d.Params[name], 200))
	}
	for n := from; n <= len(d.Items); n++ {
		if c.reply.Room() < 1000 {
			c.reply.Linef(`more: journey_draft {"from": %d}`, n)
			return
		}
		c.reply.Quotef("%d %s", n, text.Clip(d.Items[n-1].Line(), 800))
	}
}
