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
	causes []Cause
	// origins are the sites that the page has sent requests to, and sites holds the verdicts of Options.CheckSite.
	origins map[string]bool
	sites   map[string]error
}

func (w *errorWatch) start(page *browserpane.Page) {
	w.page, w.console, w.requests, w.answered = page, page.Seq(), page.Seq(), map[int]bool{}
	if w.counts == nil {
		w.counts, w.origins, w.sites = map[string]int{}, map[string]bool{}, map[string]error{}
	}
}

// check returns the first new error that no journey from s outwards allows.
func (w *errorWatch) check(s *scope) (fatal error) {
	found := func(cause Cause, whole string, fails bool) {
		w.note(cause.Line)
		if s.allows(cause.Line + "\n" + whole) {
			return
		}
		cause.Line = shorten(cause.Line)
		if len(w.causes) < errorsListed && !slices.ContainsFunc(w.causes, func(c Cause) bool { return c.Line == cause.Line }) {
			w.causes = append(w.causes, cause)
		}
		if fatal == nil && fails {
			fatal = pageError(cause.Line)
		}
	}
	for _, entry := range w.page.Console(w.console) {
		w.console = entry.Seq
		if entry.Uncaught {
			found(Cause{Line: "uncaught exception: " + entry.Text, Console: &entry}, "", true)
		} else if entry.IsError() {
			found(Cause{Line: "console.error: " + entry.Text, Console: &entry}, "", false)
		}
	}
	waiting := false
	for _, r := range w.page.Requests(w.requests) {
		w.origins[journeys.Origin(r.URL)] = true
		if r.Status == 0 && r.Ended.IsZero() {
			waiting = true
			continue
		}
		if r.Status >= http.StatusInternalServerError && !w.answered[r.Seq] && w.page.CheckAddress(r.URL) == nil {
			w.answered[r.Seq] = true
			path := journeys.Relative(r.URL, w.page.State().URL)
			found(Cause{Line: fmt.Sprintf("%s %s %d", r.Method, path, r.Status), Request: &r}, fmt.Sprintf("%s %s %d", r.Method, r.URL, r.Status), true)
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

// detailedCauses adds the requests' headers and bodies, which may still have been on their way when they were noted.
func (w *errorWatch) detailedCauses() []Cause {
	for _, cause := range w.causes {
		if cause.Request == nil {
			continue
		}
		if whole, kept := w.page.Request(cause.Request.Seq); kept {
			*cause.Request = whole
		}
	}
	return w.causes
}
