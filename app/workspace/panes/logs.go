package panes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"porthole/app/errors/page"
	"porthole/app/events"
	"porthole/app/store"
	"porthole/browserpane/history"
	"porthole/internal/local"
	"porthole/internal/text"
)

// Logged carries a thread whose console or network log has changed.
var Logged = events.NewTopic[string]("browser.logged")

// logInterval bounds how often a page that floods its logs can make the window redraw.
const logInterval = 120 * time.Millisecond

// LogKind names a drawer.
type LogKind string

// The drawers.
const (
	Console LogKind = "console"
	Network LogKind = "network"
)

// A Row is one line in a drawer. Status and Method are a request's.
type Row struct {
	Seq int `json:"seq"`
	// Tone is ok, warn, error or "".
	Tone   string `json:"tone"`
	Status string `json:"status"`
	Method string `json:"method"`
	Text   string `json:"text"`
	Aside  string `json:"aside"`
	// Fetch marks a request that a script made.
	Fetch bool `json:"fetch"`
}

func (p *Pane) logged() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.logPending {
		return
	}
	p.logPending = true
	time.AfterFunc(logInterval, func() {
		p.mu.Lock()
		p.logPending = false
		old, cleared := p.counts, maps.Clone(p.cleared)
		p.mu.Unlock()
		consoleErrors, networkErrors := p.ErrorCounts(cleared[Console], cleared[Network])
		if counts := (map[LogKind]int{Console: consoleErrors, Network: networkErrors}); !maps.Equal(old, counts) {
			p.update(func() { p.counts = counts })
		}
		Logged.Publish(p.window.bus, p.threadID)
	})
}

func (p *Pane) clearedUpTo(kind LogKind) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cleared[kind]
}

// Rows lists a drawer's lines, oldest first.
func (p *Pane) Rows(kind LogKind) []Row {
	var rows []Row
	if kind == Console {
		for _, entry := range p.Console(p.clearedUpTo(kind)) {
			rows = append(rows, consoleRow(entry))
		}
		return rows
	}
	shown := p.State().URL
	for _, request := range p.Requests(p.clearedUpTo(kind)) {
		rows = append(rows, requestRow(request, shown))
	}
	return rows
}

// Clear empties a drawer. Agents still see what was in it.
func (p *Pane) Clear(kind LogKind) {
	p.update(func() { p.cleared[kind] = p.Seq() })
	p.logged()
}

// ListedHAR returns what the Network drawer lists, without secrets.
func (p *Pane) ListedHAR() []byte { return p.HAR(p.clearedUpTo(Network)) }

func consoleRow(entry history.ConsoleEntry) Row {
	row := Row{Seq: entry.Seq, Text: text.FirstLine(page.ConsoleText(entry), 300), Aside: entry.Time.Format(time.TimeOnly)}
	if entry.IsError() || entry.Level == "warn" {
		row.Tone = entry.Level
	}
	return row
}

func requestRow(r history.Request, shown string) Row {
	row := Row{Seq: r.Seq, Method: r.Method, Fetch: r.IsFetch(), Status: strconv.Itoa(r.Status), Text: text.FirstLine(r.URL, 300)}
	if origin := local.Origin(shown); origin != "" && local.Origin(r.URL) == origin {
		row.Text = strings.TrimPrefix(row.Text, origin)
	}
	if r.Status == 0 {
		row.Status = "–"
	}
	switch {
	case r.Cancelled:
		row.Aside = "cancelled"
	case r.Error != "":
		row.Aside = r.Error
	case r.Status == http.StatusSwitchingProtocols && r.Ended.IsZero():
		row.Aside = "open"
	case r.Ended.IsZero():
		row.Aside = "pending"
	default:
		row.Aside = fmt.Sprintf("%d ms", r.Duration().Milliseconds())
	}
	if r.Mocked {
		row.Tone, row.Aside = "warn", "mocked"
	} else if r.Failed() {
		row.Tone = "error"
	} else if r.Status > 0 && r.Status < http.StatusBadRequest {
		row.Tone = "ok"
	}
	return row
}

var errDropped = errors.New("This entry is gone: the log keeps only the newest.")

// Details returns one entry in full, and the short name by which a chip knows it.
func (p *Pane) Details(ctx context.Context, kind LogKind, seq int) (label string, parts page.Parts, err error) {
	if kind == Network {
		request, ok := p.Request(seq)
		if !ok {
			return "", nil, errDropped
		}
		return page.RequestLabel(request), page.RequestParts(request), nil
	}
	entries := p.Console(seq - 1)
	if len(entries) == 0 || entries[0].Seq != seq {
		return "", nil, errDropped
	}
	entry := entries[0]
	entry.Stack = p.window.browser.Sources().Stack(ctx, entry.Stack)
	return text.FirstLine(page.ConsoleText(entry), 60), page.ConsoleParts(entry), nil
}

// AttachEntry adds one console line or request to the thread's draft.
func (p *Pane) AttachEntry(ctx context.Context, kind LogKind, seq int) error {
	label, parts, err := p.Details(ctx, kind, seq)
	if err != nil {
		return err
	}
	attachment := store.Attachment{Kind: "request", Label: label, Text: "From the browser's " + string(kind) + " log. " + page.Untrusted + "\n" + parts.Brief(8000)}
	if kind == Console {
		attachment.Kind = "error"
	}
	return p.window.threads.Attach(p.threadID, attachment)
}
