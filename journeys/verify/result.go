package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/text"
	"porthole/journeys/replay"
)

// A Verdict is what a comparison comes to.
type Verdict string

// The verdicts.
const (
	Broken  Verdict = "broken"
	Changed Verdict = "changed"
	Same    Verdict = "same"
	Unknown Verdict = "unknown"
)

// maxFindings bounds a result. The rest are counted.
const maxFindings = 30

// A Cause is one of a page's errors, with its details.
type Cause = replay.Cause

// A Result is what `porthole verify --json` prints.
type Result struct {
	Verdict  Verdict   `json:"verdict"`
	Findings []Finding `json:"findings"`
	Walked   Walked    `json:"walked"`
	Skipped  []Skipped `json:"skipped"`
	// More counts the findings that did not fit.
	More int `json:"more,omitempty"`
	// Existing are the faults that the baseline has too.
	Existing []string `json:"existing,omitempty"`
	// Notes say what may make the result mean less than it seems, or why it is Unknown.
	Notes []string `json:"notes,omitempty"`
	// LockedOut is set if pages lead to a sign-in form, and no page behind it was walked.
	LockedOut bool `json:"lockedOut,omitempty"`
	// Coverage is set by a walk in Chromium, if code has changed. Engines names those that compared, if several were to.
	Coverage *Coverage `json:"coverage,omitempty"`
	Engines  []string  `json:"engines,omitempty"`
	// Files and BaselineFiles are the fingerprints of the project now and then.
	Files         string `json:"files,omitempty"`
	BaselineFiles string `json:"baselineFiles,omitempty"`
	// Commit stands in for BaselineFiles if the baseline was of one.
	Commit string `json:"commit,omitempty"`
	// Rest is a first look at what a partial baseline had not reached. Causes are the errors among Existing.
	Rest   *Result `json:"-"`
	Causes []Cause `json:"-"`

	addresses map[string]bool
	// locked counts the pages and flows that ended at a sign-in form. askedAgain is set if one did so after signing in.
	locked     int
	askedAgain bool
	// public and inside hold the other addresses, as they were walked signed out and signed in.
	public, inside map[string]bool
	// onlyFaults names the flows with steps that were not compared, for the data that they leave behind.
	onlyFaults []string
	// existingRanks keeps Existing in order, the worst first.
	existingRanks []int
}

// Walked counts what was looked at.
type Walked struct {
	Journeys int `json:"journeys"`
	Flows    int `json:"flows"`
	Pages    int `json:"pages"`
}

// Skipped is something that was not.
type Skipped struct {
	Flow string `json:"flow"`
	Why  string `json:"why"`
}

// A Finding is one difference, wherever it shows.
type Finding struct {
	Verdict Verdict `json:"verdict"`
	Kind    string  `json:"kind"`
	Flow    string  `json:"flow"`
	Step    int     `json:"step"`
	URL     string  `json:"url"`
	Message string  `json:"message"`
	// Also lists the other addresses that have it.
	Also []string `json:"also,omitempty"`
	// Steps lead to it.
	Steps []string `json:"steps,omitempty"`
	// Element is what [Ignored] matches.
	Element string `json:"element,omitempty"`
	// Box is where it is in the picture after: x, y, width and height.
	Box    []int  `json:"box,omitempty"`
	Key    string `json:"key"`
	FlowID string `json:"flowId"`

	// Before and After are PNGs of the whole page. Either may be nil.
	Before []byte `json:"-"`
	After  []byte `json:"-"`
	Cause  *Cause `json:"-"`

	beforePicture, afterPicture string
}

// Undecided is the result when nothing could be compared.
func Undecided(why string) Result {
	return Result{Verdict: Unknown, Findings: []Finding{}, Skipped: []Skipped{}, Notes: []string{why}}
}

// Summary describes a baseline that has just been taken. There is nothing to compare it with, but its faults are listed.
func (b *Baseline) Summary(verdict Verdict) Result {
	result := Result{Verdict: verdict, Findings: []Finding{}, Skipped: []Skipped{}, Files: b.Files}
	for _, record := range b.Records {
		result.count(record, record.Walks[0])
	}
	result.Skipped = append(result.Skipped, b.Skipped...)
	result.noteLockOut()
	return result
}

const behindSignIn = "The pages behind the sign-in"

// gotIn reports whether a page was walked signed in. If the app asks again, one that anybody can see does not show that.
func (r Result) gotIn() bool {
	for address := range r.inside {
		if !r.askedAgain || !r.public[address] {
			return true
		}
	}
	return false
}

func (r *Result) noteLockOut() {
	r.LockedOut = r.locked > 0 && !r.gotIn()
	if r.LockedOut && !slices.ContainsFunc(r.Skipped, func(s Skipped) bool { return s.Flow == behindSignIn }) {
		r.Skipped = slices.Insert(r.Skipped, 0, Skipped{behindSignIn, `verify has no way in; save a login, or set "data" and sign in once in Porthole's browser`})
	}
}

// SawLittleButSignIn reports whether half of the pages or more were only a sign-in form.
func (r Result) SawLittleButSignIn() bool { return r.LockedOut && 2*r.locked >= r.Walked.Pages }

// Caveat is what a headline must add, lest it seem to speak for the whole app.
func (r Result) Caveat() string {
	return map[bool]string{true: ", but nothing behind the sign-in was reached"}[r.LockedOut]
}

func (r *Result) count(record Record, walk Walk) {
	// A journey that cannot be read has its fault at step 0.
	if len(walk.Seen) > 0 && walk.Seen[0].Step == 0 {
		r.Skipped = append(r.Skipped, Skipped{record.Flow.Name, walk.Seen[0].Faults[0].Message})
		return
	}
	if len(walk.Seen) > 0 {
		*map[Kind]*int{Journey: &r.Walked.Journeys, Remembered: &r.Walked.Flows, Page: &r.Walked.Pages}[record.Flow.Kind]++
	}
	for _, why := range walk.Skipped {
		skipped := Skipped{record.Flow.Name, why}
		if record.Flow.Kind == Page && record.Flow.SignedIn && (strings.HasPrefix(why, signInFailed) || strings.HasPrefix(why, signInWithheld)) {
			skipped.Flow = behindSignIn
		}
		if !slices.Contains(r.Skipped, skipped) {
			r.Skipped = append(r.Skipped, skipped)
		}
	}
	if slices.ContainsFunc(walk.Seen, func(seen Observation) bool { return record.mayShowLeftovers(walk, seen.Step) }) {
		r.onlyFaults = append(r.onlyFaults, record.Flow.Name)
	}
	if _, n := findSignIn(record.Flow.Steps); n > 0 && record.Flow.Kind == Remembered && (walk.at(n) == nil || walk.at(n).Stopped != "") {
		r.locked++
	}
	if r.addresses == nil {
		r.addresses, r.public, r.inside = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	for _, seen := range walk.Seen {
		r.addresses[seen.URL] = true
		switch {
		case seen.AsksToSignIn:
			r.locked, r.askedAgain = r.locked+1, r.askedAgain || record.Flow.SignedIn
		case record.Flow.SignedIn:
			r.inside[seen.URL] = true
		case record.Flow.Kind == Page:
			r.public[seen.URL] = true
		}
		for _, fault := range seen.Faults {
			old := slices.ContainsFunc(record.at(seen.Step), func(o *Observation) bool {
				return slices.ContainsFunc(o.Faults, func(f Fault) bool { return f.key() == fault.key() })
			})
			// What only looks like a fault in layout is common on healthy pages, and counts only when it is new.
			said := slices.ContainsFunc(r.Existing, func(line string) bool { return strings.HasSuffix(line, fault.Message) })
			if old && !said && !seen.isErrorPagesOwn(fault) && len(r.Existing) < maxFindings && (fault.Kind == "overflow" || !slices.Contains(layoutFaults, fault.Kind)) {
				at, _ := slices.BinarySearch(r.existingRanks, rankOf(fault.Kind)+1)
				r.Existing = slices.Insert(r.Existing, at, seen.URL+": "+fault.Message)
				r.existingRanks = slices.Insert(r.existingRanks, at, rankOf(fault.Kind))
				if fault.cause != nil {
					r.Causes = append(r.Causes, *fault.cause)
				}
			}
		}
	}
}

// Compared reports whether the page at a path was among those that were compared.
func (r Result) Compared(path string) bool { return r.Verdict != Unknown && r.addresses[path] }

// StoppedAtAWrite reports whether something was left out only because writes were not allowed.
func (r Result) StoppedAtAWrite() bool {
	return slices.ContainsFunc(r.Skipped, func(s Skipped) bool { return strings.HasSuffix(s.Why, writesForbidden) })
}

// worstFirst orders the kinds of finding. A cause comes before what follows from it.
var worstFirst = []string{"compile-error", "server-error", "crash", "missing-file", "exception", "blank", journeyFault, "dead-link", "dead-request", "dead-control", "nonsense", "address", "content"}

func rankOf(kind string) int { return cmp.Or(slices.Index(worstFirst, kind)+1, len(worstFirst)+1) }

// finish merges the findings that are the same, and gives the verdict.
func (r *Result) finish(baseline, next *Baseline) {
	merged := []Finding{}
	// The shortest way to a finding that has its picture is the one to show.
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(len(b.afterPicture)-len(a.afterPicture), len(a.Steps)-len(b.Steps))
	})
	for _, f := range r.Findings {
		i := slices.IndexFunc(merged, func(other Finding) bool { return other.Key == f.Key })
		if i < 0 {
			merged = append(merged, f)
		} else if first := &merged[i]; f.URL != first.URL && !slices.Contains(first.Also, f.URL) {
			first.Also = append(first.Also, f.URL)
		}
	}
	rank := func(f Finding) int {
		return rankOf(f.Kind) + map[Verdict]int{Changed: 100}[f.Verdict]
	}
	slices.SortStableFunc(merged, func(a, b Finding) int { return rank(a) - rank(b) })
	r.Findings, r.More = merged[:min(len(merged), maxFindings)], max(0, len(merged)-maxFindings)
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Before, f.After = next.pictures.get(f.beforePicture), next.pictures.get(f.afterPicture)
	}
	r.Skipped, r.BaselineFiles = append([]Skipped{}, r.Skipped...), baseline.Files
	r.noteLockOut()
	if len(r.onlyFaults) > 0 {
		names := fmt.Sprintf("%q", r.onlyFaults[0])
		if more := len(r.onlyFaults) - 1; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		r.Notes = append(r.Notes, "Steps of "+names+` were checked for faults but not for changes, since they may show data that earlier walks wrote. `+
			`To compare them, set "data" in the project's settings.`)
	}
	switch {
	case len(merged) > 0:
		r.Verdict = merged[0].Verdict
	case r.Walked == Walked{}:
		r.Verdict, r.Notes = Unknown, append(r.Notes, "Nothing could be walked.")
	default:
		r.Verdict = Same
	}
}

// String reads "14 pages, 3 flows and 2 journeys".
func (w Walked) String() string {
	var parts []string
	if w.Pages > 0 || w == (Walked{}) {
		parts = append(parts, text.Plural(w.Pages, "page"))
	}
	if w.Flows > 0 {
		parts = append(parts, text.Plural(w.Flows, "flow"))
	}
	if w.Journeys > 0 {
		parts = append(parts, text.Plural(w.Journeys, "journey"))
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return parts[0]
}

// Headline is the result in one line.
func (r Result) Headline() string {
	broken := len(brokenOnes(r.Findings))
	changed := len(r.Findings) - broken + r.More
	switch {
	case r.Verdict == Unknown:
		return "Nothing could be compared"
	case r.Verdict == Same:
		return "Nothing changed on " + r.Walked.String() + r.Caveat()
	case broken == 0:
		return fmt.Sprintf("%s on %s%s", text.Plural(changed, "change"), r.Walked, r.Caveat())
	case changed == 0:
		return fmt.Sprintf("%d broken on %s", broken, r.Walked)
	}
	return fmt.Sprintf("%d broken and %d changed on %s", broken, changed, r.Walked)
}

func brokenOnes(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Verdict != Broken })
}

// Line is the finding's message, with how many other pages have it.
func (f Finding) Line() string {
	if len(f.Also) > 0 {
		return fmt.Sprintf("%s (also on %s)", f.Message, text.Plural(len(f.Also), "other page"))
	}
	return f.Message
}

// Lines give the result below its headline, with up to most of each list. They quote the pages.
func (r Result) Lines(most int) (lines []string) {
	list := func(prefix string, items []string, more int) {
		for _, item := range items[:min(most, len(items))] {
			lines = append(lines, prefix+item)
		}
		if more += max(0, len(items)-most); more > 0 {
			lines = append(lines, fmt.Sprintf("%sand %d more", prefix, more))
		}
	}
	var findings, skipped []string
	for _, f := range r.Findings {
		line := string(f.Verdict) + ": " + f.Line()
		if f.Verdict == Broken && len(f.Steps) > 1 {
			line += "\n  to see it: " + strings.Join(f.Steps, "; ")
		}
		findings = append(findings, line)
	}
	for _, s := range r.Skipped {
		skipped = append(skipped, s.Flow+": "+s.Why)
	}
	list("", findings, r.More)
	list(map[bool]string{true: "fault: ", false: "already there: "}[r.Verdict == Unknown], r.Existing, 0)
	list("not walked: ", skipped, 0)
	list("note: ", r.Notes, 0)
	return lines
}
