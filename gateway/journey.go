package gateway

import (
	"context"
	"errors"
	"strings"

	"porthole/browserpane"
	"porthole/gateway/schema"
	"porthole/internal/text"
	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

func (c *call) workbench() *workbench.Workbench { return c.thread.config.Journeys }

// hooks makes a replay stop when the person takes over, and pause for them at its gates.
func (c *call) hooks() replay.Hooks {
	return replay.Hooks{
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
			answer, err := c.ask(Question{Kind: AskText, Title: "Signing in needs the code " + name, Detail: "It is typed into the page. The agent does not see it."})
			return answer.Text, err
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
	return c.allowAs(agentWants("replay “"+name+"”", detail))
}

func listGates(gates []library.Gate) string {
	var texts []string
	for _, gate := range gates {
		texts = append(texts, gate.String())
	}
	return strings.Join(texts, "; ")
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
		return nil, failure(err, "correct the file, then call again")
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
		schema:      schema.Of(schema.String("name").Doc("From journey_list").Required(), schema.Object("params").Doc("Name to value"), schema.String("login").Doc("Run as this saved login")),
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
		c.reply.Linef("gates: %s", listGates(plan.Gates))
	}
	request.Shown, request.Pages, request.Hooks = page.State(), replay.InPage(page), c.hooks()
	// The result has the replay's errors. A later reply must not give them as the agent's own.
	c.showEvents(page.Guard, page.Seq(), nil)
	defer func() { c.thread.seen.markReported(0, page.Seq()) }()
	return c.workbench().Run(c.ctx, plan.Entry, request), nil
}

func (c *call) reportReplay(result replay.Result) {
	c.reply.Linef("%s", result.Summary())
	for _, line := range result.Details() {
		c.reply.Quotef("  %s", text.Clip(line, 2000))
	}
	if result.Failure != nil && result.Failure.Picture != nil {
		c.reply.Image(result.Failure.Picture)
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
		return blocked(explained.verdict, f.Message, explained.next)
	}
	next := "fix the app; if instead the flow was meant to change, mend the journey with journey_debug"
	if errors.Is(f.Cause, workbench.ErrStopped) || errors.Is(f.Cause, browserpane.ErrTakenOver) {
		next = "stop, and ask the person before you replay it again"
	} else if status == replay.Error {
		next = "remove that cause, or tell the person; this says nothing about the app"
	}
	return failure(errors.New(f.Message), next)
}
