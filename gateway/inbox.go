package gateway

import (
	"porthole/gateway/schema"
	"porthole/internal/text"
)

// InboxItem is a message or attachment that the person left for an agent outside the app.
type InboxItem struct {
	Text string
	// FromPage is true for a picked element, an error or a request, and false for the person's own words.
	FromPage bool
	Pictures [][]byte
}

func inboxTool() tool {
	return newTool(spec{
		name:        "browser_inbox",
		description: "Get what the person picked, attached or wrote for you in the Porthole window.",
		schema:      schema.Of(),
		readOnly:    true,
		manual:      "For an agent [outside the app](terminal.md). Each item is handed over once. In a chat thread the same things arrive with the message.",
	}, func(c *call, _ struct{}) error {
		var items []InboxItem
		var left int
		if take := c.thread.config.Inbox; take != nil {
			var err error
			if items, left, err = take(); err != nil {
				return err
			}
		}
		c.record.Summary = text.Plural(len(items), "item")
		if len(items) == 0 {
			c.reply.Linef("The inbox is empty.")
		}
		for _, item := range items {
			if item.FromPage {
				c.reply.Quotef("attached: %s", item.Text)
			} else {
				c.reply.Text("the person says: " + text.IndentFollowing(item.Text))
			}
			for _, picture := range item.Pictures {
				c.reply.Image(picture)
			}
		}
		if left > 0 {
			c.reply.Warnf("%s did not fit: call browser_inbox again", text.Plural(left, "more item"))
		}
		return nil
	})
}
