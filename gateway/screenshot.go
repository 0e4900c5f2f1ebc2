package gateway

import (
	"errors"

	"porthole/browserpane"
	"porthole/gateway/schema"
)

func screenshotTool() tool {
	type arguments struct {
		browserpane.Target
		Full bool `json:"full"`
		PDF  bool `json:"pdf"`
	}
	return newTool(spec{
		name:        "browser_screenshot",
		description: "Picture the view, a target or the whole page.",
		schema:      targetAnd(schema.Boolean("full").Doc("The whole page"), schema.Boolean("pdf").Doc("Print to a file")),
		readOnly:    true,
		positional:  []string{"ref"},
		manual:      "Pictures are scaled to at most 1,920 px a side. They are PNG, or JPEG if that would be over 3 MB. Passwords and frames from elsewhere are painted over.",
	}, func(c *call, in arguments) error {
		c.record.Summary = in.Target.String()
		if !in.Empty() && (in.Full || in.PDF) {
			return failure(errors.New("full and pdf take the whole page, so they go without a target"), "leave out one or the other")
		}
		page, err := c.pageFor(in.Target)
		if err != nil {
			return err
		}
		if in.PDF {
			path, err := page.PDF(c.ctx)
			if err == nil {
				c.reply.Linef("pdf: %s", path)
			}
			return err
		}
		if in.Full {
			lacking, err := page.ScrollThrough(c.ctx)
			if err != nil {
				return err
			}
			if lacking != "" {
				c.reply.Quotef("not whole: %s; scroll, and picture the view", lacking)
			}
		}
		shot, err := page.Screenshot(c.ctx, browserpane.ScreenshotOptions{Target: in.Target, Full: in.Full})
		if err != nil {
			return err
		}
		return c.reply.Picture(shot)
	})
}
