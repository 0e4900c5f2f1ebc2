// Package pageerrors keeps the errors of local pages that the person has neither sent to the agent nor dismissed.
package pageerrors

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"porthole/app/events"
	"porthole/app/panes"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/internal/text"
)

// Changed carries a thread whose pending errors have changed.
var Changed = events.NewTopic[string]("pageerrors.changed")

const (
	// maxPending bounds the different errors of a thread. The first ones are kept, since they cause the rest.
	maxPending = 99
	// maxAttached is how many of them are written out for an agent.
	maxAttached = 20
)

// A Summary is one error and its repeats.
type Summary struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}

// A Source offers errors besides the page's own.
type Source struct {
	Pending func(threadID string) []Summary
	// Take returns attachments for the pending errors, which are then no longer pending.
	Take    func(ctx context.Context, threadID string) []store.Attachment
	Dismiss func(threadID string)
}

// A Collector watches every thread's pane.
type Collector struct {
	panes   *panes.Manager
	threads *threads.Service
	bus     *events.Bus

	mu     sync.Mutex
	byID   map[string]*threadErrors
	server *Source
}

type threadErrors struct {
	// consoleSeen is the last console line that has been looked at.
	consoleSeen int
	pending     []*pageError
}

type pageError struct {
	Summary
	key string
	// parts gives the details, which may have to wait for source maps.
	parts func() panes.Parts
}

// New starts collecting.
func New(manager *panes.Manager, service *threads.Service, bus *events.Bus) *Collector {
	c := &Collector{panes: manager, threads: service, bus: bus, byID: map[string]*threadErrors{}}
	manager.OnChange(c.changed)
	service.OnDelete(func(thread threads.Thread) {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.byID, thread.ID)
	})
	return c
}

// SetServerSource hands answers of 500 and above to a source that can explain them. It publishes [Changed] itself.
func (c *Collector) SetServerSource(source Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.server = &source
}

func (c *Collector) with(threadID string, use func(*threadErrors)) (server *Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID[threadID] == nil {
		c.byID[threadID] = &threadErrors{}
	}
	use(c.byID[threadID])
	return c.server
}

func (c *Collector) changed(threadID string, change browserpane.Change) {
	pane, open := c.panes.Peek(threadID)
	if !open || change.Kind != browserpane.ConsoleChanged && (change.Kind != browserpane.RequestChanged || change.Seq == 0) {
		return
	}
	var found []*pageError
	if change.Kind == browserpane.ConsoleChanged {
		found = c.consoleErrors(threadID, pane)
	} else if request, ok := pane.Request(change.Seq); ok && request.Local {
		found = c.requestError(threadID, pane.State(), request)
	}
	// A replay reports its own errors.
	if len(found) == 0 || isReplaying(pane.State()) {
		return
	}
	news := false
	c.with(threadID, func(t *threadErrors) {
		for _, e := range found {
			if i := slices.IndexFunc(t.pending, func(other *pageError) bool { return other.key == e.key }); i >= 0 {
				t.pending[i].Count++
				// A page that fails on every frame must not keep the window busy.
				news = news || t.pending[i].Count < 100
			} else if len(t.pending) < maxPending {
				t.pending, news = append(t.pending, e), true
				// Stacks are mapped now, before the code changes.
				go e.parts()
			}
		}
	})
	if news {
		Changed.Publish(c.bus, threadID)
	}
}

func isReplaying(state browserpane.State) bool {
	return state.Profile == browserpane.PrivateProfile && state.Driver != ""
}

func (c *Collector) consoleErrors(threadID string, pane *browserpane.Pane) (found []*pageError) {
	var entries []history.ConsoleEntry
	c.with(threadID, func(t *threadErrors) { entries, t.consoleSeen = pane.ConsoleErrors(t.consoleSeen) })
	sources := c.panes.Browser().Sources()
	for _, entry := range entries {
		// This may be said of a fetch that a navigation cuts off. One that really failed counts as a request.
		if !entry.Local || entry.FetchFailed {
			continue
		}
		found = append(found, &pageError{
			Summary: Summary{text.FirstLine(panes.ConsoleText(entry), 60), 1},
			key:     entry.Text,
			parts: sync.OnceValue(func() panes.Parts {
				entry.Stack = sources.Stack(context.Background(), entry.Stack)
				return panes.ConsoleParts(entry)
			}),
		})
	}
	return found
}

func (c *Collector) requestError(threadID string, state browserpane.State, request history.Request) []*pageError {
	// A page that did not load at all says so itself.
	unloadable := request.Status == 0 && request.RequestHeaders.Get("Sec-Fetch-Dest") == "document" || request.Status == 0 && request.URL == state.URL
	explained := request.Status >= http.StatusInternalServerError && request.RequestHeaders != nil && c.with(threadID, func(*threadErrors) {}) != nil
	if unloadable || explained || state.Offline {
		return nil
	}
	parts := slices.DeleteFunc(panes.RequestParts(request), func(part panes.Part) bool { return strings.HasSuffix(part.Title, "headers") })
	for i := range parts {
		parts[i].Text = strings.Clone(parts[i].Text[:min(len(parts[i].Text), 16<<10)])
	}
	parts = append(parts, panes.Part{Title: "Page", Text: c.panes.Browser().Redact(state.URL)})
	address, _, _ := strings.Cut(request.URL, "?")
	return []*pageError{{
		Summary: Summary{panes.RequestLabel(request), 1},
		key:     fmt.Sprint(request.Method, address, request.Status),
		parts:   func() panes.Parts { return parts },
	}}
}

// Pending lists the errors that the person has not dealt with.
func (c *Collector) Pending(threadID string) (pending []Summary) {
	server := c.with(threadID, func(t *threadErrors) {
		for _, e := range t.pending {
			pending = append(pending, e.Summary)
		}
	})
	if server != nil {
		pending = append(pending, server.Pending(threadID)...)
	}
	return pending
}

// Dismiss drops the pending errors. One that happens again is new.
func (c *Collector) Dismiss(threadID string) {
	if server := c.with(threadID, func(t *threadErrors) { t.pending = nil }); server != nil {
		server.Dismiss(threadID)
	}
	Changed.Publish(c.bus, threadID)
}

// Attach moves the pending errors to the thread's draft.
func (c *Collector) Attach(ctx context.Context, threadID string) error {
	defer Changed.Publish(c.bus, threadID)
	var taken []*pageError
	server := c.with(threadID, func(t *threadErrors) { taken, t.pending = t.pending, nil })
	if len(taken) > 0 {
		if err := c.threads.Attach(threadID, c.attachment(taken)); err != nil {
			c.with(threadID, func(t *threadErrors) { t.pending = append(taken, t.pending...) })
			return err
		}
	}
	if server == nil {
		return nil
	}
	for _, attachment := range server.Take(ctx, threadID) {
		if err := c.threads.Attach(threadID, attachment); err != nil {
			return err
		}
	}
	return nil
}

func (c *Collector) attachment(taken []*pageError) store.Attachment {
	var text strings.Builder
	for _, e := range taken[:min(len(taken), maxAttached)] {
		text.WriteString("\n" + e.parts().Brief(2000))
		if e.Count > 1 {
			fmt.Fprintf(&text, "Happened %d times.\n", e.Count)
		}
	}
	if len(taken) > maxAttached {
		fmt.Fprintf(&text, "\n%d more are in browser_console and browser_network.\n", len(taken)-maxAttached)
	}
	attachment := store.Attachment{
		Kind: "error", Label: fmt.Sprintf("%d errors", len(taken)),
		// A password may have become known since the error was caught.
		Text: "Errors in the browser. " + panes.Untrusted + "\n" + c.panes.Browser().Redact(text.String()),
	}
	if only := taken[0]; len(taken) == 1 {
		if attachment.Label = c.panes.Browser().Redact(only.Label); only.Count > 1 {
			attachment.Detail = fmt.Sprintf("×%d", only.Count)
		}
	}
	return attachment
}
