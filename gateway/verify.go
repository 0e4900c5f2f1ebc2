package gateway

import (
	"errors"

	"porthole/gateway/schema"
	"porthole/internal/text"
	"porthole/journeys/verify"
)

func verifyTool() tool {
	type input struct {
		Baseline bool `json:"baseline"`
	}
	return newTool(spec{
		name:        "browser_verify",
		description: "Walk the app's pages, journeys and the flows used so far, and say what is broken or changed since before your edits.",
		schema:      schema.Of(schema.Boolean("baseline").Doc("Record the app now, before editing, unless Porthole verifies each turn")),
		manual: "It asks like any action, runs out of sight and leaves your page as it is. The call fails only if something is `broken`. " +
			"See [Verify](verify.md).",
	}, func(c *call, in input) error {
		if c.thread.config.Verify == nil {
			return failure(errors.New("this browser belongs to no project"), "use the other tools")
		}
		if err := c.allowAs(Question{Title: "The agent wants to verify the app", Detail: "Porthole repeats what was done in it, out of sight."}); err != nil {
			return err
		}
		result, err := c.thread.config.Verify(c.ctx, in.Baseline)
		if err != nil {
			return failure(err, "call again without baseline")
		}
		if c.record.Summary = string(result.Verdict); !in.Baseline || result.Verdict == verify.Unknown {
			c.reply.Linef("%s: %s", result.Verdict, result.Headline())
		}
		for _, line := range result.Lines(6) {
			c.reply.Quotef("%s", text.Clip(line, 700))
		}
		if result.Verdict == verify.Broken {
			return shown(failure(errors.New(result.Headline()), "fix what is broken, then verify again; check that each change was meant"))
		}
		return nil
	})
}
