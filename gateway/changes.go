package gateway

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/browserpane/outline"
	"porthole/internal/text"
)

const (
	maxEvents    = 5
	maxEventLine = 300
)

// pageView is how much of the page a reply gives.
type pageView struct {
	find  string
	whole bool // rather than what changed
	quiet bool // say nothing if the page cannot be read
}

// showPage adds the page as it is after some steps, and reports whether it differs from what the agent last saw.
func (c *call) showPage(page *browserpane.Page, how pageView) (changed bool) {
	var outline *outline.Outline
	err := c.confirmProfile(page.State().Profile)
	if err == nil {
		outline, err = page.Reread(c.ctx, browserpane.Target{})
	}
	if dialog, open := errors.AsType[*browserpane.DialogError](err); open {
		c.reply.Quotef("dialog: %s %s; answer it with a dialog step", dialog.Dialog.Kind, browserpane.Quote(text.Clip(dialog.Dialog.Message, 1000)))
		return !how.quiet
	}
	if err != nil {
		if !how.quiet {
			c.reply.Quotef("page: %v", err)
		}
		return !how.quiet
	}
	previous := c.thread.seen.replaceOutline(outline)
	if how.whole {
		previous = nil
	}
	changes := outline.Changes(previous, how.find)
	if room := c.reply.Room(); len(changes) > room {
		changes = changes[:strings.LastIndexByte(changes[:max(0, room-60)], '\n')+1] + "more lines left out: see browser_snapshot"
	}
	c.reply.Untrusted(changes)
	return changes != ""
}

// showEvents adds the errors and events that the agent has not been told of.
func (c *call) showEvents(guard *browserpane.Guard, callStart int, failed error) {
	after := c.thread.seen.markReported(callStart, guard.Seq())
	c.showMocks(guard)
	var lines []string
	for _, event := range guard.Events(after) {
		if worthReporting(event, guard, failed) {
			lines = append(lines, eventLine(event))
		}
	}
	var site string
	for _, request := range guard.Requests(after) {
		if !request.Failed() {
			continue
		}
		if site == "" {
			site = guard.State().URL
		}
		lines = append(lines, "error: "+requestLine(request, site))
	}
	for _, entry := range guard.Console(after) {
		if entry.IsError() {
			lines = append(lines, "error: "+consoleText(entry))
		}
	}

	distinct, counts := fold(lines)
	for i, line := range distinct {
		line = text.Clip(text.OneLine(line), maxEventLine) + times(counts[line])
		if i == maxEvents || len(line) > c.reply.Room() {
			c.reply.Linef("%d more errors or events: see browser_console, browser_network, browser_context", len(distinct)-i)
			return
		}
		c.reply.Quotef("%s", line)
	}
}

// showMocks repeats the mocks in force, lest the agent take their answers for the server's.
func (c *call) showMocks(guard *browserpane.Guard) {
	var mocks []string
	for _, mock := range guard.Mocks() {
		mocks = append(mocks, fmt.Sprintf("%s (%s so far)", mock.Text, text.Plural(mock.Hits, "request")))
	}
	if len(mocks) > 0 {
		c.reply.Quotef("mocked: %s", text.Clip(strings.Join(mocks, "; "), maxEventLine))
	}
}

// worthReporting leaves out what the rest of the reply shows: the address, an open dialog, the failure itself.
func worthReporting(event history.Event, guard *browserpane.Guard, failed error) bool {
	switch event.Kind {
	case history.NavigationEvent:
		return event.Reloaded
	case history.DialogEvent:
		return guard.State().AutoDismiss
	case history.BlockedEvent:
		return verdictOf(failed) != VerdictRefused
	}
	return true
}

func eventLine(event history.Event) string {
	if event.Reloaded {
		return "reload: the page was reloaded, and not by a step; what had been typed into it may be lost"
	}
	line := fmt.Sprintf("%s: %s", event.Kind, event.Text)
	if event.URL != "" && !strings.Contains(event.Text, event.URL) && event.Kind != history.DialogEvent {
		line += " " + event.URL
	}
	return line
}

// fold lists each line once, in order, with how often it came.
func fold(lines []string) (distinct []string, counts map[string]int) {
	counts = map[string]int{}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		counts[line]++
		return counts[line] > 1
	}), counts
}

func times(count int) string {
	if count < 2 {
		return ""
	}
	return fmt.Sprintf(" (%d times)", count)
}
