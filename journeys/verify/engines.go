package verify

import (
	"slices"
)

// Merge makes one result of the same comparison in several engines, which names go with. It says what differs
// between them. The first engine that could compare supplies the counts.
func Merge(names []string, results []Result) Result {
	compared := func(r Result) bool { return r.Verdict != Unknown }
	merged := results[max(0, slices.IndexFunc(results, compared))]
	merged.Findings, merged.Notes, merged.Skipped, merged.Engines = []Finding{}, nil, slices.Clone(merged.Skipped), nil
	for i, r := range results {
		others := slices.Delete(slices.Clone(results), i, i+1)
		inAll := func(has func(Result) bool) bool {
			return !slices.ContainsFunc(others, func(other Result) bool { return !has(other) })
		}
		if compared(r) {
			merged.Engines = append(merged.Engines, names[i])
		}
		for _, f := range r.Findings {
			same := func(other Finding) bool { return other.Key == f.Key }
			// Each engine words an exception in its own way.
			alike := func(other Finding) bool {
				return same(other) || other.Kind == f.Kind && (other.URL == f.URL || slices.Contains(other.Also, f.URL))
			}
			switch {
			case slices.ContainsFunc(merged.Findings, same):
				continue
			case inAll(func(o Result) bool { return slices.ContainsFunc(o.Findings, same) }):
			case inAll(func(o Result) bool { return compared(o) && o.More == 0 && !slices.ContainsFunc(o.Findings, alike) }):
				f.Message += " (only in " + names[i] + ")"
			default:
				f.Message += " (in " + names[i] + ")"
			}
			merged.Findings = append(merged.Findings, f)
		}
		for _, note := range r.Notes {
			if !inAll(func(o Result) bool { return slices.Contains(o.Notes, note) }) {
				note = "In " + names[i] + ": " + note
			}
			if !slices.Contains(merged.Notes, note) {
				merged.Notes = append(merged.Notes, note)
			}
		}
		for _, skipped := range r.Skipped {
			if !slices.Contains(merged.Skipped, skipped) {
				merged.Skipped = append(merged.Skipped, Skipped{skipped.Flow + " (in " + names[i] + ")", skipped.Why})
			}
		}
		if merged.More = max(merged.More, r.More); r.Coverage != nil {
			merged.Coverage = r.Coverage
		}
	}
	isBroken := func(f Finding) int { return map[Verdict]int{Broken: 1}[f.Verdict] }
	slices.SortStableFunc(merged.Findings, func(a, b Finding) int { return isBroken(b) - isBroken(a) })
	if len(merged.Findings) > 0 {
		merged.Verdict = merged.Findings[0].Verdict
	}
	return merged
}

// LeftOutAnEngine reports whether just one of several engines could compare.
func (r Result) LeftOutAnEngine() bool { return len(r.Engines) == 1 }
