package verify

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane/inpage"
	"porthole/browserpane/outline"
	"porthole/internal/text"
)

// A comparer holds what a whole baseline says of noise and of old faults.
type comparer struct {
	patterns patterns
	// known holds the keys of the faults that the baseline has anywhere.
	known map[string]bool
	// linked holds the paths that the app now links to.
	linked map[string]bool
	// signsInByLogin is set if the sign-in is a saved one, which is as strict as a journey.
	signsInByLogin bool
}

func newComparer(records []Record) *comparer {
	c := &comparer{patterns: learnPatterns(records), known: map[string]bool{}, linked: map[string]bool{}}
	each(records, func(_ Flow, o *Observation) {
		for _, fault := range o.Faults {
			c.known[fault.key()] = true
		}
	})
	return c
}

// A stepComparison collects the findings of one step.
type stepComparison struct {
	*comparer
	record   Record
	before   []*Observation
	after    *Observation
	findings []Finding
}

// add notes a finding. Those with the same kind and subject are one, wherever they are seen.
func (s *stepComparison) add(verdict Verdict, kind, subject, says string) *Finding {
	f := Finding{
		Verdict: verdict, Kind: kind, Flow: s.record.Flow.Name, Step: s.after.Step, URL: s.after.URL, FlowID: s.record.Flow.ID,
		Key: digest(kind + " " + withoutNoise(subject)), Element: subject, Message: cmp.Or(s.after.URL, s.record.Flow.Name) + ": " + says, afterPicture: s.after.Picture,
	}
	// A journey's failure names its own step, which may not have been taken.
	if s.after.After != "" && kind != journeyFault {
		f.Message = fmt.Sprintf("%s, after %s: %s", s.after.URL, s.after.After, says)
	}
	if len(s.before) > 0 {
		f.beforePicture = s.before[0].Picture
	}
	s.findings = append(s.findings, f)
	return &s.findings[len(s.findings)-1]
}

// compare returns how a walk differs from the baseline's record of its flow, which has no walks if the flow is new.
func (c *comparer) compare(record Record, walk Walk) (findings []Finding) {
	if walk.failed {
		return c.outOfReach(record, walk.Skipped[0])
	}
	for i := range walk.Seen {
		s := &stepComparison{comparer: c, record: record, before: record.at(walk.Seen[i].Step), after: &walk.Seen[i]}
		s.faults()
		s.deadLink(i == 0 || walk.Seen[i-1].URL != s.after.URL)
		s.deadRequest()
		s.errorScreen()
		if len(s.before) > 0 && len(s.findings) == 0 {
			leftovers := record.mayShowLeftovers(walk, s.after.Step)
			if i > 0 {
				s.deadControl(&walk.Seen[i-1], leftovers)
			}
			if !leftovers {
				s.differences()
			}
		}
		findings = append(findings, s.findings...)
		// What comes after a fault follows from it.
		if slices.ContainsFunc(s.findings, func(f Finding) bool { return f.Verdict == Broken && !slices.Contains(layoutFaults, f.Kind) }) {
			return append(findings, c.journeyFailure(record, walk, i)...)
		}
	}
	return findings
}

// outOfReach reports a flow that the baseline could begin. Left out in silence, it would pass for the same.
func (c *comparer) outOfReach(record Record, why string) []Finding {
	if len(record.Walks) == 0 || slices.ContainsFunc(record.Walks, func(w Walk) bool { return len(w.Seen) == 0 }) {
		return nil
	}
	before := &record.Walks[0].Seen[0]
	s := &stepComparison{comparer: c, record: record, before: []*Observation{before}, after: &Observation{Step: 1, URL: before.URL}}
	if !strings.HasPrefix(why, signInFailed) {
		s.add(Changed, "flow-ended", before.URL, "it no longer opens: "+why)
	} else {
		s.add(map[bool]Verdict{true: Broken, false: Changed}[c.signsInByLogin], "sign-in", signInFailed, why)
	}
	return s.findings
}

// journeyFailure keeps a journey's own verdict, which comes with its last step, when the steps after i are left out.
func (c *comparer) journeyFailure(record Record, walk Walk, i int) []Finding {
	s := &stepComparison{comparer: c, record: record, after: &walk.Seen[len(walk.Seen)-1]}
	if i < len(walk.Seen)-1 {
		s.before = record.at(s.after.Step)
		s.faults()
	}
	return slices.DeleteFunc(s.findings, func(f Finding) bool { return f.Kind != journeyFault })
}

// These kinds of fault leave the rest of a flow as it was.
var layoutFaults = []string{"covered", "cut", "unreadable", "overflow", "unnamed"}

const journeyFault = "journey"

func (s *stepComparison) faults() {
	old := map[string]bool{}
	each([]Record{s.record}, func(_ Flow, o *Observation) {
		for _, fault := range o.Faults {
			old[fault.key()] = true
		}
	})
	for _, fault := range s.after.Faults {
		isNew := !old[fault.key()]
		switch {
		case fault.Kind == journeyFault:
		case s.after.isErrorPagesOwn(fault):
			isNew = false
		case len(s.before) == 0:
			isNew = isNew && !s.known[fault.key()] && (fault.Kind == "overflow" || !slices.Contains(layoutFaults, fault.Kind))
		case fault.Kind == "covered" || fault.Kind == "unreadable":
			// Something new may lie under a menu, or over a picture, on purpose.
			isNew = isNew && slices.ContainsFunc(s.before[0].Marks, func(m inpage.Mark) bool { return m.Label == fault.Subject })
		case fault.Kind == "nonsense":
			isNew = isNew && !slices.ContainsFunc(s.before, func(o *Observation) bool { return count(o, "nonsense") >= count(s.after, "nonsense") })
		case fault.Kind == "cut":
			isNew = isNew && !slices.ContainsFunc(s.before, func(o *Observation) bool { return count(o, "cut") >= count(s.after, "cut") })
		}
		if isNew {
			f := s.add(Broken, fault.Kind, fault.Subject, fault.Message)
			f.Box, f.Cause = fault.Box, fault.cause
		}
	}
}

func count(o *Observation, kind string) (n int) {
	for _, fault := range o.Faults {
		if fault.Kind == kind {
			n++
		}
	}
	return n
}

var saysNotFound = regexp.MustCompile(`(?i)^(error )?404\b|^(page )?not found\W*$`)

// deadLink finds a page that is no longer there. An app that routes in the browser says that only in its heading,
// which counts if the step arrived at the page.
func (s *stepComparison) deadLink(arrived bool) {
	missing := func(o *Observation) string {
		if o.Status == http.StatusNotFound || o.Status == http.StatusGone {
			return "the server answers 404"
		}
		for _, line := range o.Lines {
			if arrived && line.Role == "heading" && saysNotFound.MatchString(line.Name) {
				return fmt.Sprintf("the page says %q", line.Name)
			}
		}
		return ""
	}
	how := missing(s.after)
	if how == "" || slices.ContainsFunc(s.before, func(o *Observation) bool { return missing(o) != "" }) {
		return
	}
	if s.after.After != "" || s.linked[s.after.URL] || s.after.URL == "/" {
		s.add(Broken, "dead-link", s.after.URL, "a link leads here, and "+how)
	} else {
		s.add(Changed, "page-gone", s.after.URL, "the page is gone, and nothing links to it")
	}
}

// deadRequest finds a request that worked, and has given way to one that the server has no route for.
func (s *stepComparison) deadRequest() {
	if len(s.before) == 0 || len(s.findings) > 0 {
		return
	}
	for _, request := range slices.Sorted(maps.Keys(s.after.Requests)) {
		method, _, _ := strings.Cut(request, " ")
		sent, status := splitStatus(request)
		if status != "404" && status != "405" || slices.ContainsFunc(s.before, func(o *Observation) bool { return o.Requests[request] > 0 }) {
			continue
		}
		for old := range s.before[0].Requests {
			if _, was := splitStatus(old); strings.HasPrefix(old, method+" ") && was < "400" && s.after.Requests[old] == 0 {
				s.add(Broken, "dead-request", request, sent+" answers "+status)
				break
			}
		}
	}
}

var (
	loggedError = regexp.MustCompile(`\b\w*Error: .*`)
	saysFailure = regexp.MustCompile(`(?i)^5\d\d\b|\berror\b|went wrong|couldn.t load`)
)

// errorScreen finds an error that a framework has caught and logged, and whose fallback stands in the place of the page.
func (s *stepComparison) errorScreen() {
	if len(s.before) == 0 || len(s.findings) > 0 {
		return
	}
	logged := newOnes(s.before, s.after, func(o *Observation) []string { return o.Logged })
	at := slices.IndexFunc(logged, loggedError.MatchString)
	if at < 0 {
		return
	}
	lost, says := 0, ""
	for _, e := range s.patterns.edits(s.before, s.after) {
		lost += len(e.gone) - len(e.added)
		if i := slices.IndexFunc(e.added, func(l outline.Line) bool { return saysFailure.MatchString(l.Name) }); i >= 0 && len(e.gone) > 0 {
			says = cmp.Or(says, fmt.Sprintf("the page says %q in place of its content", text.ClipRunes(e.added[i].Name, 80)))
		}
	}
	if says == "" && 2*lost > len(s.before[0].Lines) {
		says = "the page has lost most of its content"
	}
	if thrown := loggedError.FindString(logged[at]); says != "" {
		s.add(Broken, "exception", thrown, says+", and the console has "+thrown).Cause = s.after.causes[logged[at]]
	}
}

func splitStatus(request string) (sent, status string) {
	at := strings.LastIndexByte(request, ' ')
	return request[:at], request[at+1:]
}

// deadControl finds a step that did something, and now does nothing at all.
func (s *stepComparison) deadControl(previous *Observation, leftovers bool) {
	didNothing := func(from, to *Observation) bool {
		return len(to.Requests) == 0 && to.URL == from.URL && to.Status == 0 && len(s.patterns.edits([]*Observation{from}, to)) == 0 &&
			!slices.ContainsFunc(restylesBetween(from, to), func(r restyle) bool {
				// The pointer and the focus have moved, and controls show that.
				role, _, _ := strings.Cut(r.mark.Label, " ")
				return !strings.Contains(r.mark.Label, s.after.After) && (r.kind != "style" || !controlRole.MatchString(role))
			})
	}
	if s.after.After == "" || s.after.Stopped != "" || !didNothing(previous, s.after) {
		return
	}
	for _, walk := range s.record.Walks {
		from, to := walk.at(previous.Step), walk.at(s.after.Step)
		if from == nil || to == nil || len(to.Requests) == 0 && to.URL == from.URL && len(s.patterns.edits([]*Observation{from}, to)) == 0 {
			return
		}
	}
	// A control may do nothing because the page already was as it would have left it.
	wrote := s.before[0].posted()
	switch {
	case len(s.patterns.edits(s.before, s.after)) == 0 && s.before[0].URL == s.after.URL && !wrote:
	case leftovers || wrote && s.record.Walks[0].Wrote:
		s.add(Changed, "dead-control", s.after.After, "nothing happens any more, unless earlier walks have used up its data")
	default:
		s.add(Broken, "dead-control", s.after.After, "nothing happens any more")
	}
}
