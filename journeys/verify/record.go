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

// LacksPages reports whether the baseline has not reached all the pages, or not those behind a sign-in that is now known.
func (b *Baseline) LacksPages(o Options) bool {
	w := newWalker(o, b)
	return b.Partial || b.mustChooseSignIn(w.waysIn(w.allFlows()))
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
func (w *walker) addDrafts(ctx context.Context, again func(Record) bool) (added []Record, err error) {
	b, all := w.baseline, w.allFlows()
	flows := slices.DeleteFunc(slices.Clone(all), w.leavesToCaller)
	outdated := func(r Record) bool {
		return r.Flow.Kind != Page && !r.Broken && !slices.ContainsFunc(flows, func(f Flow) bool { return f.ID == r.Flow.ID })
	}
	if err := w.chooseSignIn(ctx, w.waysIn(all)); err != nil {
		return nil, err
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
	for _, flow := range all {
		if w.leavesToCaller(flow) {
			links.followOpened(flow)
		}
	}
	fresh := append(slices.DeleteFunc(only(b.Records, again), outdated), b.unrecorded(flows)...)
	kept := only(b.Records, func(r Record) bool { return !again(r) && !outdated(r) })
	each(kept, func(flow Flow, seen *Observation) { links.follow(flow, Walk{Seen: []Observation{*seen}}) })
	add := func(kind Kind, links crawl) (taken []Record) {
		if err == nil {
			taken, err = w.firstWalks(ctx, only(fresh, func(r Record) bool { return r.Flow.Kind == kind }), links)
		}
		for _, record := range taken {
			b.put(record)
		}
		added, fresh = append(added, taken...), slices.DeleteFunc(fresh, func(r Record) bool { return r.Flow.Kind == kind })
		return taken
	}
	// The pages must be recorded with whatever data the journeys leave behind. Flows come before them too, since they
	// are what matters most in a baseline that is stopped.
	for _, ways := range [][]Record{add(Journey, nil), add(Remembered, nil)} {
		for _, record := range ways {
			links.follow(record.Flow, record.Walks[0])
		}
		add(Page, links)
	}
	if err != nil {
		return added, err
	}
	// Until now, a flow that has grown had only its shorter record.
	b.Records, b.Partial, b.Skipped = slices.DeleteFunc(b.Records, outdated), false, nil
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

// firstWalks have the pictures, and add the pages that links, which may be nil, lead to.
// With an error, it returns the records that were walked to their end.
func (w *walker) firstWalks(ctx context.Context, records []Record, links crawl) (taken []Record, _ error) {
	if len(records) == 0 && links == nil {
		return nil, nil
	}
	w.withPictures = true
	all, walked, err := w.walk(ctx, records, links)
	for _, record := range all {
		walk, done := walked[record.Flow.ID]
		if !done {
			continue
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
		record.Walks, record.Draft = []Walk{walk}, record.Flow.Kind != Journey || w.Restores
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
