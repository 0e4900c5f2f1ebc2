package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/gateway/schema"
	"porthole/internal/text"
)

func inspectTool() tool {
	type arguments struct {
		browserpane.Target
		Fields map[string]string `json:"fields"`
	}
	return newTool(spec{
		name:        "browser_inspect",
		description: "Give a target's match count, box, source file, styles, HTML and options. Or, with fields, read many values at once.",
		schema:      targetAnd(schema.Object("fields").Doc("Name to CSS selector")),
		readOnly:    true,
		positional:  []string{"ref"},
		manual: "It does not wait for a match. With none it lists what comes nearest; with several it lists them and details the first. " +
			"The source is given in development builds of React, Svelte and Vue.",
	}, func(c *call, in arguments) error {
		if in.Empty() == (len(in.Fields) == 0) {
			return failure(errors.New("browser_inspect needs either a target or fields"), "give one of them")
		}
		page, err := c.pageFor(in.Target)
		if err != nil {
			return err
		}
		if in.Empty() {
			return c.readFields(page, in.Fields)
		}
		return c.inspect(page, in.Target)
	})
}

func (c *call) inspect(page *browserpane.Page, target browserpane.Target) error {
	c.record.Summary = target.String()
	var source, components string
	locate := func(ctx context.Context, element browserpane.Element) {
		chain := element.Source(ctx)
		if len(chain) > 1 {
			components = strings.Join(chain.Lines(), "; ")
		}
		location := chain.Nearest()
		if source = location.Place(); location.Component != "" {
			source = strings.TrimSpace("<" + location.Component + "> " + source)
		}
	}
	found, err := page.With(browserpane.StepOptions{OnTarget: locate}).Inspect(c.ctx, target)
	if err != nil {
		return err
	}
	c.reply.Linef("count: %d", found.Count)
	field := func(name, value string, limit int) {
		if value != "" {
			c.reply.Quotef("%s: %s", name, text.Clip(value, limit))
		}
	}
	if found.Count == 0 {
		field("nearest", strings.Join(found.Matches, "; "), 1500)
		return nil
	}
	field("matches", strings.Join(found.Matches, "; "), 1500)
	field("element", found.Description, 300)
	field("ref", found.Ref, 20)
	c.reply.Linef("box: %.0f,%.0f %.0fx%.0f", found.Box.X, found.Box.Y, found.Box.Width, found.Box.Height)
	field("source", source, 500)
	field("components", components, 1000)
	field("text", found.Text, 1500)
	field("value", found.Value, 1500)
	var styles, options []string
	for _, name := range slices.Sorted(maps.Keys(found.Styles)) {
		styles = append(styles, name+": "+found.Styles[name])
	}
	field("styles", strings.Join(styles, "; "), 2000)
	for _, option := range found.Options {
		options = append(options, optionText(option))
	}
	field("options", strings.Join(options, ", "), 4000)
	field("html", found.HTML, 3000)
	return nil
}

func optionText(option browserpane.Option) string {
	text := browserpane.Quote(option.Label)
	if option.Value != option.Label {
		text += "=" + browserpane.Quote(option.Value)
	}
	if option.Selected {
		text += " selected"
	}
	if option.Disabled {
		text += " disabled"
	}
	return text
}

func (c *call) readFields(page *browserpane.Page, selectors map[string]string) error {
	names := slices.Sorted(maps.Keys(selectors))
	c.record.Summary = strings.Join(names, ", ")
	values, err := page.Fields(c.ctx, selectors)
	if err != nil {
		return err
	}
	for i, name := range names {
		share := c.reply.Room()/(len(names)-i) - len(name) - 40
		var listed []string
		for _, value := range values[name] {
			quoted := browserpane.Quote(text.Clip(value, max(share/2, 20)))
			if share -= len(quoted) + 2; share < 0 {
				listed = append(listed, fmt.Sprintf("and %d more", len(values[name])-len(listed)))
				break
			}
			listed = append(listed, quoted)
		}
		if len(listed) == 0 {
			listed = []string{"no match"}
		}
		c.reply.Quotef("%s: %s", name, strings.Join(listed, ", "))
	}
	return nil
}
