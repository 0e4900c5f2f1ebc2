package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"porthole/browserpane/inpage"
	"porthole/internal/text"
	"porthole/journeys"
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

// flows lists the journeys and remembered flows that there are now.
func (w *walker) flows() (flows []Flow) {
	flows = slices.DeleteFunc(slices.Clone(w.Flows), func(f Flow) bool { return f.Kind != Remembered })
	if w.JourneysJudged && !w.Restores {
		return flows
	}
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

// chooseSignIn takes the login that was asked for, else the way that a flow or a journey signs in, else a saved login.
func (w *walker) chooseSignIn(flows []Flow) []Step {
	login := func(name string) []Step {
		return []Step{{Do: journeys.Step{Action: journeys.Login, Value: &name}.Literal()}}
	}
	if w.Replay.Login != "" {
		return login(w.Replay.Login)
	}
	for _, flow := range flows {
		if steps := signInOf(flow.Steps); steps != nil && (w.mayWrite() || flow.Kind == Journey || len(steps) == 1 || !steps[len(steps)-1].Writes) {
			return steps
		}
	}
	if logins := w.Replay.Library.Logins(); len(logins) > 0 {
		return login(logins[0].Name)
	}
	return nil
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
		if walked[record.Flow.ID] = walk; links != nil {
			links.follow(record.Flow, walk)
		}
	})
	if w.Queries != nil && err == nil {
		count := w.Queries(ctx)
		for _, walk := range walked {
			for i, seen := range walk.Seen {
				walk.Seen[i].Queries = count(seen.began, seen.At)
			}
		}
	}
	return all, walked, err
}

// NewBaseline returns one for Extend to fill. What is broken in earlier, which may be nil, stays so.
func NewBaseline(earlier *Baseline) *Baseline {
	b := &Baseline{Format: baselineFormat, Taken: time.Now()}
	if earlier == nil {
		return b
	}
	if earlier.Broken() {
		b.SignIn, b.Accepted, b.Standing, b.pictures = earlier.SignIn, earlier.Accepted, earlier.Standing, earlier.pictures
	}
	for _, record := range earlier.Records {
		// Only its record knows what a flow's renamed control is now called.
		renamed := slices.ContainsFunc(record.Walks[0].Seen, func(seen Observation) bool { return seen.Renamed != nil })
		if record.Draft = record.Draft || !record.Broken; record.Broken || renamed {
			b.Records = append(b.Records, record)
		}
	}
	return b
}

// Broken reports whether the baseline waits for something to be fixed or accepted.
func (b *Baseline) Broken() bool {
	return slices.ContainsFunc(b.Records, func(r Record) bool { return r.Broken })
}

// Lacks reports whether there are journeys or flows that the baseline has no record of, or only a draft.
func (b *Baseline) Lacks(o Options) bool {
	return slices.ContainsFunc(b.Records, Record.unfinished) || len(b.unrecorded(newWalker(o, b).flows())) > 0
}

func (b *Baseline) unrecorded(flows []Flow) (records []Record) {
	for _, flow := range flows {
		if !slices.ContainsFunc(b.Records, func(r Record) bool { return r.Flow.ID == flow.ID }) {
			records = append(records, Record{Flow: flow})
		}
	}
	return records
}

// Extend records the flows that are new or drafts, and the pages that they lead to. The app must be as the baseline has it.
func (b *Baseline) Extend(ctx context.Context, o Options) error {
	w := newWalker(o, b)
	flows := w.flows()
	b.Records = slices.DeleteFunc(b.Records, func(r Record) bool {
		return r.Flow.Kind != Page && !r.Broken && !slices.ContainsFunc(flows, func(f Flow) bool { return f.ID == r.Flow.ID })
	})
	if b.SignIn == nil {
		b.SignIn = w.chooseSignIn(flows)
	}
	links := b.crawl(MaxPages)
	for _, f := range links {
		f.offer(inpage.Link{Path: "/"})
		for _, flow := range o.Flows {
			if flow.Kind == Page {
				f.offer(inpage.Link{Path: flow.Steps[0].Do.URL})
			}
		}
	}
	fresh := append(only(b.Records, Record.unfinished), b.unrecorded(flows)...)
	b.Records = slices.DeleteFunc(b.Records, Record.unfinished)
	each(b.Records, func(flow Flow, seen *Observation) { links.follow(flow, Walk{Seen: []Observation{*seen}}) })
	// Journeys come first: the pages must be recorded with whatever data they leave behind.
	isJourney := func(r Record) bool { return r.Flow.Kind == Journey }
	var records []Record
	for _, some := range [][]Record{only(fresh, isJourney), slices.DeleteFunc(fresh, isJourney)} {
		taken, err := w.record(ctx, some, links)
		if err != nil {
			return err
		}
		records = append(records, taken...)
	}
	b.Records, b.Skipped = append(b.Records, records...), nil
	if n := links.unreached(); n > 0 {
		b.Skipped = []Skipped{{text.Plural(n, "more linked page"), fmt.Sprintf("a walk stops at %d pages, and as many signed in", MaxPages)}}
	}
	return nil
}

// crawl returns one that knows the baseline's pages, with room for as many more as bring them to most.
func (b *Baseline) crawl(most int) crawl {
	links := newCrawl(most)
	for _, record := range b.Records {
		if f := links[record.Flow.SignedIn]; record.Flow.Kind == Page {
			f.count(record.Flow.Steps[0].Do.URL)
			f.room = max(0, f.room-1)
		}
	}
	return links
}

// record walks flows until their noise is known. The first walk has the pictures, and finds the pages.
func (w *walker) record(ctx context.Context, records []Record, links crawl) ([]Record, error) {
	onlyJourneys := len(records) > 0 && records[0].Flow.Kind == Journey
	for n := range walks {
		w.withPictures = n == 0
		all, walked, err := w.walk(ctx, records, map[bool]crawl{true: links}[n == 0 && !onlyJourneys])
		if err != nil {
			return nil, err
		}
		records = all
		for i := range records {
			record, walk := &records[i], walked[records[i].Flow.ID]
			if n == 0 && onlyJourneys {
				links.follow(record.Flow, walk)
			}
			if n == 0 && w.needsSignIn(record.Flow, walk) {
				walk = w.trySignedIn(ctx, record, walk)
			}
			if n == 0 {
				walk = w.withNewValues(ctx, record, walk)
				record.Walks, record.Draft = nil, false
			}
			record.add(walk)
		}
		// Each further walk would leave more behind.
		if onlyJourneys && !w.Restores {
			break
		}
	}
	return records, nil
}

// needsSignIn reports whether a flow may have stopped because the browser that it was remembered in was signed in.
func (w *walker) needsSignIn(flow Flow, walk Walk) bool {
	return flow.Kind == Remembered && !flow.SignedIn && w.baseline.SignIn != nil && signInOf(flow.Steps) == nil && stops(walk) > 0
}

func stops(walk Walk) (n int) {
	for _, seen := range walk.Seen {
		if seen.Stopped != "" {
			n++
		}
	}
	return n
}

func (w *walker) trySignedIn(ctx context.Context, record *Record, signedOut Walk) Walk {
	record.Flow.SignedIn = true
	_, walked, err := w.walk(ctx, []Record{*record}, nil)
	if walk := walked[record.Flow.ID]; err == nil && len(walk.Seen) > 0 && (stops(walk) < stops(signedOut) || len(walk.Seen) > len(signedOut.Seen)) {
		return walk
	}
	record.Flow.SignedIn = false
	return signedOut
}

// Compare walks the app, and says how it differs from the baseline. next is the baseline moved on to the app as it is
// now, except for what is broken. The baseline itself stays as it is.
func (b *Baseline) Compare(ctx context.Context, o Options) (result Result, next *Baseline, err error) {
	next = &Baseline{Format: baselineFormat, Taken: time.Now(), SignIn: b.SignIn, Skipped: b.Skipped, pictures: b.pictures}
	next.pictures.fresh = maps.Clone(b.pictures.fresh)
	w, c := newWalker(o, b), newComparer(b.Records)
	c.signsInByLogin = len(b.SignIn) == 1 && b.SignIn[0].Do.Action == journeys.Login
	w.baseline, w.servedBefore, next.Served = next, b.Served, map[uint32]bool{}

	flows := w.flows()
	var others, journeys []Record
	for _, record := range slices.Concat(b.Records, b.unrecorded(flows)) {
		switch flow := record.Flow; {
		case flow.Kind == Journey && slices.ContainsFunc(flows, func(f Flow) bool { return f.ID == flow.ID }):
			journeys = append(journeys, record)
		case flow.Kind == Journey || o.Forgot != nil && o.Forgot(flow.ID):
		case len(record.Walks) == 0:
			result.Skipped = append(result.Skipped, Skipped{flow.Name, "it was remembered after the baseline was taken"})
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
