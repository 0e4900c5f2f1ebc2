package gateway

import (
	"porthole/gateway/reply"
	"porthole/gateway/schema"
	"porthole/internal/text"
)

var errNoScripts = blocked(VerdictRefused, "refused: the person has not allowed scripts in this thread",
	"use browser_inspect or browser_act")

const (
	evalName     = "browser_eval"
	needsScripts = "It exists only in a thread of the window where the person has switched on Allow scripts."
)

func evalTool() tool {
	type arguments struct {
		Script string `json:"script"`
	}
	return newTool(spec{
		name:        evalName,
		description: "Run JavaScript in the page and return its result. Use it only where no other tool can do the job; it is not recorded in journeys.",
		schema:      schema.Of(schema.String("script").Doc("An expression, or a function's body").Required()),
		positional:  []string{"script"},
		manual:      "Exists only in a thread where the person has switched on [Allow scripts](security.md). It asks like any action.",
	}, func(c *call, in arguments) error {
		guard, err := c.guard()
		if err != nil {
			return err
		}
		c.record.Summary = in.Script
		if err := c.allowAs(Question{Title: "The agent wants to run a script in the page", Code: guard.Redact(in.Script)}); err != nil {
			return err
		}
		page, err := c.page()
		if err != nil {
			return err
		}
		// The switch may have gone off while the call waited.
		if !c.thread.Status().Scripts {
			return errNoScripts
		}
		since := page.Seq()
		result, _, err := page.Eval(c.ctx, in.Script)
		if err != nil {
			return err
		}
		c.reply.Quotef("result: %s", text.Clip(result, reply.MaxBytes/2))
		c.showPage(page, pageView{})
		c.showEvents(guard, since, nil)
		return nil
	})
}
