package verify

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"porthole/browserpane/outline"
	"porthole/internal/text"
)

var incidental = regexp.MustCompile(`scrolled \d+ of \d+|\(.*\)`)

// plainLines drops from an outline what markup can change without changing the page: depth, refs, class names, and
// the roles that only say how a text is wrapped.
func plainLines(lines []outline.Line) (plain []outline.Line) {
	for _, line := range lines {
		line = outline.Line{Role: line.Role, Name: line.Name, Value: line.Value, States: strings.TrimSpace(incidental.ReplaceAllString(line.States, ""))}
		if slices.Contains([]string{"listitem", "clickable", "scroller", "article"}, line.Role) {
			if line.Role = "text"; line.Name == "" {
				continue
			}
		}
		plain = append(plain, line)
	}
	return plain
}

// patterns match the lines that vary by themselves, wherever they are: one footer is on every page.
type patterns []string

var letters = regexp.MustCompile(`\pL{2,}`)

func learnPatterns(records []Record) (learned patterns) {
	for _, record := range records {
		for _, first := range record.Walks[0].Seen {
			for _, other := range record.at(first.Step)[1:] {
				a, b := patterns(nil).keys(first.Lines), patterns(nil).keys(other.Lines)
				for _, d := range differences(a, b) {
					if d.End-d.Start != 1 || d.ReplEnd-d.ReplStart != 1 {
						continue
					}
					// With fewer words than its role and two more, a pattern would fit too much.
					if pattern := patternOf(a[d.Start], b[d.ReplStart]); len(letters.FindAllString(pattern, 3)) == 3 && !slices.Contains(learned, pattern) {
						learned = append(learned, pattern)
					}
				}
			}
		}
	}
	return learned
}

func (p patterns) keys(lines []outline.Line) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = withoutNoise(line.String())
		if found := slices.IndexFunc(p, func(pattern string) bool { return matches(pattern, keys[i]) }); found >= 0 {
			keys[i] = p[found]
		}
	}
	return keys
}

// An edit is a run of lines that has given way to another.
type edit struct {
	gone, added []outline.Line
	// above is the line before them, if there is one.
	above outline.Line
}

// varying is what differed between the walks of a baseline at one step, by the lines of the first.
type varying struct {
	// lines holds a pattern for each line that varied. gaps are where lines came and went.
	lines map[int]string
	gaps  map[int]bool
	// clocks are the lines that differed in nothing but noise.
	clocks map[int]bool
}

func (p patterns) varying(before []*Observation, keys []string) varying {
	v := varying{map[int]string{}, map[int]bool{}, map[int]bool{}}
	for _, other := range before[1:] {
		others := p.keys(other.Lines)
		diffs := differences(keys, others)
		pairs(diffs, len(keys), func(i, j int) { v.clocks[i] = v.clocks[i] || before[0].Lines[i] != other.Lines[j] })
		for _, d := range diffs {
			if d.End-d.Start == 1 && d.ReplEnd-d.ReplStart == 1 {
				v.lines[d.Start] = patternOf(cmp.Or(v.lines[d.Start], keys[d.Start]), others[d.ReplStart])
				continue
			}
			for i := d.Start; i < d.End; i++ {
				v.lines[i] = "*"
			}
			for i := d.Start; i <= d.End; i++ {
				v.gaps[i] = true
			}
		}
	}
	return v
}

// edits returns how a step's lines differ from the baseline's, apart from noise.
func (p patterns) edits(before []*Observation, after *Observation) (edits []edit) {
	old, keys, now := before[0].Lines, p.keys(before[0].Lines), p.keys(after.Lines)
	// Having been one of several ways, the page may be any of them.
	if !slices.Equal(keys, now) && slices.ContainsFunc(before[1:], func(o *Observation) bool { return slices.Equal(p.keys(o.Lines), now) }) {
		return nil
	}
	diffs, noise := differences(keys, now), p.varying(before, keys)
	for _, d := range diffs {
		e := edit{above: lineAbove(old, d.Start)}
		added, anyVaried := slices.Clone(now[d.ReplStart:d.ReplEnd]), false
		for i := d.Start; i < d.End; i++ {
			pattern, varied := noise.lines[i]
			if at := slices.IndexFunc(added, func(key string) bool { return varied && key != "" && matches(pattern, key) }); at >= 0 {
				added[at] = ""
			} else if pattern != "*" {
				e.gone = append(e.gone, old[i])
			}
			anyVaried = anyVaried || pattern == "*"
		}
		if len(e.gone) == 0 && (anyVaried || noise.gaps[d.Start]) {
			continue
		}
		for i, key := range added {
			if key != "" {
				e.added = append(e.added, after.Lines[d.ReplStart+i])
			}
		}
		if len(e.gone)+len(e.added) > 0 {
			edits = append(edits, e)
		}
	}
	pairs(diffs, len(keys), func(i, j int) {
		was, is := old[i], after.Lines[j]
		if was != is && !noise.clocks[i] && !slices.Contains(p, keys[i]) && timesDiffer(was.String(), is.String(), before[0].At, after.At) {
			edits = append(edits, edit{[]outline.Line{was}, []outline.Line{is}, lineAbove(old, i)})
		}
	})
	return edits
}

func lineAbove(lines []outline.Line, i int) (line outline.Line) {
	if i > 0 {
		line = lines[i-1]
	}
	return line
}

// says words an edit so that a person can judge it at a glance.
func (e edit) says() string {
	switch {
	case len(e.added) == 0:
		return "gone: " + some(e.gone)
	case len(e.gone) == 0:
		return "new: " + some(e.added)
	}
	was, is := e.gone[0], e.added[0]
	says := brief(was, is) + " is now " + brief(is, was)
	if was.Role == is.Role && was.Name == is.Name && was.Value == is.Value {
		says = fmt.Sprintf("%s is now %s", brief(was, is), cmp.Or(is.States, "not "+was.States))
	}
	switch gone, added := len(e.gone)-1, len(e.added)-1; {
	case gone == added && gone > 0:
		says += fmt.Sprintf(" (and %d more)", gone)
	case gone+added > 0:
		says += fmt.Sprintf(" (%d more gone, %d more new)", gone, added)
	}
	return says
}

// pattern fits the edit's first line as it was and as it is, and is what the person can ignore.
func (e edit) pattern() string {
	both := slices.Concat(e.gone[:min(1, len(e.gone))], e.added[:min(1, len(e.added))])
	pattern := patternOf(both[0].String(), both[len(both)-1].String())
	switch {
	case len(letters.FindAllString(pattern, 2)) == 2:
		return pattern
	// A role alone would fit every button or text.
	case e.above == outline.Line{}:
		return pattern + " at the top"
	}
	return pattern + " after " + text.ClipRunes(e.above.String(), 80)
}

func some(lines []outline.Line) string {
	const shown = 2
	var names []string
	for _, line := range lines[:min(shown, len(lines))] {
		names = append(names, brief(line, outline.Line{}))
	}
	if len(lines) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(lines)-shown)
	}
	return strings.Join(names, ", ")
}

// brief gives a line, with a long text cut to the part in which it differs from the other.
func brief(line, other outline.Line) string {
	const longest, lead = 80, 20
	if name := []rune(line.Name); len(name) > longest {
		alike, others := 0, []rune(other.Name)
		for alike < min(len(name), len(others)) && name[alike] == others[alike] {
			alike++
		}
		if alike > lead {
			line.Name = "…" + string(name[alike-lead:])
		}
		line.Name = text.ClipRunes(line.Name, longest)
	}
	if line.Value = text.ClipRunes(line.Value, longest); line.Role == "text" {
		return strconv.QuoteToGraphic(line.Name)
	}
	return line.String()
}
