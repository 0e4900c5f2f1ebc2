package replay

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/internal/text"
	"porthole/journeys"
)

// A result lists this many different errors, each up to this long.
const (
	errorsListed = 50
	errorLength  = 500
	causesKept   = 20
)

// pageError is an uncaught exception, a 5xx, a write that failed, or a dev server's error overlay.
type pageError string

func (e pageError) Error() string { return string(e) }

// errorWatch reads a page's errors as a run goes on.
type errorWatch struct {
	page *browserpane.Page
	// These are the last entries read.
	console, events, requests int
	// since is where the watch began, and failed holds the requests after it that have been noted.
	since  int
	failed map[int]bool

	seen   []string
	counts map[string]int
	causes []Cause
	// origins are the sites that the page has sent requests to, and sites holds the verdicts of Options.CheckSite.
	origins map[string]bool
	sites   map[string]error
}

func (w *errorWatch) start(page *browserpane.Page) {
	w.page, w.since, w.failed = page, page.Seq(), map[int]bool{}
	w.console, w.events, w.requests = w.since, w.since, w.since
	if w.counts == nil {
		w.counts, w.origins, w.sites = map[string]int{}, map[string]bool{}, map[string]error{}
	}
}

// check returns the first new error that no journey from s outwards allows.
func (w *errorWatch) check(s *scope) (fatal error) {
	found := func(cause Cause, whole string, fails bool) {
		w.note(cause.Line, fails)
		if s.allows(cause.Line + "\n" + whole) {
			return
		}
		cause.Line = shorten(cause.Line)
		if (len(w.causes) < causesKept || fails && fatal == nil) && (fails || cause.Request == nil) && !slices.ContainsFunc(w.causes, func(c Cause) bool { return c.Line == cause.Line }) {
			w.causes = append(w.causes, cause)
		}
		if fatal == nil && fails {
			fatal = pageError(cause.Line)
		}
	}
	for _, entry := range w.page.Console(w.console) {
		w.console = entry.Seq
		if entry.Uncaught {
			found(Uncaught(entry), "", true)
		} else if entry.IsError() {
			found(Cause{Line: "console.error: " + entry.Text, Console: &entry}, "", false)
		}
	}
	for _, event := range w.page.Events(w.events) {
		if w.events = event.Seq; event.Kind == history.OverlayEvent {
			found(Cause{Line: event.Text}, "", true)
		}
	}
	for _, r := range w.page.Requests(w.requests) {
		w.origins[journeys.Origin(r.URL)], w.requests = true, r.Seq
	}
	for _, r := range w.page.FailedRequests(w.since) {
		if w.failed[r.Seq] {
			continue
		}
		w.failed[r.Seq] = true
		lost := r.IsWrite() && r.Error != "" && r.Error != history.Offline && !w.page.IsBackground(r.Method, r.URL)
		fails := (lost || r.Status >= http.StatusInternalServerError) && w.page.CheckAddress(r.URL) == nil
		line := fmt.Sprintf("%s %s %s", r.Method, journeys.Relative(r.URL, w.page.State().URL), r.Outcome())
		found(Cause{Line: line, Request: &r}, fmt.Sprintf("%s %s %s\n%[1]s %[2]s %[4]d", r.Method, r.URL, r.Outcome(), r.Status), fails)
	}
	return fatal
}

// unanswered returns the first of some writes to a local host that no journey allows to go unanswered.
func (w *errorWatch) unanswered(s *scope, writes []string) (fatal error) {
	for _, write := range writes {
		method, address, _ := strings.Cut(write, " ")
		name := method + " " + journeys.Relative(address, w.page.State().URL)
		w.note(name+" was never answered", true)
		if fatal == nil && w.page.CheckAddress(address) == nil && !s.allows(name+"\n"+write) {
			name, _, _ = strings.Cut(name, "?")
			fatal = pageError(fmt.Sprintf(`%s was never answered; if it is a long poll, add "background": [%q]`, shorten(name), shorten(name)))
		}
	}
	return fatal
}

func (s *scope) allows(text string) bool {
	j := s.plan.Journey
	named := slices.ContainsFunc(j.AllowErrors, func(allowed string) bool {
		return strings.Contains(text, allowed) || strings.Contains(text, s.redact(allowed)) // text has its secrets hidden
	})
	return named || j.ErrorsOnlyWarn || s.parent != nil && s.parent.allows(text)
}

func shorten(line string) string { return text.Clip(text.Collapse(line), errorLength) }

// note lists an error. A flood of harmless ones leaves room for those that can fail a journey.
func (w *errorWatch) note(line string, grave bool) {
	if line = shorten(line); w.counts[line] == 0 {
		if len(w.seen) >= 2*errorsListed || len(w.seen) >= errorsListed && !grave {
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
