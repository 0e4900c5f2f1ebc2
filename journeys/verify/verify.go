package verify

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"porthole/browserpane/inpage"
	"porthole/browserpane/redact"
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
	w := &walker{Options: o, baseline: b, violations: map[string][]string{}}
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
		if steps := signInOf(flow.Steps); steps != nil && (w.mayWrite() || flow.Kind == Journey || len(steps) == 1) {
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
	if earlier != nil && earlier.Broken() {
		b.SignIn, b.Accepted, b.pictures = earlier.SignIn, earlier.Accepted, earlier.pictures
		b.Records = slices.DeleteFunc(slices.Clone(earlier.Records), func(r Record) bool { return !r.Broken })
	}
	return b
}

// Broken reports whether the baseline waits for something to be fixed or accepted.
func (b *Baseline) Broken() bool {
	return slices.ContainsFunc(b.Records, func(r Record) bool { return r.Broken })
}

// Lacks reports whether there are journeys or flows that the baseline has no record of.
func (b *Baseline) Lacks(o Options) bool { return len(b.unrecorded(newWalker(o, b).flows())) > 0 }

func (b *Baseline) unrecorded(flows []Flow) (records []Record) {
	for _, flow := range flows {
		if !slices.ContainsFunc(b.Records, func(r Record) bool { return r.Flow.ID == flow.ID }) {
			records = append(records, Record{Flow: flow})
		}
	}
	return records
}

// Extend records the flows that are new, and the pages that they lead to. The app must be as the baseline has it.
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
	each(b.Records, func(flow Flow, seen *Observation) { links.follow(flow, Walk{Seen: []Observation{*seen}}) })
	// Journeys come first: the pages must be recorded with whatever data they leave behind.
	fresh := b.unrecorded(flows)
	isJourney := func(r Record) bool { return r.Flow.Kind == Journey }
	var records []Record
	for _, some := range [][]Record{slices.DeleteFunc(slices.Clone(fresh), func(r Record) bool { return !isJourney(r) }), slices.DeleteFunc(fresh, isJourney)} {
		taken, err := w.record(ctx, some, links)
		if err != nil {
			return err
		}
		records = append(records, taken...)
	}
	b.Records, b.Skipped = append(b.Records, records...), links.left()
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
	return flow.Kind == Remembered && w.baseline.SignIn != nil && signInOf(flow.Steps) == nil && stops(walk) > 0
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
	w.baseline = next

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
	result.Skipped, result.Notes = append(result.Skipped, b.Skipped...), slices.Clone(o.Notes)
	if next.Broken() {
		next.Accepted = b.Accepted
	}
	result.finish(b, next)
	return result, next, nil
}

// judge walks flows, walks again those that differ, and keeps what differs each time.
func (w *walker) judge(ctx context.Context, c *comparer, records []Record, links crawl, accepted []string, result *Result) error {
	w.withPictures = false
	records, walked, err := w.walk(ctx, records, links)
	if err != nil {
		return err
	}
	for _, walk := range walked {
		for _, seen := range walk.Seen {
			for _, link := range seen.Links {
				c.linked[link.Path] = true
			}
		}
	}
	found, now := map[string][]Finding{}, map[string]*Record{}
	for _, record := range records {
		id := record.Flow.ID
		found[id], now[id] = slices.DeleteFunc(c.compare(record, walked[id]), w.ignores), &Record{Flow: record.Flow}
		result.count(record, walked[id])
	}
	seenAgain := map[string]bool{}
	for n := 1; n < walks; n++ {
		doubtful := toWalkAgain(records, found, seenAgain, n == 1)
		if len(doubtful) == 0 {
			break
		}
		w.withPictures = n == 1
		_, again, err := w.walk(ctx, doubtful, nil)
		if err != nil {
			return err
		}
		for _, record := range doubtful {
			id := record.Flow.ID
			now[id].add(again[id])
			found[id] = confirmed(found[id], c.compare(record, again[id]))
			for _, f := range found[id] {
				seenAgain[f.Key] = true
			}
		}
	}
	for _, record := range records {
		id := record.Flow.ID
		now[id].add(walked[id])
		findings := slices.DeleteFunc(found[id], func(f Finding) bool { return slices.Contains(accepted, f.Key) })
		for _, finding := range findings {
			finding.Steps = w.stepsTo(record.Flow, finding.Step)
			result.Findings = append(result.Findings, finding)
		}
		w.baseline.moveOn(record, *now[id], findings, len(found[id]) > 0)
	}
	return nil
}

// toWalkAgain returns the flows with findings that are in doubt. A fault needs to be seen again, and at first one flow
// stands for all that have it. A change must also be told from something that is random, on each of its pages.
func toWalkAgain(records []Record, found map[string][]Finding, seenAgain map[string]bool, first bool) (doubtful []Record) {
	settled := maps.Clone(seenAgain)
	shortestFirst := slices.SortedStableFunc(slices.Values(records), func(a, b Record) int { return len(a.Flow.Steps) - len(b.Flow.Steps) })
	for _, record := range shortestFirst {
		findings := found[record.Flow.ID]
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Verdict == Changed || !settled[f.Key] }) {
			doubtful = append(doubtful, record)
			for _, f := range findings {
				settled[f.Key] = settled[f.Key] || first
			}
		}
	}
	return doubtful
}

func (w *walker) ignores(f Finding) bool {
	return f.Kind != journeyFault && slices.ContainsFunc(w.Ignore, func(i Ignored) bool {
		return matches(i.Element, f.Element) && matches(cmp.Or(i.Page, "*"), f.URL)
	})
}

// confirmed returns the findings that were made again, with the pictures of either time.
func confirmed(first, again []Finding) (both []Finding) {
	for _, f := range first {
		if i := slices.IndexFunc(again, func(other Finding) bool { return other.Key == f.Key }); i >= 0 {
			f.afterPicture = cmp.Or(f.afterPicture, again[i].afterPicture)
			both = append(both, f)
		}
	}
	return both
}

func (w *walker) stepsTo(flow Flow, step int) (steps []string) {
	all := flow.Steps[:min(step, len(flow.Steps))]
	if flow.SignedIn {
		all = slices.Concat(w.baseline.SignIn, all)
	}
	for _, step := range all {
		said := step.Do.String()
		types := step.Do.Action == journeys.Fill || step.Do.Action == journeys.Type
		if _, named := step.Do.Credential(); types && (named || !redact.LooksLikePassword(step.Do.Target.String(), step.Do.Val())) {
			said += " with " + strconv.Quote(step.Do.Val())
		}
		steps = append(steps, said)
	}
	return steps
}

// moveOn adds a flow's record: the new one if the app has changed there, but the old one while that is broken.
func (b *Baseline) moveOn(old, now Record, findings []Finding, differs bool) {
	old.Broken = slices.ContainsFunc(findings, func(f Finding) bool { return f.Verdict == Broken })
	switch {
	case len(old.Walks) == 0 && old.Broken:
		old.Walks = []Walk{{}} // so that it is walked, and its faults are new, until they are fixed
	case len(old.Walks) == 0 && len(now.Walks) < 2 && !differs:
		return // one walk does not show its noise, so Extend records it
	case len(old.Walks) == 0 || differs && !old.Broken || len(old.Walks[0].Seen) == 0 && !old.Broken:
		old = now
	}
	b.Records = append(b.Records, old)
}
