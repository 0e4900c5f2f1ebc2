package verify

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane/outline"
)

// differences finds what is otherwise than in the baseline, in a step that has no fault.
func (s *stepComparison) differences() {
	if len(s.findings) > 0 {
		return
	}
	if s.after.Stopped != "" {
		if !slices.ContainsFunc(s.before, func(o *Observation) bool { return o.Stopped != "" }) {
			s.add(Changed, "flow-ended", s.after.After, "the flow ends here: "+s.after.Stopped)
		}
		return
	}
	if s.before[0].Stopped != "" {
		return
	}
	if s.record.Flow.SignedIn && s.after.AsksToSignIn && !s.before[0].AsksToSignIn {
		s.add(Changed, "sign-in", "asks again", "the app asks to sign in, although verify has just done so").Element = "sign-in"
		return
	}
	if s.differs("address", func(o *Observation) string { return o.URL }) {
		return // all else differs too
	}
	s.differs("title", func(o *Observation) string { return fmt.Sprintf("%q", o.Title) })
	edits := s.patterns.edits(s.before, s.after)
	for _, e := range edits {
		if control, lost := e.lostName(); lost && s.fewerAreNamed(control.Role) {
			s.add(Broken, "unnamed", control.String(), control.String()+" has lost its name")
			continue
		}
		f := s.add(Changed, "content", e.says(), e.says())
		if f.Element, f.Box = e.pattern(), boxOf(s.after, e.added); f.Box == nil {
			f.Box = boxOf(s.before[0], e.gone)
		}
	}
	for _, r := range restyles(s.before, s.after) {
		if r.kind == "layout" && len(edits) > 0 || r.mark.Label == "box" && len(edits) > 0 {
			continue
		}
		name, subject := strings.Replace(r.mark.Label, "box", "a box", map[bool]int{true: 1}[r.mark.Label == "box"]), r.what
		if r.kind != "style" {
			subject = r.mark.Label + " " + r.what
		}
		f := s.add(Changed, r.kind, subject, name+" "+r.what)
		f.Element, f.Box = r.mark.Label, r.mark.Box
		// A draft cannot show that a picture is random, so it must be the same new one in each walk.
		if r.kind == "picture" && s.record.Draft {
			f.Key = digest(f.Key + r.mark.Content)
		}
	}
	s.requests()
	for _, line := range newOnes(s.before, s.after, func(o *Observation) []string { return o.Logged }) {
		s.add(Changed, "console", line, "new console error: "+line)
	}
	if s.before[0].Structure != "" {
		for _, rule := range newOnes(s.before, s.after, func(o *Observation) []string { return o.Violations }) {
			s.add(Changed, "accessibility", rule, "new accessibility problem: "+rule)
		}
	}
}

// differs reports a value that was the same in each of the baseline's walks, and now is another.
func (s *stepComparison) differs(what string, of func(*Observation) string) bool {
	was, is := of(s.before[0]), of(s.after)
	pattern := withoutNoise(was)
	for _, other := range s.before[1:] {
		pattern = patternOf(pattern, withoutNoise(of(other)))
	}
	if matches(pattern, withoutNoise(is)) {
		return false
	}
	says := fmt.Sprintf("the %s %s is now %s", what, was, is)
	s.add(Changed, what, says, says).Element = what + " " + patternOf(was, is)
	return true
}

func newOnes(before []*Observation, after *Observation, of func(*Observation) []string) []string {
	return slices.DeleteFunc(slices.Clone(of(after)), func(line string) bool {
		return slices.ContainsFunc(before, func(o *Observation) bool {
			return slices.ContainsFunc(of(o), func(old string) bool { return withoutNoise(old) == withoutNoise(line) })
		})
	})
}

var controlRole = regexp.MustCompile(`^(button|link|textbox|searchbox|combobox|checkbox|radio|switch|slider|spinbutton|tab|menuitem|listbox)$`)

// lostName finds a control that had a name, and is still there without one.
func (e edit) lostName() (outline.Line, bool) {
	unnamed := func(lines []outline.Line, role string) bool {
		return slices.ContainsFunc(lines, func(l outline.Line) bool { return l.Role == role && l.Name == "" })
	}
	for _, line := range e.gone {
		stillNamed := slices.ContainsFunc(e.added, func(l outline.Line) bool { return l.Role == line.Role && l.Name == line.Name })
		if controlRole.MatchString(line.Role) && line.Name != "" && !stillNamed && unnamed(e.added, line.Role) && !unnamed(e.gone, line.Role) {
			return outline.Line{Role: line.Role, Name: line.Name}, true
		}
	}
	return outline.Line{}, false
}

// fewerAreNamed tells a lost name from a row that has given way to another, if rows have controls without names.
func (s *stepComparison) fewerAreNamed(role string) bool {
	count := func(o *Observation, named bool) (n int) {
		for _, line := range o.Lines {
			if line.Role == role && (line.Name != "") == named {
				n++
			}
		}
		return n
	}
	return count(s.after, true) < count(s.before[0], true) && count(s.after, false) > count(s.before[0], false)
}

// boxOf finds where the first of some lines is drawn.
func boxOf(seen *Observation, lines []outline.Line) []int {
	for _, line := range lines {
		for _, mark := range slices.Backward(seen.Marks) {
			if _, name, _ := strings.Cut(mark.Label, " "); line.Name != "" && strings.Trim(name, `"`) == line.Name {
				return mark.Box
			}
		}
	}
	return nil
}

// flood is by how much requests or queries must rise, besides doubling, to be a fault.
const flood = 20

func (s *stepComparison) requests() {
	span := func(of func(*Observation) int) (least, most int) {
		least, most = of(s.before[0]), of(s.before[0])
		for _, o := range s.before {
			least, most = min(least, of(o)), max(most, of(o))
		}
		return least, most
	}
	total := func(o *Observation) (sum int) {
		for _, n := range o.Requests {
			sum += n
		}
		return sum
	}
	for what, of := range map[string]func(*Observation) int{"requests": total, "queries": func(o *Observation) int { return o.Queries }} {
		if _, most := span(of); most != notCounted && of(s.after) >= max(2*most, most+flood) {
			s.add(Broken, what, what+" of "+routeOf(s.after.URL), fmt.Sprintf("%d %s, where there were %d", of(s.after), what, most))
			return
		}
	}
	all := maps.Clone(s.before[0].Requests)
	if all == nil {
		all = map[string]int{}
	}
	maps.Copy(all, s.after.Requests)
	for _, request := range slices.Sorted(maps.Keys(all)) {
		now := s.after.Requests[request]
		// A count that varies by itself is a poll's.
		if least, most := span(func(o *Observation) int { return o.Requests[request] }); least == most && now != most {
			says := cmp.Or(map[int]string{now: "no longer sends " + request}[0], map[int]string{most: "now sends " + request}[0],
				fmt.Sprintf("sends %s %d times, not %d", request, now, most))
			s.add(Changed, "request", says, says).Element = request
		}
	}
}
