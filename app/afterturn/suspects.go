package afterturn

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"porthole/journeys/replay"
	"porthole/journeys/verify"
)

// suspects picks the errors of a first look that come from a file which the turn changed. It returns the first such
// file, or "", and what to tell the agent.
func (r *round) suspects(ctx context.Context, look verify.Result) (file, told string) {
	if look.Verdict != verify.Unknown || r.memory.before == nil {
		return "", ""
	}
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(r.files)), func(name string) bool { return r.files[name] == r.memory.before[name] })
	for _, cause := range look.Causes[:min(len(look.Causes), mostCauses)] {
		explained := r.explain(ctx, []replay.Cause{cause})
		if i := slices.IndexFunc(changed, func(name string) bool { return namesPlaceIn(explained, r.options.Dir, name) }); i >= 0 {
			r.remember(func(m *memory) { m.suspected = append(slices.Clip(m.suspected), cause.Line) })
			if told += explained + "\n"; file == "" {
				file = changed[i]
			}
		}
	}
	if file != "" {
		r.note(func(b *backlog) { b.Files = r.files.Fingerprint() }) // the fix is compared with these files
	}
	return file, "Porthole had no baseline here, so it cannot say whether this worked before. These errors come from files that you have just changed. " +
		"If your change did not cause them, say so and leave them.\n" + strings.Join(look.Lines(10), "\n") + "\n" + told
}

// notingSuspects keeps a comparison from looking like a pass while such an error remains, since the baseline has it too.
func (r *round) notingSuspects(line Line, result verify.Result) Line {
	if result.Verdict == verify.Unknown {
		return line
	}
	remaining := slices.DeleteFunc(slices.Clone(r.memory.suspected), func(said string) bool {
		return !slices.ContainsFunc(result.Existing, func(fault string) bool { return strings.HasSuffix(fault, said) })
	})
	if r.remember(func(m *memory) { m.suspected = remaining }); len(remaining) > 0 {
		line.State, line.Detail = Warning, "What the first look found is still there: "+remaining[0]
	}
	return line
}

// namesPlaceIn reports whether an error names a line of one of the project's files, as a stack or a compiler does.
func namesPlaceIn(explained, dir, name string) bool {
	if !strings.Contains(explained, name) {
		return false
	}
	start := `(^|[\s("'@]|://[^/\s]+/|` + regexp.QuoteMeta(dir) + `/)`
	return regexp.MustCompile(start + regexp.QuoteMeta(name) + `(\?\S*)?(:\d|: |[" ]?, line \d|\(\d| on line \d)`).MatchString(explained)
}
