package replay

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/internal/text"
	"porthole/journeys"
)

// A result lists this many different errors, each up to this long.
const (
	errorsListed = 20
	errorLength  = 500
)

// pageError is an uncaught exception or a 5xx.
type pageError string

func (e pageError) Error() string { return string(e) }

// errorWatch reads a page's errors as a run goes on.
type errorWatch struct {
	page *browserpane.Page
	// console is the last entry read. requests is the last before the first that is still unanswered.
	console, requests int
	answered          map[int]bool

	seen   []string
	counts map[string]int
}

func (w *errorWatch) start(page *browserpane.Page) {
	w.page, w.console, w.requests, w.answered = page, page.Seq(), page.Seq(), map[int]bool{}
	if w.counts == nil {
		w.counts = map[string]int{}
	}
}

// check returns the first new error that no journey from s outwards allows.
func (w *errorWatch) check(s *scope) (fatal error) {
	found := func(line, whole string) {
		w.note(line)
		if fatal == nil && !s.allows(line+"\n"+whole) {
			fatal = pageError(shorten(line))
		}
	}
	for _, entry := range w.page.Console(w.console) {
		w.console = entry.Seq
		if entry.Uncaught {
			found("uncaught exception: "+entry.Text, "")
		} else if entry.IsError() {
			w.note("console.error: " + entry.Text)
		}
	}
	waiting := false
	for _, r := range w.page.Requests(w.requests) {
		if r.Status == 0 && r.Ended.IsZero() {
			waiting = true
			continue
		}
		if r.Status >= http.StatusInternalServerError && !w.answered[r.Seq] && w.page.CheckAddress(r.URL) == nil {
			w.answered[r.Seq] = true
			path := journeys.Relative(r.URL, w.page.State().URL)
			found(fmt.Sprintf("%s %s %d", r.Method, path, r.Status), fmt.Sprintf("%s %s %d", r.Method, r.URL, r.Status))
		}
		if !waiting {
			w.requests = r.Seq
		}
	}
	return fatal
}

func (s *scope) allows(text string) bool {
	j := s.plan.Journey
	named := slices.ContainsFunc(j.AllowErrors, func(allowed string) bool { return strings.Contains(text, allowed) })
	return named || j.ErrorsOnlyWarn || s.parent != nil && s.parent.allows(text)
}

func shorten(line string) string { return text.Clip(text.Collapse(line), errorLength) }

func (w *errorWatch) note(line string) {
	if line = shorten(line); w.counts[line] == 0 {
		if len(w.seen) >= errorsListed {
			line = "further errors"
		}
		if w.counts[line] == 0 {
			w.seen = append(w.seen, line)
		}
	}
	w.counts[line]++
}

// lines lists the errors so far, with repeats folded.
func (w *errorWatch) lines() []string {
	var lines []string
	for _, line := range w.seen {
		if n := w.counts[line]; n > 1 {
			line += fmt.Sprintf(" (%d times)", n)
		}
		lines = append(lines, w.page.RedactText(line))
	}
	return lines
}
