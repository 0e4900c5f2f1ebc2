// Package servererrors keeps the 5xx responses that a thread's app has given, and explains each from the server's side.
package servererrors

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/app/devserver"
	"porthole/app/exchange"
	"porthole/app/store"
	"porthole/app/traces"
)

const (
	keptPerThread = 50
	explainedMost = 3
)

// A Redactor removes secrets.
type Redactor interface {
	// Exchange describes e without its secrets, and learns them, so that Text removes them too.
	Exchange(e exchange.Exchange) Shown
	Text(string) string
}

// Shown is an exchange without its secrets.
type Shown struct {
	URL, Body, ResponseBody string
	Header                  []string // "Name: value"
}

// Options are all required.
type Options struct {
	Servers  *devserver.Manager
	Traces   *traces.Receiver
	Redactor Redactor
	OnChange func(threadID string) // what is pending has changed
}

// Service is safe for concurrent use.
type Service struct {
	options Options
	logs    logMarks

	mu       sync.Mutex
	failures map[string][]*failure // by thread, oldest first
}

// A failure is the latest of the responses that had one method, path and status.
type failure struct {
	id      string
	dir     string
	request exchange.Exchange
	count   int
	offered bool // it has been added to a message, or dismissed
}

// New returns a service that has seen nothing.
func New(options Options) *Service {
	return &Service{options: options, failures: map[string][]*failure{}}
}

// Notice says that the app in dir is being used, so that a later error is not blamed on older lines of its logs.
func (s *Service) Notice(dir string) { s.logs.mark(dir) }

// Record keeps e for a thread that works in dir, if it is a server error.
func (s *Service) Record(threadID, dir string, e exchange.Exchange) {
	if e.Status < 500 {
		return
	}
	time.AfterFunc(outputLag, func() { s.logs.mark(dir) })
	latest := &failure{id: store.NewID(), dir: dir, request: e, count: 1}
	s.mu.Lock()
	kept := slices.DeleteFunc(s.failures[threadID], func(f *failure) bool {
		repeated := !f.offered && f.request.Status == e.Status && f.request.Label() == e.Label() && f.request.URL.Host == e.URL.Host
		if repeated {
			latest.count += f.count
		}
		return repeated
	})
	if len(kept) >= keptPerThread {
		kept = slices.Delete(kept, 0, 1)
	}
	s.failures[threadID] = append(kept, latest)
	s.mu.Unlock()
	s.options.OnChange(threadID)
}

// Forget drops a thread's errors.
func (s *Service) Forget(threadID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.failures, threadID)
}

// A Summary is one error with its repeats.
type Summary struct {
	Label string
	Count int
}

// Pending lists the errors that have been neither added to a message nor dismissed.
func (s *Service) Pending(threadID string) []Summary {
	var list []Summary
	for _, f := range s.pending(threadID, false) {
		list = append(list, Summary{s.label(f.request), f.count})
	}
	return list
}

func (s *Service) pending(threadID string, take bool) []failure {
	s.mu.Lock()
	defer s.mu.Unlock()
	var list []failure
	for _, f := range s.failures[threadID] {
		if !f.offered {
			list, f.offered = append(list, *f), take
		}
	}
	return list
}

func (s *Service) label(e exchange.Exchange) string {
	return s.options.Redactor.Text(fmt.Sprintf("%s %d", e.Label(), e.Status))
}

// Dismiss stops offering the pending errors.
func (s *Service) Dismiss(threadID string) {
	s.pending(threadID, true)
	s.options.OnChange(threadID)
}

// Take turns the pending errors into attachments: one for each of the latest three, with its explanation and an offer
// to resend it, and one that lists the rest.
func (s *Service) Take(ctx context.Context, threadID string) []store.Attachment {
	taken := s.pending(threadID, true)
	s.options.OnChange(threadID)
	rest, latest := split(taken)
	var attachments []store.Attachment
	for _, f := range latest {
		data, _ := json.Marshal(Reference{Failure: f.id, Request: s.options.Redactor.Text(f.request.Label())})
		attachments = append(attachments, store.Attachment{
			Kind: "error", Label: s.label(f.request), Text: s.describe(ctx, f), Data: data,
			Option: &store.AttachmentOption{Label: "Resend after the turn", Checked: true},
		})
	}
	if len(rest) > 0 {
		attachments = append(attachments, store.Attachment{Kind: "error", Label: fmt.Sprintf("%d more from the server", len(rest)), Text: s.list(rest)})
	}
	return attachments
}

// Report explains a thread's latest errors to an agent, whether or not the person has seen them.
func (s *Service) Report(ctx context.Context, threadID string) string {
	s.mu.Lock()
	var all []failure
	for _, f := range s.failures[threadID] {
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

func (s *Service) list(failures []failure) string {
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

// A Reference is how a stored attachment names the request to resend. The request itself, with its secrets, is
// kept only in memory.
type Reference struct {
	Failure string `json:"serverError"`
	Request string `json:"request"` // "POST /checkout"
}

// ToResend returns the requests that the person left ticked in a message.
func ToResend(message store.Message) []Reference {
	var list []Reference
	for _, attachment := range message.Attachments {
		var ref Reference
		if attachment.Option != nil && attachment.Option.Checked && json.Unmarshal(attachment.Data, &ref) == nil && ref.Failure != "" {
			list = append(list, ref)
		}
	}
	return list
}

// Request returns the request that ref names, if it is still kept.
func (s *Service) Request(threadID string, ref Reference) (exchange.Exchange, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.failures[threadID] {
		if f.id == ref.Failure {
			return f.request, true
		}
	}
	return exchange.Exchange{}, false
}
