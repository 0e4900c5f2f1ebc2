package gateway

import (
	"errors"
	"strings"

	"porthole/browserpane"
	"porthole/gateway/schema"
)

func snapshotTool() tool {
	type arguments struct {
		browserpane.Target
		Find   string `json:"find"`
		Page   int    `json:"page"`
		Format string `json:"format"`
	}
	return newTool(spec{
		name:        "browser_snapshot",
		description: "Read the page as lines with refs. A long one comes in pages, from what is in view.",
		schema: schema.Of(
			schema.String("ref").Doc("Only this element"), schema.String("selector").Doc("Only this CSS match"), findArg(), schema.Integer("page").Doc("From 1"), schema.Choice("format", "text", "json").Doc("Default text"),
		),
		readOnly:   true,
		positional: []string{"find"},
		manual: "`find` keeps the lines that have all its words, with those above and under them; `|` parts alternatives. " +
			"Pages count from 1. As `json` the reply is one object, with `url`, `title`, `page`, `pages`, `lines` and `\"untrusted\": true`.",
	}, func(c *call, in arguments) error {
		c.record.Summary = strings.TrimSpace(in.Target.String() + " " + in.Find)
		if in.Page < 0 {
			return failure(errors.New("pages count from 1"), "ask for page 1")
		}
		page, err := c.pageFor(in.Target)
		if err != nil {
			return err
		}
		outline, err := page.Reread(c.ctx, in.Target)
		if err != nil {
			return err
		}
		if in.Empty() {
			c.thread.seen.replaceOutline(outline)
		}
		if in.Format == "json" {
			object, err := outline.JSON(in.Find, in.Page)
			if err == nil {
				c.reply.Text(`{"untrusted":true,` + strings.TrimPrefix(object, "{"))
			}
			return err
		}
		snapshot, err := outline.Render(in.Find, in.Page)
		c.reply.Untrusted(snapshot)
		return err
	})
}

// pageFor is page for a tool that reads an optional target.
func (c *call) pageFor(target browserpane.Target) (*browserpane.Page, error) {
	if !target.Empty() {
		if err := target.Validate(); err != nil {
			return nil, failure(err, "correct the target")
		}
	}
	return c.page()
}
