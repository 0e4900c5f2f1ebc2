// Package server keeps the 5xx responses that a thread's app has given, and explains each from the server's side.
// The requests carry the person's secrets, so they stay in memory and are redacted before they are shown.
package server

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/app/errors/page"
	"porthole/app/errors/traces"
	"porthole/app/project/devserver"
	"porthole/browserpane/history"
)

const (
	mostKept      = 50
	explainedMost = 3
)

// A Redactor removes secrets. It learns those of each request that it is given.
type Redactor interface {
	RedactRequest(history.Request) history.Request
	Redact(string) string
}

// Options are required, apart from Traces.
type Options struct {
	Dir      string
	Servers  *devserver.Manager
	Traces   *traces.Receiver
	Redactor Redactor
}

// Errors is safe for concurrent use.
type Errors struct {
	options Options
	logs    logMarks

	mu       sync.Mutex
	failures []*failure // oldest first
}

// A failure is the latest of the responses that had one method, path and status.
type failure struct {
	id      string
	request history.Request
	count   int
	offered bool // it has been added to a message, or dismissed
}

// New returns an empty list.
func New(options Options) *Errors { return &Errors{options: options, logs: logMarks{dir: options.Dir}} }

// Notice says that the app is being used, so that a later error is not blamed on older lines of its logs.
func (s *Errors) Notice() { s.logs.mark() }

// Record keeps e if it is a server error, and reports whether it was.
func (s *Errors) Record(e history.Request) bool {
	// Only a request to a development host has headers.
	if e.Status < 500 || e.RequestHeaders == nil {
		return false
	}
	time.AfterFunc(outputLag, s.logs.mark)
	latest := &failure{id: rand.Text(), request: e, count: 1}
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := slices.DeleteFunc(s.failures, func(f *failure) bool {
		repeated := !f.offered && f.request.Status == e.Status && f.request.Label() == e.Label() && f.request.Address().Host == e.Address().Host
		if repeated {
			latest.count += f.count
		}
		return repeated
	})
	s.failures = append(kept[max(0, len(kept)-mostKept+1):], latest)
	return true
}

// Pending lists the errors that have been neither added to a message nor dismissed.
func (s *Errors) Pending() (list []page.Summary) {
	for _, f := range s.pending(false) {
		list = append(list, page.Summary{Label: s.label(f.request), Count: f.count})
	}
	return list
}

func (s *Errors) pending(take bool) (list []failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.failures {
		if !f.offered {
			list, f.offered = append(list, *f), take
		}
	}
	return list
}

func (s *Errors) label(e history.Request) string {
	return s.options.Redactor.Redact(fmt.Sprintf("%s %d", e.Label(), e.Status))
}

// Dismiss stops offering the pending errors.
func (s *Errors) Dismiss() { s.pending(true) }

// DismissIf stops offering those with some labels.
func (s *Errors) DismissIf(is func(label string) bool) {
	// A label is redacted, which takes other locks.
	for _, pending := range s.pending(false) {
		if is(s.label(pending.request)) {
			s.mu.Lock()
			for _, f := range s.failures {
				f.offered = f.offered || f.id == pending.id
			}
			s.mu.Unlock()
		}
	}
}

// A Reference is how a stored attachment names the request to resend, which is itself kept only in memory.
type Reference struct {
	Failure string `json:"serverError"`
	Request string `json:"request"` // "POST /checkout"
}

// An Explanation is for a message. One that lists several errors has no Reference.
type Explanation struct {
	Label, Text string
	Reference   Reference
}

// Take explains each of the latest three pending errors, and lists the rest. They are then no longer pending.
func (s *Errors) Take(ctx context.Context) (taken []Explanation) {
	rest, latest := split(s.pending(true))
	for _, f := range latest {
		taken = append(taken, Explanation{s.label(f.request), s.describe(ctx, f), Reference{f.id, s.options.Redactor.Redact(f.request.Label())}})
	}
	if len(rest) > 0 {
		taken = append(taken, Explanation{Label: fmt.Sprintf("%d more from the server", len(rest)), Text: s.list(rest)})
	}
	return taken
}

// Report explains the latest errors to an agent, whether or not the person has seen them.
func (s *Errors) Report(ctx context.Context) string {
	s.mu.Lock()
	var all []failure
	for _, f := range s.failures {
		all = append(all, *f)
	}
	s.mu.Unlock()
	rest, latest := split(all)
	var parts []string
	for _, f := range slices.Backward(latest) {
		parts = append(parts, s.describe(ctx, f))
	}
	if len(rest) > 0 {
		parts = append(parts, s.list(rest))
	}
	return strings.Join(parts, "\n\n")
}

func split(all []failure) (rest, latest []failure) {
	at := max(0, len(all)-explainedMost)
	return all[:at], all[at:]
}

func (s *Errors) list(failures []failure) string {
	text := "Earlier server errors:"
	for _, f := range failures {
		text += "\n" + s.label(f.request) + times(f.count)
	}
	return text
}

func times(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d times)", count)
}

// Request returns the request that ref names, if it is still kept.
func (s *Errors) Request(ref Reference) (history.Request, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.failures {
		if f.id == ref.Failure {
			return f.request, true
		}
	}
	return history.Request{}, false
}
