package gateway

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/gateway/schema"
	"porthole/internal/text"
	"porthole/journeys/library"
	"porthole/journeys/workbench"
)

func journeyListTool() tool {
	return newTool(spec{
		name: "journey_list", readOnly: true, schema: schema.Of(),
		description: "List the project's journeys (saved flows) and logins, with parameters and last results.",
	}, func(c *call, _ struct{}) error {
		listed, logins := c.workbench().List()
		if len(listed) == 0 {
			c.reply.Linef("no journeys yet: try a flow with the browser tools, check its result with expect, then journey_save")
		}
		for i, item := range listed {
			if c.reply.Room() < 2000 {
				c.reply.Linef("%d more are left out; they are in %s", len(listed)-i, library.JourneysDir)
				break
			}
			c.describeJourney(item)
		}
		for _, login := range logins {
			c.reply.Linef("login %q: %s", login.Name, text.Clip(login.Problem+login.Description, 200))
		}
		return nil
	})
}

func (c *call) describeJourney(item workbench.Listed) {
	c.reply.Linef("%q (%s, %s): %s", item.Name, item.File, text.Plural(item.Steps, "step"), text.Clip(item.Description, 300))
	var params []string
	for _, name := range slices.Sorted(maps.Keys(item.Params)) {
		params = append(params, fmt.Sprintf("%s=%q", name, item.Params[name]))
	}
	for _, fact := range [][2]string{
		{"disabled", map[bool]string{true: "it runs only when named"}[item.Disabled]},
		{"cannot run", item.Problem}, {"params", strings.Join(params, ", ")},
		{"outputs", strings.Join(item.Outputs, ", ")}, {"gates", listGates(item.Gates)},
	} {
		if fact[1] != "" {
			c.reply.Linef("  %s: %s", fact[0], text.Clip(fact[1], 400))
		}
	}
	switch last := item.Last; {
	case last == nil:
	case last.Message == "":
		c.reply.Linef("  last: %s", last.Status)
	default:
		c.reply.Quotef("  last: %s. %s", last.Status, text.Clip(last.Message, 300))
	}
}
