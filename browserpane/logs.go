package browserpane

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/internal/text"
)

// addConsoleLocked takes a batch from the page's own world, which the page can forge.
func (t *tab) addConsoleLocked(data json.RawMessage, local bool) {
	p := t.pane
	var batch struct {
		URL   string
		Lines []history.ConsoleEntry
	}
	if json.Unmarshal(data, &batch) != nil {
		return
	}
	fetchFailed := p.browser.quirks.FetchFailed
	for _, line := range batch.Lines {
		line.URL, line.Local, line.FetchFailed = batch.URL, local, fetchFailed != "" && strings.HasSuffix(line.Text, fetchFailed)
		t.health.noteException(p.history.AddConsole(line))
	}
	p.news.add(Change{Kind: ConsoleChanged})
}

func (p *Pane) addEventLocked(event history.Event) {
	p.news.add(Change{Kind: EventAdded, Event: p.browser.redactEvent(p.history.AddEvent(event))})
	p.wakeLocked()
}

func (p *Pane) noteDownloadLocked(download engine.Download, local bool) {
	event := history.Event{Kind: history.DownloadEvent, URL: text.Cut(download.URL, history.MaxEventText), Local: local}
	switch {
	case !download.Done:
		p.downloading++
		p.wakeLocked()
		return
	case download.Error != "":
		event.Text = "a download failed: " + download.Error
	default:
		event.Text, event.Path = "downloaded "+download.Path, download.Path
	}
	if download.Path != "" {
		p.downloading--
	}
	p.addEventLocked(event)
}

func (b *Browser) redactEvent(event history.Event) history.Event {
	event.Text, event.URL = b.Redact(event.Text), b.Redact(event.URL)
	return event
}

// Seq is the number of the newest entry in the pane's history, for asking later what has come since.
func (p *Pane) Seq() int { return locked(p, p.history.Seq) }

// Console lists the entries after seq, oldest first, without secrets.
func (p *Pane) Console(after int) []history.ConsoleEntry {
	entries, _ := p.rawConsole(after)
	return p.browser.redactConsole(entries)
}

// ConsoleErrors is Console for errors alone, which avoids redacting a flood of other lines. It also returns the seq
// to ask after next time.
func (p *Pane) ConsoleErrors(after int) (entries []history.ConsoleEntry, seen int) {
	entries, seen = p.rawConsole(after)
	return p.browser.redactConsole(slices.DeleteFunc(entries, func(e history.ConsoleEntry) bool { return !e.IsError() })), seen
}

func (p *Pane) rawConsole(after int) (entries []history.ConsoleEntry, seen int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.history.Console(after)), p.history.Seq()
}

func (b *Browser) redactConsole(entries []history.ConsoleEntry) []history.ConsoleEntry {
	for i := range entries {
		e := &entries[i]
		e.Text, e.Stack, e.URL = b.Redact(e.Text), b.Redact(e.Stack), b.Redact(e.URL)
		e.Opened = ""
	}
	return entries
}

// OpenedConsole is the text of one entry with as much of its objects as was kept, without secrets.
func (p *Pane) OpenedConsole(seq int) string {
	entries, _ := p.rawConsole(seq - 1)
	if len(entries) == 0 || entries[0].Seq != seq {
		return ""
	}
	return p.browser.Redact(cmp.Or(entries[0].Opened, entries[0].Text))
}

// ErrorCounts counts the console errors and the failed requests after two entries of the history.
func (p *Pane) ErrorCounts(consoleAfter, requestsAfter int) (console, requests int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, entry := range p.history.Console(consoleAfter) {
		if entry.IsError() {
			console++
		}
	}
	for _, request := range p.history.Requests(requestsAfter) {
		if request.Failed() {
			requests++
		}
	}
	return console, requests
}

// Events lists the events after seq, oldest first, without secrets.
func (p *Pane) Events(after int) []history.Event {
	events := p.rawEvents(after)
	for i, event := range events {
		events[i] = p.browser.redactEvent(event)
	}
	return events
}

func (p *Pane) rawEvents(after int) []history.Event {
	return locked(p, func() []history.Event { return slices.Clone(p.history.Events(after)) })
}

// HAR writes the pane's requests after seq as an HTTP Archive, without secrets.
func (p *Pane) HAR(after int) []byte { return p.har(p.Requests(after)) }

func (p *Pane) har(summaries []history.Request) []byte {
	var requests []history.Request
	for _, summary := range summaries {
		if r, ok := p.Request(summary.Seq); ok {
			requests = append(requests, r)
		}
	}
	return history.HAR(requests)
}
