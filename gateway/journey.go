package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

// Journeys is the thread's draft, replays and mending.
type Journeys = *workbench.Workbench

func journeyTools() []tool {
	return []tool{journeyListTool(), journeyRunTool(), journeySaveTool(), journeyDraftTool(), journeyDebugTool()}
}

func (c *call) workbench() *workbench.Workbench { return c.thread.config.Journeys }

// overseer makes a replay stop when the person takes over, and pause for them at its gates.
func (c *call) overseer() replay.Overseer {
	return replay.Overseer{
		BeforeStep: func(context.Context, journeys.Position, string) error { return c.stillAllowed() },
		Gate: func(ctx context.Context, gate library.Gate) error {
			defer c.during(ctx)()
			if c.fullAccess() {
				return nil
			}
			return c.confirm(Question{Title: "The agent's replay is waiting at a gate", Detail: "Next is " + gate.String() + "."})
		},
		Code: func(ctx context.Context, name string) (string, error) {
			defer c.during(ctx)()
			return c.askText(Question{Title: "Signing in needs the code " + name, Detail: "It is typed into the page. The agent does not see it."})
		},
	}
}

// during makes the call's questions end with a replay's context, which can be stopped apart from the call.
func (c *call) during(ctx context.Context) (restore func()) {
	own := c.ctx
	c.ctx = ctx
	return func() { c.ctx = own }
}

// allowReplay asks as for any action, naming the gates.
func (c *call) allowReplay(name string, gates []library.Gate) error {
	detail := "It clicks and types as the journey says."
	if len(gates) > 0 {
		detail = "It will pause for you at " + listGates(gates) + "."
	}
	return c.allowAs(Question{Title: fmt.Sprintf("The agent wants to replay “%s”", name), Detail: detail})
}

func listGates(gates []library.Gate) string {
	var texts []string
	for _, gate := range gates {
		texts = append(texts, gate.String())
	}
	return strings.Join(texts, "; ")
}

func journeyListTool() tool {
	return newTool(spec{
		name: "journey_list", readOnly: true, schema: object(),
		description: "List the project's journeys (saved flows) and logins, with parameters and last results.",
	}, func(c *call, _ struct{}) error {
		listed, logins := c.workbench().List()
		if len(listed) == 0 {
			c.reply.linef("no journeys yet: try a flow with the browser tools, check its result with expect, then journey_save")
		}
		for i, item := range listed {
			if c.reply.size() > maxReplyBytes-2000 {
				c.reply.linef("%d more are left out; they are in %s", len(listed)-i, library.JourneysDir)
				break
			}
			c.describeJourney(item)
		}
		for _, login := range logins {
			c.reply.linef("login %q: %s", login.Name, clip(login.Problem+login.Description, 200))
		}
		return nil
	})
}

func (c *call) describeJourney(item workbench.Listed) {
	c.reply.linef("%q (%s, %s): %s", item.Name, item.File, plural(item.Steps, "step"), clip(item.Description, 300))
	var params []string
	for _, name := range slices.Sorted(maps.Keys(item.Params)) {
		params = append(params, fmt.Sprintf("%s=%q", name, item.Params[name]))
	}
	for _, fact := range [][2]string{
		{"cannot run", item.Problem}, {"params", strings.Join(params, ", ")},
		{"outputs", strings.Join(item.Outputs, ", ")}, {"gates", listGates(item.Gates)},
	} {
		if fact[1] != "" {
			c.reply.linef("  %s: %s", fact[0], clip(fact[1], 400))
		}
	}
	switch last := item.Last; {
	case last == nil:
	case last.Message == "":
		c.reply.linef("  last: %s", last.Status)
	default:
		c.reply.quotef("  last: %s. %s", last.Status, clip(last.Message, 300))
	}
}

func (c *call) findJourney(name string) (*library.Plan, error) {
	entry, err := c.workbench().Find(name)
	if _, missing := errors.AsType[*library.NotFoundError](err); missing {
		return nil, failure(err, "journey_list shows the journeys")
	}
	var plan *library.Plan
	if err == nil {
		plan, err = c.workbench().Library().Plan(entry)
	}
	if err != nil {
		return nil, failure(err, "mend the file, then call again")
	}
	return plan, nil
}

func journeyRunTool() tool {
	type input struct {
		Name   string            `json:"name"`
		Params map[string]string `json:"params"`
		Login  string            `json:"login"`
	}
	return newTool(spec{
		name:        "journey_run",
		description: "Replay a journey from empty cookies and storage; your page is left as it is. Returns its outputs, or the failing step.",
		schema:      object(stringArg("name", "").required(), objectArg("params", ""), stringArg("login", "Run as this saved login")),
		positional:  []string{"name"},
		manual:      "The replay asks like any action, and pauses for the person at each gate unless the thread has Full access.",
	}, func(c *call, in input) error {
		c.record.Summary = in.Name
		plan, err := c.findJourney(in.Name)
		if err != nil {
			return err
		}
		if err := plan.CheckParams(in.Params); err != nil {
			return failure(err, "journey_list shows its parameters")
		}
		result, err := c.replay(plan, workbench.Request{Params: in.Params, Login: in.Login})
		if err != nil {
			return err
		}
		c.reportReplay(result)
		return replayError(result)
	})
}

// replay runs a journey in the thread's browser, where the person can watch it and take over.
func (c *call) replay(plan *library.Plan, request workbench.Request) (replay.Result, error) {
	if err := c.allowReplay(plan.Name, plan.Gates); err != nil {
		return replay.Result{}, err
	}
	page, err := c.page()
	if err != nil {
		return replay.Result{}, err
	}
	if len(plan.Gates) > 0 {
		c.reply.linef("gates: %s", listGates(plan.Gates))
	}
	request.Shown, request.Stage, request.Overseer = page.State(), replay.On(page), c.overseer()
	return c.workbench().Run(c.ctx, plan.Entry, request), nil
}

func (c *call) reportReplay(result replay.Result) {
	c.reply.linef("%s", result.Summary())
	for _, line := range result.Details() {
		c.reply.quotef("  %s", clip(line, 2000))
	}
	if result.Failure != nil && result.Failure.Picture != nil {
		c.reply.image(result.Failure.Picture)
	}
}

// replayError is for a result that the reply has already described.
func replayError(result replay.Result) error {
	if result.Failure == nil {
		return nil
	}
	return shown(stopError(result.Status, result.Failure))
}

func stopError(status replay.Status, f *replay.Failure) error {
	if explained, ok := errors.AsType[*explainedError](f.Cause); ok {
		return &explainedError{err: errors.New(f.Message), next: explained.next, verdict: explained.verdict}
	}
	next := "fix the app; if instead the flow was meant to change, mend the journey with journey_debug"
	if errors.Is(f.Cause, workbench.ErrStopped) || errors.Is(f.Cause, browserpane.ErrTakenOver) {
		next = "stop, and ask the person before you replay it again"
	} else if status == replay.Error {
		next = "remove that cause, or tell the person; this says nothing about the app"
	}
	return failure(errors.New(f.Message), next)
}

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
		schema: object(
			stringArg("name", "").required(),
			stringArg("description", "What it proves").required(),
			stringsArg("expect", "Texts on the page now, added as final checks"),
			integerArg("from", "First draft step to keep"),
			booleanArg("overwrite", ""),
			booleanArg("gateSubmits", "Gate every submit"),
			booleanArg("login", "Save as a login"),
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
		c.reply.linef("saved %s (%s)", saved.Entry.File, plural(len(saved.Entry.Journey.Steps), "step"))
		for _, note := range saved.Notes {
			c.reply.quotef("  %s", note)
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
	item, err := c.workbench().Prove(c.ctx, page, step.Literal())
	if err != nil {
		c.reply.quotef("not saved: %v", err)
		return item, shown(failure(err, "browser_snapshot shows what the page says; expect must be true now"))
	}
	return item, nil
}

func saveError(err error) error {
	next := "journey_draft shows and edits the draft, which is kept"
	_, exists := workbench.InTheWay(err)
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
		c.reply.linef("not replayed, so it is unproven: %v", err)
		c.reply.linef("next: journey_run, once the person allows it")
		return
	}
	c.reportReplay(result)
	if advice := workbench.Advice(entry.Journey, result); advice != "" {
		c.reply.linef("it probably needs %s", advice)
	}
	if result.Failure != nil {
		c.reply.linef(`next: journey_draft {"op": "load"} to edit it and save again, or journey_debug`)
	}
}
