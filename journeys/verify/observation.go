package verify

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/inpage"
	"porthole/browserpane/outline"
)

// An Observation is what was seen after one step. It holds no secret, and its addresses are paths.
type Observation struct {
	// Step counts from 1.
	Step int       `json:"step"`
	At   time.Time `json:"at"`
	// After names the step, unless it opened a page.
	After string `json:"after,omitempty"`
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Status is that of the document, if the step loaded one.
	Status int `json:"status,omitempty"`
	// Renamed is the control that stood in for the step's own.
	Renamed *browserpane.Target `json:"renamed,omitempty"`
	// Stopped says why the step could not be done, which ended the flow.
	Stopped string `json:"stopped,omitempty"`

	Lines []outline.Line `json:"lines,omitempty"`
	// Requests counts each "METHOD /path/:id STATUS". Scripts, styles and pictures that loaded are left out.
	Requests map[string]int `json:"requests,omitempty"`
	Queries  int            `json:"queries,omitempty"`
	// Logged are the console's errors.
	Logged []string `json:"logged,omitempty"`
	Faults []Fault  `json:"faults,omitempty"`

	Marks  []inpage.Mark `json:"marks,omitempty"`
	Styles []string      `json:"styles,omitempty"`
	Links  []inpage.Link `json:"links,omitempty"`
	// Structure is set where axe-core's Violations are known.
	Structure  string   `json:"structure,omitempty"`
	Violations []string `json:"violations,omitempty"`
	// Source is set where the Faults include those on a phone. It is a hash of the page's markup and data.
	Source string `json:"source,omitempty"`
	// Picture names one of the whole page.
	Picture string `json:"picture,omitempty"`
	// AsksToSignIn is set if a sign-in form stands in the place of the page that was asked for.
	AsksToSignIn bool `json:"asksToSignIn,omitempty"`

	began time.Time
	// causes has the details of each line of Logged.
	causes map[string]*Cause
}

// notCounted stands for the queries of a walk that was stopped before they were reported.
const notCounted = -1

// A Fault is wrong by any standard.
type Fault struct {
	Kind string `json:"kind"`
	// Subject tells it from others of its kind, and stays the same while the fault does.
	Subject string `json:"subject"`
	Message string `json:"message"`
	Box     []int  `json:"box,omitempty"`

	// cause has the details of an error, for whoever is to fix it.
	cause *Cause
}

func (f Fault) key() string { return f.Kind + " " + withoutNoise(f.Subject) }

// isErrorPagesOwn reports whether a fault is in the looks or words of an error page, which are not the app's.
func (o *Observation) isErrorPagesOwn(fault Fault) bool {
	return o.Status >= http.StatusBadRequest && fault.cause == nil && fault.Kind != "crash"
}

// posted reports whether the step sent anything but a GET.
func (o *Observation) posted() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(o.Requests)), isWrite) ||
		slices.ContainsFunc(o.Faults, func(f Fault) bool { return f.Kind == "server-error" && isWrite(f.Subject) })
}

func isWrite(request string) bool { return !strings.HasPrefix(request, "GET ") }

// A Walk is one pass through a flow.
type Walk struct {
	Seen []Observation `json:"seen,omitempty"`
	// Skipped says what was left out, and why.
	Skipped []string `json:"skipped,omitempty"`
	// Wrote is set if it changed data that was not put back. A sign-in does not count.
	Wrote bool `json:"wrote,omitempty"`

	// failed is set if the app kept it from beginning.
	failed bool
	// amidWrites is set if other flows have left data that it may show.
	amidWrites bool
}

func (w Walk) at(step int) *Observation {
	for i := range w.Seen {
		if w.Seen[i].Step == step {
			return &w.Seen[i]
		}
	}
	return nil
}

// sameAs reports whether two walks saw the very same.
func (w Walk) sameAs(other Walk) bool {
	bare := func(w Walk) string {
		var seen []Observation
		for _, o := range w.Seen {
			o.At, o.Picture, o.Source = time.Time{}, "", ""
			seen = append(seen, o)
		}
		return digest(seen)
	}
	return bare(w) == bare(other)
}

// A Record is a flow and its walks on one version of the app. What differs between them is noise.
type Record struct {
	Flow  Flow   `json:"flow"`
	Walks []Walk `json:"walks"`
	// Broken is set while the app has a fault here that these walks did not have.
	Broken bool `json:"broken,omitempty"`
	// Draft is set if it has had too few walks to show its noise. It is recorded again when there is time.
	Draft bool `json:"draft,omitempty"`
}

func (r Record) unfinished() bool { return r.Draft && !r.Broken }

func only(records []Record, keep func(Record) bool) []Record {
	return slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return !keep(r) })
}

func (r *Record) add(walk Walk) {
	for _, earlier := range r.Walks {
		if earlier.sameAs(walk) {
			return
		}
	}
	r.Walks = append(r.Walks, walk)
}

// at lists what each walk saw at a step.
func (r Record) at(step int) (seen []*Observation) {
	for _, walk := range r.Walks {
		if o := walk.at(step); o != nil {
			seen = append(seen, o)
		}
	}
	return seen
}

// mayShowLeftovers reports whether a step may show what earlier walks wrote, which would be blamed on the code.
// It does not if all the baseline's walks, each after the writes of the last, saw the same there.
func (r Record) mayShowLeftovers(walk Walk, step int) bool {
	before := r.at(step)
	if !walk.Wrote && !walk.amidWrites || len(before) == 0 {
		return false
	}
	return r.Draft || r.Flow.Kind == Journey || len(before) < len(r.Walks) ||
		slices.ContainsFunc(before[1:], func(o *Observation) bool { return len(patterns(nil).edits(before[:1], o)) > 0 })
}

// each visits every observation of some records.
func each(records []Record, visit func(Flow, *Observation)) {
	for _, record := range records {
		for _, walk := range record.Walks {
			for i := range walk.Seen {
				visit(record.Flow, &walk.Seen[i])
			}
		}
	}
}
