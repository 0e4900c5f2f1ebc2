package replay

import "slices"

// Across takes the results of one journey in several engines, and marks a failure that no other engine had.
func Across(results []Result) {
	for i := range results {
		others := slices.Delete(slices.Clone(results), i, i+1)
		results[i].OnlyHere = results[i].Status == Failed && len(others) > 0 &&
			!slices.ContainsFunc(others, func(other Result) bool { return other.Status != Passed })
	}
}

// Worst is the one result that stands for those of several engines. A pass names them all.
func Worst(results []Result) Result {
	Across(results)
	for _, status := range []Status{Failed, Error} {
		if i := slices.IndexFunc(results, func(r Result) bool { return r.Status == status }); i >= 0 {
			return results[i]
		}
	}
	passed := results[0]
	for _, other := range results[1:] {
		passed.Engine += " and " + other.Engine
		passed.Ms += other.Ms
		for _, warning := range other.Warnings {
			if !slices.Contains(passed.Warnings, warning) {
				passed.Warnings = append(passed.Warnings, warning)
			}
		}
	}
	return passed
}

func (r Result) inEngine() string {
	switch {
	case r.OnlyHere:
		return " (fails only in " + r.Engine + ")"
	case r.Engine != "":
		return " (in " + r.Engine + ")"
	}
	return ""
}
