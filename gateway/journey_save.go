package gateway

import (
	"errors"
	"fmt"

	"porthole/gateway/schema"
	"porthole/internal/text"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

func journeySaveTool() tool {
	type input struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Expect      []string `json:"expect"`
		From        int      `json:"from"`
		Overwrite   bool     `json:"overwrite"`
		GateSubmits bool     `json:"gateSubmits"`
		Login       bool     `json:"login"`
	}
	return newTool(spec{
		name:        "journey_save",
		description: "Save the draft (every step since the last save) as a journey, then replay it from a clean start. Needs an expect.",
		schema: schema.Of(
			schema.String("name").Doc("Also names its file").Required(),
			schema.String("description").Doc("What it proves").Required(),
			schema.Strings("expect").Doc("Texts shown now, as final expects"),
			schema.Integer("from").Doc("First draft step to keep"),
			schema.Boolean("overwrite").Doc("Replace one of that name"),
			schema.Boolean("gateSubmits").Doc("Gate every submit"),
			schema.Boolean("login").Doc("Save as a login"),
		),
		positional: []string{"name", "description"},
		manual: "The file is named by the lower-case name with dashes. `overwrite` does not replace a file that someone else " +
			"has changed since this thread last listed, ran or saved it. The journey stays saved if its replay fails.",
	}, func(c *call, in input) error {
		c.record.Summary = in.Name
		request := workbench.SaveRequest{
			Options: draft.Options{Name: in.Name, Description: in.Description, From: in.From, GateSubmits: in.GateSubmits},
			Login:   in.Login, Overwrite: in.Overwrite,
		}
		for _, text := range in.Expect {
			item, err := c.provenText(text)
			if err != nil {
				return err
			}
			request.Checks = append(request.Checks, item)
		}
		saved, err := c.workbench().Save(c.ctx, request)
		if err != nil {
			return saveError(err)
		}
		c.reply.Linef("saved %s (%s)", saved.Entry.File, text.Plural(len(saved.Entry.Journey.Steps), "step"))
		for _, note := range saved.Notes {
			c.reply.Quotef("  %s", note)
		}
		c.verify(saved.Entry)
		return nil
	})
}

func (c *call) provenText(text string) (draft.Item, error) {
	page, err := c.page()
	if err != nil {
		return draft.Item{}, err
	}
	step := journeys.Step{Action: journeys.Expect}
	step.Text = text
	item, err := c.workbench().TryCheck(c.ctx, page, step.Literal())
	if err != nil {
		c.reply.Quotef("not saved: %v", err)
		return item, shown(failure(err, "browser_snapshot shows what the page says; expect must be true now"))
	}
	return item, nil
}

func saveError(err error) error {
	next := "journey_draft shows and edits the draft, which is kept"
	_, exists := workbench.ExistingFile(err)
	_, conflict := errors.AsType[*library.ConflictError](err)
	switch {
	case exists:
		next = "choose another name, or set overwrite; the draft is kept"
	case conflict:
		next = "read the file, then choose another name, or call journey_list and save with overwrite; the draft is kept"
	case errors.Is(err, draft.ErrNoCheck):
		next = "call again with expect: a text on the page that proves the flow worked"
	case errors.Is(err, draft.ErrEmpty):
		next = "go through the flow with browser_open and browser_act first"
	}
	return failure(fmt.Errorf("not saved: %w", err), next)
}

// verify reports how a journey that was just saved replays. It is saved whatever happens here.
func (c *call) verify(entry library.Entry) {
	plan, err := c.workbench().Library().Plan(entry)
	var result replay.Result
	if err == nil {
		result, err = c.replay(plan, workbench.Request{})
	}
	if err != nil {
		c.reply.Linef("not replayed, so it is unproven: %v", err)
		c.reply.Linef("next: journey_run, once the person allows it")
		return
	}
	c.reportReplay(result)
	if advice := workbench.Advice(entry.Journey, result); advice != "" {
		c.reply.Linef("it probably needs %s", advice)
	}
	if result.Failure != nil {
		c.reply.Linef(`next: journey_draft {"op": "load"} to edit it and save again, or journey_debug`)
	}
}
