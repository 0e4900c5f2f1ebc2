package browserpane

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"porthole/browserpane/engine"
)

// How much history a pane keeps.
const (
	MaxConsoleEntries = 1000
	MaxRequests       = 1000
	MaxEvents         = 200

	maxConsoleText = 8200
	maxEventText   = 2000
	// Errors outlive a flood of other entries, up to this many.
	errorsKept = 200
)

// history begins before a page's first script and survives navigation. It holds things as they were; secrets are
// removed as it is read, so that one learnt later is removed too. One rising number, Seq, orders all its entries.
type history struct {
	seq       int
	console   []ConsoleEntry
	requests  []*Request
	bodyBytes int
	// unreached is the last request that no server answered.
	unreached *Request
	events    []Event
	// downloading counts the downloads under way.
	downloading int
}

// A ConsoleEntry is a console line, or an exception or rejection that nothing caught.
type ConsoleEntry struct {
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`
	// Level is debug, log, info, warn or error.
	Level string `json:"level"`
	Text  string `json:"text"`
	// Stack has one frame a line, as the engine writes them.
	Stack    string `json:"stack,omitempty"`
	Uncaught bool   `json:"uncaught,omitempty"`
	// URL is the page's.
	URL   string `json:"url"`
	Local bool   `json:"local"`
}

// IsError reports whether the entry is console.error or something uncaught.
func (e ConsoleEntry) IsError() bool { return e.Level == "error" }

// EventKind says what an Event is about.
type EventKind string

// The kinds of event.
const (
	NavigationEvent EventKind = "navigation"
	DialogEvent     EventKind = "dialog"
	DownloadEvent   EventKind = "download"
	CrashEvent      EventKind = "crash"
	TabEvent        EventKind = "tab"
	BlockedEvent    EventKind = "blocked"
	ChooserEvent    EventKind = "chooser"
)

// An Event is something that happened to a pane.
type Event struct {
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`
	Kind EventKind `json:"kind"`
	Text string    `json:"text"`
	URL  string    `json:"url,omitempty"`
	// Path is that of a finished download.
	Path  string `json:"path,omitempty"`
	Local bool   `json:"local"`
}

func (h *history) next() int {
	h.seq++
	return h.seq
}

// trim drops a list's oldest entries once it is a quarter over its limit, and spares the newest errors among them.
func trim[T any](list []T, limit int, isError func(T) bool) []T {
	if len(list) <= limit+limit/4 {
		return list
	}
	cut := len(list) - limit + errorsKept
	spared := slices.DeleteFunc(slices.Clone(list[:cut]), func(entry T) bool { return !isError(entry) })
	return slices.Concat(spared[max(0, len(spared)-errorsKept):], list[cut:])
}

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return strings.Clone(text[:limit])
}

// addConsole takes a batch from the page's own world, which the page can forge.
func (p *Pane) addConsole(data json.RawMessage, local bool) {
	var batch struct {
		URL   string
		Lines []ConsoleEntry
	}
	if json.Unmarshal(data, &batch) != nil {
		return
	}
	h := &p.history
	for _, line := range batch.Lines {
		if !slices.Contains([]string{"debug", "info", "warn", "error"}, line.Level) {
			line.Level = "log"
		}
		h.console = append(h.console, ConsoleEntry{
			Seq: h.next(), Time: time.Now(), Level: line.Level, Uncaught: line.Uncaught && line.IsError(), Local: local,
			Text: clip(line.Text, maxConsoleText), Stack: clip(line.Stack, maxConsoleText), URL: clip(batch.URL, maxEventText),
		})
	}
	h.console = trim(h.console, MaxConsoleEntries, ConsoleEntry.IsError)
	p.news.add(Change{Kind: ConsoleChanged})
}

func (p *Pane) addEvent(event Event) {
	h := &p.history
	event.Seq, event.Time, event.Text = h.next(), time.Now(), clip(event.Text, maxEventText)
	h.events = append(h.events[max(0, len(h.events)-MaxEvents+1):], event)
	p.news.add(Change{Kind: EventAdded, Event: p.browser.redactEvent(event)})
	p.wake()
}

func (p *Pane) noteDownload(download engine.Download, local bool) {
	h := &p.history
	event := Event{Kind: DownloadEvent, URL: clip(download.URL, maxEventText), Local: local}
	switch {
	case !download.Done:
		h.downloading++
		p.wake()
		return
	case download.Error != "":
		event.Text = "a download failed: " + download.Error
	default:
		event.Text, event.Path = "downloaded "+download.Path, download.Path
	}
	if download.Path != "" {
		h.downloading--
	}
	p.addEvent(event)
}

func (b *Browser) redactEvent(event Event) Event {
	event.Text, event.URL = b.Redact(event.Text), b.Redact(event.URL)
	return event
}

// Seq is the number of the newest entry in the pane's history, for asking later what has come since.
func (p *Pane) Seq() int { return locked(p, func() int { return p.history.seq }) }

func since[T any](list []T, seq int, seqOf func(T) int) []T {
	start, _ := slices.BinarySearchFunc(list, seq+1, func(entry T, seq int) int { return seqOf(entry) - seq })
	return list[start:]
}

// Console lists the entries after seq, oldest first, without secrets.
func (p *Pane) Console(after int) []ConsoleEntry {
	entries, _ := p.rawConsole(after)
	return p.browser.redactConsole(entries)
}

// ConsoleErrors is Console for errors alone, which spares redacting a flood of other lines. It also returns the seq
// to ask after next time.
func (p *Pane) ConsoleErrors(after int) (entries []ConsoleEntry, seen int) {
	entries, seen = p.rawConsole(after)
	return p.browser.redactConsole(slices.DeleteFunc(entries, func(e ConsoleEntry) bool { return !e.IsError() })), seen
}

func (p *Pane) rawConsole(after int) (entries []ConsoleEntry, seen int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(since(p.history.console, after, func(e ConsoleEntry) int { return e.Seq })), p.history.seq
}

func (b *Browser) redactConsole(entries []ConsoleEntry) []ConsoleEntry {
	for i := range entries {
		e := &entries[i]
		e.Text, e.Stack, e.URL = b.Redact(e.Text), b.Redact(e.Stack), b.Redact(e.URL)
	}
	return entries
}

// ErrorCounts counts the console errors and the failed requests after two entries of the history.
func (p *Pane) ErrorCounts(consoleAfter, requestsAfter int) (console, requests int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, entry := range p.history.console {
		if entry.Seq > consoleAfter && entry.IsError() {
			console++
		}
	}
	for _, request := range p.history.requests {
		if request.Seq > requestsAfter && request.Failed() {
			requests++
		}
	}
	return console, requests
}

// Events lists the events after seq, oldest first, without secrets.
func (p *Pane) Events(after int) []Event {
	events := locked(p, func() []Event { return slices.Clone(p.history.eventsSince(after)) })
	for i, event := range events {
		events[i] = p.browser.redactEvent(event)
	}
	return events
}

func (h *history) eventsSince(seq int) []Event {
	return since(h.events, seq, func(e Event) int { return e.Seq })
}
