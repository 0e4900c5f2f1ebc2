// Package history keeps a pane's console lines, requests and events, within fixed bounds. It is plain data: the pane
// locks it, and removes secrets as it is read, so that a secret that is learnt later is removed too.
package history

import (
	"slices"
	"time"

	"porthole/internal/text"
)

// How much is kept.
const (
	MaxConsoleEntries = 1000
	MaxRequests       = 1000
	MaxEvents         = 200
	MaxEventText      = 2000

	maxConsoleText = 8200
)

// A History survives navigation. One rising number, Seq, orders all its entries. The zero value is empty.
// The lists that its methods return are its own, oldest first.
type History struct {
	seq       int
	console   []ConsoleEntry
	requests  []*Request
	bodyBytes int
	events    []Event
}

// A ConsoleEntry is a console line, or an exception or rejection that nothing caught.
type ConsoleEntry struct {
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`
	// Level is debug, log, info, warn or error.
	Level string `json:"level"`
	Text  string `json:"text"`
	// Opened is Text with more of its objects, if that leaves some out.
	Opened string `json:"opened,omitempty"`
	// Stack has one frame a line, as the engine writes them.
	Stack    string `json:"stack,omitempty"`
	Uncaught bool   `json:"uncaught,omitempty"`
	// FetchFailed is set if the text is that of a fetch that got no answer. The request itself says why.
	FetchFailed bool `json:"-"`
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
	// SignInEvent is a server's demand for HTTP basic sign-in.
	SignInEvent EventKind = "sign-in"
	// AlertEvent has the text of an alert or a toast that came and went without being read.
	AlertEvent EventKind = "alert"
	// OverlayEvent has the text of a dev server's error overlay.
	OverlayEvent EventKind = "overlay"
)

// An Event is something that happened to a pane.
type Event struct {
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`
	Kind EventKind `json:"kind"`
	Text string    `json:"text"`
	URL  string    `json:"url,omitempty"`
	// Reloaded marks a navigation to the same address that no step caused.
	Reloaded bool `json:"reloaded,omitempty"`
	// Path is that of a finished download.
	Path  string `json:"path,omitempty"`
	Local bool   `json:"local"`
}

// Seq is the number of the newest entry.
func (h *History) Seq() int { return h.seq }

func (h *History) next() (int, time.Time) {
	h.seq++
	return h.seq, time.Now()
}

// AddConsole numbers an entry, keeps it and returns it. Its fields may have been forged by the page.
func (h *History) AddConsole(e ConsoleEntry) ConsoleEntry {
	if !slices.Contains([]string{"debug", "info", "warn", "error"}, e.Level) {
		e.Level = "log"
	}
	e.Seq, e.Time = h.next()
	e.Uncaught = e.Uncaught && e.IsError()
	e.Text, e.Stack, e.URL = text.Cut(e.Text, maxConsoleText), text.Cut(e.Stack, maxConsoleText), text.Cut(e.URL, MaxEventText)
	e.Opened = text.Cut(e.Opened, 4*maxConsoleText)
	h.console = trim(append(h.console, e), MaxConsoleEntries, ConsoleEntry.IsError, ConsoleEntry.fault)
	return e
}

// AddEvent numbers an event, keeps it and returns it.
func (h *History) AddEvent(e Event) Event {
	e.Seq, e.Time = h.next()
	e.Text = text.Cut(e.Text, MaxEventText)
	h.events = trim(append(h.events, e), MaxEvents, func(Event) bool { return false }, Event.fault)
	return e
}

// AddRequest numbers a request and keeps it. The caller fills it in as it goes on.
func (h *History) AddRequest(r *Request) {
	r.Seq, r.Started = h.next()
	r.URL = text.Cut(r.URL, maxConsoleText)
	h.requests = trim(append(h.requests, r), MaxRequests, (*Request).Failed, (*Request).fault)
}

// Console lists the entries after seq.
func (h *History) Console(after int) []ConsoleEntry {
	return since(h.console, after, func(e ConsoleEntry) int { return e.Seq })
}

// Events lists the events after seq.
func (h *History) Events(after int) []Event {
	return since(h.events, after, func(e Event) int { return e.Seq })
}

// Requests lists the requests after seq.
func (h *History) Requests(after int) []*Request {
	return since(h.requests, after, func(r *Request) int { return r.Seq })
}

func since[T any](list []T, seq int, seqOf func(T) int) []T {
	start, _ := slices.BinarySearchFunc(list, seq+1, func(entry T, seq int) int { return seqOf(entry) - seq })
	return list[start:]
}

func (e ConsoleEntry) fault() string { return map[bool]string{true: e.Text}[e.Uncaught] }

func (e Event) fault() string { return map[bool]string{true: e.Text}[e.Kind == OverlayEvent] }

// trim drops a list's oldest entries once it is a quarter over its limit. Of those it spares the newest errors, up to a fifth
// of the limit, and as many different faults, which are what can fail a journey. No flood of errors displaces a fault.
func trim[T any](list []T, limit int, isError func(T) bool, fault func(T) string) []T {
	if len(list) <= limit+limit/4 {
		return list
	}
	quota := limit / 5
	cut := len(list) - limit + quota
	var spared []T
	faults, errors := map[string]bool{}, 0
	for _, entry := range slices.Backward(list[:cut]) {
		switch key := fault(entry); {
		case key != "" && !faults[key] && len(faults) < quota:
			faults[key] = true
		case isError(entry) && errors < quota:
			errors++
		default:
			continue
		}
		spared = append(spared, entry)
	}
	slices.Reverse(spared)
	return slices.Concat(spared, list[cut:])
}
