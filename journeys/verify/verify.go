package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"porthole/internal/text"
	"porthole/journeys/library"
	"porthole/journeys/replay"
)

// walks is how often a flow is walked on the same code: to learn its noise, and before a change is believed.
const walks = 3

// Options say what to walk, and how.
type Options struct {
	// Replay needs Library, Secrets and Base. Its Login signs the pages in too.
	Replay replay.Options
	Pages  replay.PageSource
	// Flows are the remembered ones.
	Flows []Flow
	// Forgot reports whether the person has taken a remembered flow off the list. It may be nil.
	Forgot func(id string) bool
	// Restores is set if Replay.Wrap puts the data back.
	Restores    bool
	AllowWrites bool
	// JourneysJudged is set if the caller reports failing journeys itself. They are then only compared, and only
	// where the data is put back.
	JourneysJudged bool
	Ignore         []Ignored
	// Queries returns what counts the SQL statements between two moments, once they have been reported. It may be nil.
	Queries func(context.Context) func(from, to time.Time) int
	// NoPictures spares a comparison the pictures of its findings, where nobody will see them.
	NoPictures bool
	// Notes are passed on to the result.
	Notes []string
	// Progress is told of each flow as it begins. It may be nil.
	Progress func(name string)
}

// An Ignored is something that keeps raising false alarms.
type Ignored struct {
	// Element is a finding's, in which * stands for anything.
	Element string `json:"element"`
	// Page limits it to the addresses that fit this pattern.
	Page string `json:"page,omitempty"`
}

func newWalker(o Options, b *Baseline) *walker {
	w := &walker{Options: o, baseline: b, violations: map[string][]string{}, cached: map[string]uint32{}}
	if b.Served == nil {
		b.Served = map[uint32]bool{}
	}
	each(b.Records, func(_ Flow, seen *Observation) {
		if seen.Structure != "" {
			w.violations[seen.Structure] = seen.Violations
		}
	})
	return w
}

// flows lists the journeys and remembered flows that are to be walked.
func (w *walker) flows() []Flow {
	return slices.DeleteFunc(w.allFlows(), w.leavesToCaller)
}

func (w *walker) leavesToCaller(f Flow) bool {
	return f.Kind == Journey && w.JourneysJudged && !w.Restores
}

// allFlows lists those that there are now. A journey that is not walked may still be the way to sign in.
func (w *walker) allFlows() (flows []Flow) {
	flows = slices.DeleteFunc(slices.Clone(w.Flows), func(f Flow) bool { return f.Kind != Remembered })
	for _, entry := range w.Replay.Library.Enabled() {
		flow := Flow{ID: entry.File, Kind: Journey, Name: entry.Name, File: entry.File}
		if entry.Journey != nil {
			// What an edited journey sees says nothing about the app.
			flow.ID, flow.Steps = entry.File+" "+digest(entry.Journey), stepsOf(entry)
		}
		flows = append(flows, flow)
	}
	return flows
}

func stepsOf(entry library.Entry) (steps []Step) {
	for _, step := range entry.Journey.Steps {
		if expanded, err := step.Expand(entry.Journey.Params); err == nil {
			if len(step.Credentials()) == 0 {
				step = expanded.Literal()
			}
		}
		steps = append(steps, Step{Do: step})
	}
	return steps
}

// walk is a pass that keeps each flow's walk, by its id. Pages that the crawl adds are appended to the records.
func (w *walker) walk(ctx context.Context, records []Record, links crawl) ([]Record, map[string]Walk, error) {
	all, walked := slices.Clone(records), map[string]Walk{}
	var more func(bool) []Record
	if links != nil {
		more = func(signedIn bool) []Record {
			next := links.next(signedIn)
			all = append(all, next...)
			return next
		}
	}
	err := w.pass(ctx, records, more, func(record Record, walk Walk) {
		if ctx.Err() != nil {
			return // it may have been cut short
		}
		if walked[record.Flow.ID] = walk; links != nil {
			links.follow(record.Flow, walk)
		}
	})
	if err = cmp.Or(err, context.Cause(ctx)); w.Queries != nil {
		count := func(time.Time, time.Time) int { return notCounted }
		if err == nil {
			count = w.Queries(ctx)
		}
		for _, walk := range walked {
			for i, seen := range walk.Seen {
				walk.Seen[i].Queries = count(seen.began, seen.At)
			}
		}
	}
	return all, walked, err
}

// RememberedLater is why a flow without a record is left out.
const RememberedLater = "it was remembered after the baseline was taken"

// NotReached is what a comparison with a partial baseline leaves out.
var NotReached = Skipped{"The rest of the app", "the baseline had not got that far"}

// Compare walks the app, and says how it differs from the baseline. next is the baseline moved on to the app as it is
// now, except for what is broken. The baseline itself stays as it is.
func (b *Baseline) Compare(ctx context.Context, o Options) (result Result, next *Baseline, err error) {
	next = &Baseline{Format: baselineFormat, Taken: time.Now(), SignIn: b.SignIn, SignIns: b.SignIns, Skipped: b.Skipped, Partial: b.Partial, pictures: b.pictures}
	next.pictures.fresh = maps.Clone(b.pictures.fresh)
	w, c := newWalker(o, b), newComparer(b.Records)
	c.signsInByLogin = isLogin(b.SignIn)
	w.baseline, w.servedBefore, next.Served = next, b.Served, map[uint32]bool{}

	flows := w.flows()
	var others, journeys []Record
	for _, record := range slices.Concat(b.Records, b.unrecorded(flows)) {
		switch flow := record.Flow; {
		case b.Partial && len(record.Walks) == 0:
		case flow.Kind == Journey && slices.ContainsFunc(flows, func(f Flow) bool { return f.ID == flow.ID }):
			journeys = append(journeys, record)
		case flow.Kind == Journey || o.Forgot != nil && o.Forgot(flow.ID):
		case len(record.Walks) == 0:
			result.Skipped = append(result.Skipped, Skipped{flow.Name, RememberedLater})
		default:
			others = append(others, record)
		}
	}
	links := b.crawl(0)
	for _, f := range links {
		f.room = maxNewPages
	}
	each(b.Records, func(flow Flow, seen *Observation) {
		for _, link := range seen.Links {
			links[false].seen[link.Path], links[true].seen[link.Path] = true, true
		}
		links[false].seen[seen.URL], links[true].seen[seen.URL] = true, true
	})
	if b.Partial {
		links = nil // a page without a record need not be new, and nor need its faults
		result.Skipped = append(result.Skipped, NotReached)
	}
	// Journeys come last: what they leave behind would change the pages.
	if err = w.judge(ctx, c, others, links, b.Accepted, &result); err == nil {
		err = w.judge(ctx, c, journeys, nil, b.Accepted, &result)
	}
	if err != nil {
		return Result{}, nil, err
	}
	if n := links.unreached(); n > 0 {
		result.Skipped = append(result.Skipped, Skipped{text.Plural(n, "newly linked page"), fmt.Sprintf("a comparison adds %d at most", maxNewPages)})
	}
	result.Skipped, result.Notes = append(result.Skipped, b.Skipped...), slices.Clone(o.Notes)
	if b.mayHaveUsedUpData(result.Findings) {
		result.Notes = append(result.Notes, usedUpData)
	}
	if next.Broken() {
		next.Accepted, next.Standing = b.Accepted, map[string]string{}
		for _, f := range slices.Backward(result.Findings) {
			if f.Verdict == Broken {
				next.Standing[f.Key] = f.Message
			}
		}
	}
	result.finish(b, next)
	return result, next, nil
}

const usedUpData = `A journey also fails if it needs data that an earlier run changed or removed. Verify runs journeys too, ` +
	`for its baseline as well. To have the data put back, set "data" in the project's settings.`

// mayHaveUsedUpData reports whether only journeys are broken, after writes that were not put back.
func (b *Baseline) mayHaveUsedUpData(findings []Finding) bool {
	broken := brokenOnes(findings)
	return len(broken) > 0 && !slices.ContainsFunc(broken, func(f Finding) bool { return f.Kind != journeyFault }) &&
		slices.ContainsFunc(b.Records, func(r Record) bool { return r.Walks[0].Wrote })
}
