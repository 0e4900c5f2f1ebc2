package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/gateway/schema"
	"porthole/internal/text"
)

const (
	defaultEntries = 30
	stackFrames    = 5
)

// historyFilter is the arguments that the console and the network share.
type historyFilter struct {
	Find  string `json:"find"`
	After int    `json:"after"`
	Limit int    `json:"limit"`
}

func historyArgs() []schema.Property {
	return []schema.Property{schema.String("find").Doc("Words to look for"), schema.Integer("after").Doc("Only after this #id"), schema.Integer("limit").Doc("Default 30")}
}

func (f historyFilter) keeps(line string) bool {
	line = strings.ToLower(line)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(f.Find)), func(word string) bool { return !strings.Contains(line, word) })
}

func (f historyFilter) limit() int { return cmp.Or(f.Limit, defaultEntries) }

// history gives the pane's history, which holds only what local pages did.
func (c *call) history(filter historyFilter) (*browserpane.Guard, error) {
	c.record.Summary = filter.Find
	if filter.After < 0 || filter.Limit < 0 {
		return nil, failure(errors.New("after and limit cannot be negative"), "leave them out")
	}
	guard, err := c.guard()
	if err != nil {
		return nil, err
	}
	return guard, c.confirmProfile(guard.State().Profile)
}

func consoleTool() tool {
	type arguments struct {
		historyFilter
		Level string `json:"level"`
	}
	levels := []string{"debug", "log", "info", "warn", "error"}
	return newTool(spec{
		name:        "browser_console",
		description: "List the latest console lines and uncaught errors.",
		schema:      schema.Of(append([]schema.Property{schema.Choice("level", levels...).Doc("And above")}, historyArgs()...)...),
		readOnly:    true,
		positional:  []string{"find"},
		manual: "History begins before a page's first script and survives navigation. `find` keeps the entries that have all its words, " +
			"and `limit` is 30 by default. Repeats are folded, and errors come with their stack.",
	}, func(c *call, in arguments) error {
		guard, err := c.history(in.historyFilter)
		if err != nil {
			return err
		}
		entries := slices.DeleteFunc(guard.Console(in.After), func(entry history.ConsoleEntry) bool {
			return slices.Index(levels, entry.Level) < slices.Index(levels, in.Level) || !in.keeps(entry.Level+" "+consoleText(entry))
		})
		var lines []string
		for i, repeats := 0, 1; i < len(entries); i++ {
			entry := entries[i]
			if next := i + 1; next < len(entries) && entries[next].Level == entry.Level && entries[next].Text == entry.Text {
				repeats++
				continue
			}
			line := fmt.Sprintf("#%d %s: %s%s", entry.Seq, entry.Level, text.Clip(consoleText(entry), 2000), times(repeats))
			if entry.IsError() && entry.Stack != "" {
				stack := topFrames(entry.Stack)
				if len(entries)-i <= defaultEntries { // mapping fetches scripts, and earlier entries are seldom shown
					stack = guard.MapStack(c.ctx, stack)
				}
				line += "\n" + stack
			}
			lines, repeats = append(lines, line), 1
		}
		if len(lines) == 0 {
			c.reply.Linef("no console lines")
		}
		c.reply.Latest(lines, in.limit(), "use level, find or limit")
		return nil
	})
}

func consoleText(entry history.ConsoleEntry) string {
	if entry.Uncaught && !strings.HasPrefix(entry.Text, "Un") {
		return "uncaught " + entry.Text
	}
	return entry.Text
}

func topFrames(stack string) string {
	frames := strings.Split(strings.TrimSpace(stack), "\n")
	return text.Clip(strings.Join(frames[:min(len(frames), stackFrames)], "\n"), 1000)
}
