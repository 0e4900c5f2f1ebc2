package evidence

import (
	"context"
	"maps"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/source"
	"porthole/journeys/verify"
)

// A tracer follows which of the project's code a walk runs.
type tracer struct {
	sources  map[string]string
	coverage source.Coverage
	// files holds the project's file of each source that has been looked up, or "".
	files map[*source.Covered]string
	// calls holds, by the name of a flow, the files in which it ran a function.
	calls map[string][]string
}

// compare is b.Compare, which also says what ran where the engine can tell.
func (k Keeper) compare(ctx context.Context, b *verify.Baseline, o verify.Options) (verify.Result, *verify.Baseline, error) {
	tracer := k.trace(ctx, &o)
	result, next, err := tracer.touchedFirst(b, o).Compare(ctx, o)
	if err == nil && tracer != nil {
		next.Calls = maps.Clone(b.Calls)
		tracer.keep(next)
		tracer.report(b, &result)
	}
	return result, next, err
}

// trace has the walks of o counted. It returns nil for an engine that cannot do that.
func (k Keeper) trace(ctx context.Context, o *verify.Options) *tracer {
	if !k.Engine.Covers {
		return nil
	}
	t := &tracer{sources: Sources(ctx, k.Dir), files: map[*source.Covered]string{}, calls: map[string][]string{}}
	pages, progress, next := o.Pages, o.Progress, ""
	o.Progress = func(flow string) {
		if next = flow; progress != nil {
			progress(flow)
		}
	}
	o.Pages = func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
		page, release, err := pages(ctx, shared)
		if err != nil {
			return nil, nil, err
		}
		// A flow is announced before it asks for its page. The crawl asks first, and is no flow.
		flow, done := next, page.Cover(&t.coverage)
		return page, func() {
			for _, called := range done(ctx) {
				if file := t.fileOf(called); file != "" && flow != "" && !slices.Contains(t.calls[flow], file) {
					t.calls[flow] = append(t.calls[flow], file)
				}
			}
			next = ""
			release()
		}, nil
	}
	return t
}

// fileOf goes by the text, since a dev server names its sources as it likes, and may serve old code. The name only
// tells files with the same text apart.
func (t *tracer) fileOf(covered *source.Covered) string {
	file, known := t.files[covered]
	if known {
		return file
	}
	path, _, _ := strings.Cut(covered.Path, "?")
	digest, best := digestLines(covered.Text), 0
	for name, other := range t.sources {
		if other != digest {
			continue
		}
		if shared := sharedEnd(name, path); shared > best {
			file, best = name, shared
		} else if shared == best {
			file = ""
		}
	}
	t.files[covered] = file
	return file
}

// sharedEnd counts the folders and the name with which two paths both end.
func sharedEnd(a, b string) (n int) {
	for as, bs := strings.Split(a, "/"), strings.Split(b, "/"); n < min(len(as), len(bs)) && as[len(as)-1-n] == bs[len(bs)-1-n]; {
		n++
	}
	return n
}

func (t *tracer) changed(since *verify.Baseline) (files []string) {
	for _, name := range slices.Sorted(maps.Keys(t.sources)) {
		if before, known := since.Sources[name]; since.Sources != nil && (!known || before != t.sources[name]) {
			files = append(files, name)
		}
	}
	return files
}

// touchedFirst returns the baseline with the flows that ran a changed file ahead of the others. Where a flow's writes
// stay, the order is part of what was recorded.
func (t *tracer) touchedFirst(b *verify.Baseline, o verify.Options) *verify.Baseline {
	if t == nil {
		return b
	}
	changed, sorted := t.changed(b), *b
	rank := func(r verify.Record) int {
		movable := o.Restores || r.Flow.Kind == verify.Remembered && !o.AllowWrites
		if movable && r.Flow.Kind != verify.Page && slices.ContainsFunc(b.Calls[r.Flow.Name], func(file string) bool { return slices.Contains(changed, file) }) {
			return 0
		}
		return 1
	}
	sorted.Records = slices.SortedStableFunc(slices.Values(b.Records), func(x, y verify.Record) int { return rank(x) - rank(y) })
	return &sorted
}

// keep puts into a baseline what the next comparison needs.
func (t *tracer) keep(b *verify.Baseline) {
	if t == nil {
		return
	}
	if b.Calls == nil {
		b.Calls = map[string][]string{}
	}
	b.Sources = t.sources
	maps.Copy(b.Calls, t.calls)
}

// report says how much of what has changed since the baseline ran.
func (t *tracer) report(since *verify.Baseline, result *verify.Result) {
	if result.Verdict == verify.Unknown {
		return
	}
	coverage := &verify.Coverage{Partial: t.coverage.Partial, Caught: t.coverage.Caught}
	for _, file := range t.changed(since) {
		lines := map[int]source.Line{}
		for _, covered := range t.coverage.Sources {
			if t.fileOf(covered) != file {
				continue
			}
			for n, line := range covered.Lines() {
				if last, seen := lines[n]; !seen || !last.Ran {
					lines[n] = line
				}
			}
		}
		coverage.Files = append(coverage.Files, judge(file, changedLines(since.Sources[file], t.sources[file]), lines))
	}
	if len(coverage.Files) > 0 {
		result.Coverage, result.Notes = coverage, append([]string{coverage.String()}, result.Notes...)
	}
}

// judge passes over the changed lines that have no code, such as comments and types.
func judge(file string, changed []int, lines map[int]source.Line) verify.ChangedFile {
	f := verify.ChangedFile{File: file}
	var open *[][]int
	hasCode, unsure := false, false
	for i, n := range changed {
		line := lines[n]
		if i > 0 && changed[i-1] != n-1 {
			open = nil
		}
		// The line on which a function begins is part of it, although its name was declared.
		begins := line.Ran && line.Unreached && i+1 < len(changed) && changed[i+1] == n+1 && lines[n+1] == source.Line{Unreached: true}
		var spans *[][]int
		switch {
		case line == source.Line{}, begins:
			continue
		case line == source.Line{Unreached: true}:
			spans = &f.Unreached
		case line.Unreached:
			spans = &f.Partly
		case line.Thrown:
			spans = &f.Thrown
		}
		hasCode, unsure = true, unsure || line.Unsure
		if spans != nil && spans == open {
			(*spans)[len(*spans)-1][1] = n
		} else if spans != nil {
			*spans = append(*spans, []int{n, n})
		}
		open = spans
	}
	missed := f.Missed()
	f.Ran, f.Unknown = hasCode && !unsure && !missed, (!hasCode || unsure) && !missed
	return f
}
