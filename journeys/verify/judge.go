package verify

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"porthole/browserpane/redact"
	"porthole/journeys"
)

// judge walks flows, walks again those that differ, and keeps what differs each time.
func (w *walker) judge(ctx context.Context, c *comparer, records []Record, links crawl, accepted []string, result *Result) error {
	w.withPictures = false
	records, walked, err := w.walk(ctx, records, links)
	if err != nil {
		return err
	}
	// A write that is not put back may have removed a link that a flow had seen. The pages come after all writes.
	wrote := slices.ContainsFunc(records, func(r Record) bool { return walked[r.Flow.ID].Wrote })
	for _, record := range only(records, func(r Record) bool { return !wrote || r.Flow.Kind == Page }) {
		for _, seen := range walked[record.Flow.ID].Seen {
			for _, link := range seen.Links {
				c.linked[link.Path] = true
			}
		}
	}
	wrote = wrote || slices.ContainsFunc(records, func(r Record) bool { return len(r.Walks) > 0 && r.Walks[0].Wrote })
	var trials []*trial
	for _, record := range records {
		walk := walked[record.Flow.ID]
		walk.amidWrites = wrote && (record.Flow.Kind == Journey || record.Flow.Kind == Remembered && w.AllowWrites)
		trials = append(trials, &trial{old: record, now: Record{Flow: record.Flow}, walks: 1, found: slices.DeleteFunc(c.compare(record, walk), w.ignores)})
		result.count(record, walk)
	}
	for round := 1; ; round++ {
		doubtful := toWalkAgain(trials, round < walks)
		if len(doubtful) == 0 {
			break
		}
		w.withPictures = !w.NoPictures && slices.ContainsFunc(doubtful, func(t *trial) bool { return t.walks == 1 })
		records = nil
		for _, t := range doubtful {
			records = append(records, t.old)
		}
		_, again, err := w.walk(ctx, records, nil)
		if err != nil {
			return err
		}
		for _, t := range doubtful {
			walk := again[t.old.Flow.ID]
			t.now.add(walk)
			t.walks, t.found = t.walks+1, confirmed(t.found, c.compare(t.old, walk))
		}
	}
	for _, t := range trials {
		differs := len(t.found) > 0 || mended(t.old, walked[t.old.Flow.ID])
		t.now.add(walked[t.old.Flow.ID])
		t.now.Draft = t.walks < walks
		findings := slices.DeleteFunc(t.found, func(f Finding) bool { return slices.Contains(accepted, f.Key) })
		for _, finding := range findings {
			finding.Steps = w.stepsTo(t.old.Flow, finding.Step)
			result.Findings = append(result.Findings, finding)
		}
		w.baseline.moveOn(t.old, t.now, findings, differs)
	}
	return nil
}

// A trial is one flow in a comparison, with what each of its walks so far has found.
type trial struct {
	old, now Record
	walks    int
	found    []Finding
}

// toWalkAgain returns the flows with findings that are in doubt. A fault must be seen twice in one flow. A change must
// also be told from something that is random, which takes a third walk. With few, one flow stands for all that have it.
func toWalkAgain(trials []*trial, few bool) (doubtful []*trial) {
	settled := map[string]bool{}
	for _, t := range trials {
		for _, f := range t.found {
			settled[f.Key] = settled[f.Key] || t.walks >= walks || f.Verdict == Broken && t.walks > 1
		}
	}
	cheapestFirst := slices.SortedStableFunc(slices.Values(trials), func(a, b *trial) int {
		return cmp.Or(b.walks-a.walks, len(a.old.Flow.Steps)-len(b.old.Flow.Steps))
	})
	for _, t := range cheapestFirst {
		if slices.ContainsFunc(t.found, func(f Finding) bool { return !settled[f.Key] }) {
			doubtful = append(doubtful, t)
			for _, f := range t.found {
				settled[f.Key] = settled[f.Key] || few
			}
		}
	}
	return doubtful
}

func (w *walker) ignores(f Finding) bool {
	return f.Kind != journeyFault && slices.ContainsFunc(w.Ignore, func(i Ignored) bool {
		// To ignore that a text varies is not to ignore that it reads "undefined".
		meant := f.Kind != "nonsense" || nonsense.MatchString(i.Element)
		return meant && matches(i.Element, f.Element) && matches(cmp.Or(i.Page, "*"), f.URL)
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
	case len(old.Walks) == 0 || differs && !old.Broken || len(old.Walks[0].Seen) == 0 && !old.Broken:
		old = now
	}
	b.Records = append(b.Records, old)
}

// mended reports whether a walk lacks a fault that the baseline always had. The baseline must then forget it, or its
// return would go unreported.
func mended(old Record, walk Walk) bool {
	for _, now := range walk.Seen {
		before := old.at(now.Step)
		for i := 0; len(before) > 0 && i < len(before[0].Faults); i++ {
			lacks := func(o *Observation) bool {
				return !slices.ContainsFunc(o.Faults, func(f Fault) bool { return f.key() == before[0].Faults[i].key() })
			}
			if lacks(&now) && !slices.ContainsFunc(before, lacks) {
				return true
			}
		}
	}
	return false
}
