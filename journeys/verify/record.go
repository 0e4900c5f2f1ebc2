package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"porthole/browserpane/inpage"
	"porthole/internal/text"
)

// NewBaseline returns one for Extend to fill. What is broken in earlier, which may be nil, stays so.
func NewBaseline(earlier *Baseline) *Baseline {
	b := &Baseline{Format: baselineFormat, Taken: time.Now(), Partial: true}
	if earlier == nil {
		return b
	}
	if earlier.Broken() {
		b.SignIn, b.Accepted, b.Standing, b.pictures = earlier.SignIn, earlier.Accepted, earlier.Standing, earlier.pictures
	}
	for _, record := range earlier.Records {
		// Only its record knows what a flow's renamed control is now called.
		if record.Draft = record.Draft || !record.Broken; record.Broken || record.renamed() {
			b.Records = append(b.Records, record)
		}
	}
	return b
}

func (r Record) renamed() bool {
	return slices.ContainsFunc(r.Walks[0].Seen, func(seen Observation) bool { return seen.Renamed != nil })
}

// newSignIn returns a way to sign in if the baseline has none, or one that no flow takes any more, such as a failed try.
func (w *walker) newSignIn(flows []Flow) []Step {
	b := w.baseline
	taken := slices.ContainsFunc(flows, func(f Flow) bool { return digest(signInOf(f.Steps)) == digest(b.SignIn) })
	if b.SignIn != nil && (taken || len(b.SignIn) == 1 || b.Broken() || slices.ContainsFunc(b.Records, Record.renamed)) {
		return nil
	}
	return w.chooseSignIn(flows)
}

// LacksPages reports whether the baseline has not reached all the pages, or not those behind a sign-in that is now known.
func (b *Baseline) LacksPages(o Options) bool {
	w := newWalker(o, b)
	return b.Partial || w.newSignIn(w.flows()) != nil
}

// Broken reports whether the baseline waits for something to be fixed or accepted.
func (b *Baseline) Broken() bool {
	return slices.ContainsFunc(b.Records, func(r Record) bool { return r.Broken })
}

// Lacks reports whether there are journeys or flows that the baseline has no record of, or only a draft.
func (b *Baseline) Lacks(o Options) bool {
	return b.Partial || slices.ContainsFunc(b.Records, Record.unfinished) || len(b.unrecorded(newWalker(o, b).flows())) > 0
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
// If it is stopped, what it has walked stays as drafts.
func (b *Baseline) Extend(ctx context.Context, o Options) error {
	w := newWalker(o, b)
	records, err := w.addDrafts(ctx, Record.unfinished)
	if err != nil {
		return err
	}
	records, w.withPictures = only(records, Record.unfinished), false
	for range walks - 1 {
		_, walked, err := w.walk(ctx, records, nil)
		if err != nil {
			return err
		}
		for i := range records {
			records[i].add(walked[records[i].Flow.ID])
		}
	}
	for _, record := range records {
		record.Draft = false
		b.put(record)
	}
	return nil
}

// FirstLook walks what has no record yet, once, and lists the faults that it shows. Its records are drafts.
func (b *Baseline) FirstLook(ctx context.Context, o Options) (Result, error) {
	records, err := newWalker(o, b).addDrafts(ctx, func(Record) bool { return false })
	return (&Baseline{Records: records, Skipped: b.Skipped}).Summary(Unknown), err
}

// IsDraft reports whether a flow has had too few walks to show its noise.
func (b *Baseline) IsDraft(id string) bool {
	return slices.ContainsFunc(b.Records, func(r Record) bool { return r.Flow.ID == id && r.Draft })
}

func (b *Baseline) put(record Record) {
	if i := slices.IndexFunc(b.Records, func(r Record) bool { return r.Flow.ID == record.Flow.ID }); i >= 0 {
		b.Records[i] = record
	} else {
		b.Records = append(b.Records, record)
	}
}

// addDrafts gives a first walk to what has no record, or is to be recorded again, and returns those records.
func (w *walker) addDrafts(ctx context.Context, again func(Record) bool) (added []Record, _ error) {
	b, flows := w.baseline, w.flows()
	b.Records = slices.DeleteFunc(b.Records, func(r Record) bool {
		return r.Flow.Kind != Page && !r.Broken && !slices.ContainsFunc(flows, func(f Flow) bool { return f.ID == r.Flow.ID })
	})
	if signIn := w.newSignIn(flows); signIn != nil {
		b.SignIn, b.Partial = signIn, true
		b.Records = slices.DeleteFunc(b.Records, func(r Record) bool { return r.Flow.SignedIn })
	}
	links := b.crawl(MaxPages)
	for _, f := range links {
		f.offer(inpage.Link{Path: "/"})
		for _, flow := range w.Flows {
			if flow.Kind == Page {
				f.offer(inpage.Link{Path: flow.Steps[0].Do.URL})
			}
		}
	}
	fresh := append(only(b.Records, again), b.unrecorded(flows)...)
	each(slices.DeleteFunc(slices.Clone(b.Records), again), func(flow Flow, seen *Observation) { links.follow(flow, Walk{Seen: []Observation{*seen}}) })
	// Journeys come first: the pages must be recorded with whatever data they leave behind.
	isJourney := func(r Record) bool { return r.Flow.Kind == Journey }
	for _, some := range [][]Record{only(fresh, isJourney), slices.DeleteFunc(fresh, isJourney)} {
		taken, err := w.firstWalks(ctx, some, links)
		for _, record := range taken {
			b.put(record)
		}
		if added = append(added, taken...); err != nil {
			return added, err
		}
	}
	b.Partial, b.Skipped = false, nil
	if n := links.unreached(); n > 0 {
		b.Skipped = []Skipped{{text.Plural(n, "more linked page"), fmt.Sprintf("a walk stops at %d pages, and as many signed in", MaxPages)}}
	}
	return added, nil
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

// firstWalks have the pictures, and find the pages. With an error, it returns the records that were walked to their end.
func (w *walker) firstWalks(ctx context.Context, records []Record, links crawl) (taken []Record, _ error) {
	onlyJourneys := len(records) > 0 && records[0].Flow.Kind == Journey
	w.withPictures = true
	all, walked, err := w.walk(ctx, records, map[bool]crawl{false: links}[onlyJourneys])
	for _, record := range all {
		walk, done := walked[record.Flow.ID]
		if !done {
			continue
		}
		if onlyJourneys {
			links.follow(record.Flow, walk)
		}
		if err == nil {
			if w.needsSignIn(record.Flow, walk) {
				walk = w.trySignedIn(ctx, &record, walk)
			}
			walk = w.withNewValues(ctx, &record, walk)
			if err = context.Cause(ctx); err != nil {
				continue
			}
		}
		// Each further walk of a journey would leave more behind.
		record.Walks, record.Draft = []Walk{walk}, !onlyJourneys || w.Restores
		taken = append(taken, record)
	}
	return taken, err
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
