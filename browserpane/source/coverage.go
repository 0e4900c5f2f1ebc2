package source

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"

	"porthole/browserpane/engine"
)

// Coverage is what has run of the sources behind an app's scripts. It reads each script once, so the code must not
// change meanwhile. The zero value is empty. It is for one goroutine at a time.
type Coverage struct {
	Sources []*Covered
	// Partial is set if more may have run than was counted.
	Partial bool
	// Caught is set if the app has caught an exception. Nothing counts what that skipped in the functions that it left.
	Caught bool

	scripts map[string]*script
}

// Covered is one source, as a map gives it. A script without a map is its own.
type Covered struct {
	Path, Text string
	// places are those with code, by line and column, counted from 0.
	places map[[2]int]*reach
}

// reach grows with what is known.
type reach int

const (
	unreached reach = iota
	// thrown is code that was entered, but that an exception may have skipped each time.
	thrown
	unsure
	ran
)

// A Line says what became of the code on a line. One without code has none of them set.
type Line struct{ Ran, Unreached, Thrown, Unsure bool }

// Lines counts from 1.
func (c *Covered) Lines() map[int]Line {
	lines := map[int]Line{}
	for place, state := range c.places {
		l := lines[place[0]+1]
		lines[place[0]+1] = Line{l.Ran || *state == ran, l.Unreached || *state == unreached, l.Thrown || *state == thrown, l.Unsure || *state == unsure}
	}
	return lines
}

type script struct {
	length int
	// points are in the order of their offsets.
	points []point
	// tries and catches are the offsets just inside those blocks, and handlers those of the functions given to a promise's catch.
	tries, catches, handlers []int
}

type point struct {
	offset int
	source *Covered
	state  *reach
}

// Add returns the sources in which a function ran, and not just the code that runs on loading.
func (c *Coverage) Add(ctx context.Context, fetch Fetch, scripts []engine.ScriptCoverage) (called []*Covered) {
	if c.scripts == nil {
		c.scripts = map[string]*script{}
	}
	for _, counted := range scripts {
		if isLibrary(counted.URL) || len(counted.Spans) == 0 {
			continue
		}
		if c.scripts[counted.URL] == nil {
			c.scripts[counted.URL] = c.read(ctx, fetch, counted)
		}
		c.Caught = c.Caught || c.scripts[counted.URL].caught(counted.Spans)
		for _, source := range c.scripts[counted.URL].add(counted.Spans) {
			if !slices.Contains(called, source) {
				called = append(called, source)
			}
		}
	}
	return called
}

func (s *script) add(spans []engine.Span) (called []*Covered) {
	if spans[0].TopLevel && spans[0].End != s.length {
		return nil // the server now sends other code than the page ran
	}
	states, counts, inFunction := make([]reach, len(s.points)), make([]int, len(s.points)), make([]bool, len(s.points))
	for _, span := range spans {
		state := map[bool]reach{true: ran}[span.Count > 0]
		if span.Unsure {
			state = unsure
		}
		for i := s.pointAt(span.Start); i < len(s.points) && s.points[i].offset < span.End; i++ {
			states[i], counts[i], inFunction[i] = state, span.Count, inFunction[i] || span.Function
		}
	}
	// Only blocks are counted, so the rest of a try seems to have run after an exception.
	for _, catch := range s.catches {
		caught, function := countAt(spans, catch)
		first, _ := slices.BinarySearch(s.tries, function)
		for i := s.pointAt(s.tries[min(first, len(s.tries)-1)]); i < len(s.points) && s.points[i].offset < catch && caught > 0; i++ {
			if states[i] == ran && counts[i] <= caught {
				states[i] = thrown
			}
		}
	}
	for i, p := range s.points {
		*p.state = max(*p.state, states[i])
		if states[i] != unreached && inFunction[i] && (len(called) == 0 || called[len(called)-1] != p.source) {
			called = append(called, p.source)
		}
	}
	return called
}

func (s *script) caught(spans []engine.Span) bool {
	return slices.ContainsFunc(s.catches, func(at int) bool {
		count, _ := countAt(spans, at)
		return count > 0
	}) || slices.ContainsFunc(spans, func(span engine.Span) bool {
		return span.Function && span.Count > 0 && slices.Contains(s.handlers, span.Start)
	})
}

func (s *script) pointAt(offset int) int {
	return sort.Search(len(s.points), func(i int) bool { return s.points[i].offset >= offset })
}

// countAt returns how often the code at an offset was entered, and where its function starts. Outer spans come first.
func countAt(spans []engine.Span, offset int) (count, function int) {
	for _, span := range spans {
		if span.Start <= offset && offset < span.End {
			if count = span.Count; span.Function {
				function = span.Start
			}
		}
	}
	return count, function
}

var (
	tryBlock   = regexp.MustCompile(`\btry\s*\{`)
	catchBlock = regexp.MustCompile(`\}\s*catch\s*(\([^)]*\)\s*)?\{`)
	catchCall  = regexp.MustCompile(`\.catch\(\s*`)
	// Compilers map the import that they add for JSX to the first element in the file.
	jsxImport = regexp.MustCompile(`(?i)^import\b.*jsx-?(dev-?)?runtime`)
)

// ends gives the offset after each match, in UTF-16 units.
func ends(pattern *regexp.Regexp, text string) (offsets []int) {
	read, units := 0, 0
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		units += len(utf16.Encode([]rune(text[read:match[1]])))
		read, offsets = match[1], append(offsets, units)
	}
	return offsets
}

// read gives no points to a script that cannot be had, or that is not the one that ran, as with one inside a page.
func (c *Coverage) read(ctx context.Context, fetch Fetch, counted engine.ScriptCoverage) *script {
	address, err := url.Parse(counted.URL)
	if err != nil {
		return &script{}
	}
	code, err := fetch(ctx, counted.URL)
	text := strings.TrimPrefix(string(code), "\uFEFF")
	units := utf16.Encode([]rune(text))
	s := &script{length: len(units)}
	if top := counted.Spans[0]; err != nil || !top.TopLevel || top.End != s.length {
		return s
	}
	starts := []int{0}
	for i, unit := range units {
		if unit == '\n' {
			starts = append(starts, i+1)
		}
	}
	if s.tries = ends(tryBlock, text); len(s.tries) > 0 {
		s.catches = ends(catchBlock, text)
	}
	s.handlers = ends(catchCall, text)
	added := map[int]bool{}
	for n, line := range strings.Split(text, "\n") {
		if len(line) < longestLine && jsxImport.MatchString(line) {
			added[n] = true
		}
	}
	sources := map[original]*Covered{}
	note := func(line, column int, from original, path func(original) string, place [2]int) {
		// A closing bracket belongs to no statement, and counts as unreached after a return.
		if added[line] || line >= len(starts) || starts[line]+column >= len(units) || isFiller(units[starts[line]+column]) || from.text == "" || isLibrary(from.name) {
			return
		}
		source := sources[from]
		if source == nil {
			source = c.source(path(from), from.text)
			sources[from] = source
		}
		if source.places[place] == nil {
			source.places[place] = new(reach)
		}
		s.points = append(s.points, point{starts[line] + column, source, source.places[place]})
	}
	if m, err := NewResolver(fetch).linkedMap(ctx, address, code); err == nil {
		m.each(0, 0, func(line, column int, from original, place [2]int) { note(line, column, from, m.path, place) })
	} else {
		eachWord(text, func(line, column int) {
			note(line, column, original{servedPath(address), text}, func(o original) string { return o.name }, [2]int{line, column})
		})
	}
	slices.SortStableFunc(s.points, func(a, b point) int { return a.offset - b.offset })
	return s
}

func isFiller(unit uint16) bool {
	return unicode.IsSpace(rune(unit)) || strings.ContainsRune("{}()[];,", rune(unit))
}

// source is the same for each script that has that text.
func (c *Coverage) source(path, text string) *Covered {
	if i := slices.IndexFunc(c.Sources, func(s *Covered) bool { return s.Path == path && s.Text == text }); i >= 0 {
		return c.Sources[i]
	}
	c.Sources = append(c.Sources, &Covered{Path: path, Text: text, places: map[[2]int]*reach{}})
	return c.Sources[len(c.Sources)-1]
}

// each visits the segments that have an original. All numbers count from 0.
func (m *sourceMap) each(atLine, atColumn int, visit func(line, column int, from original, place [2]int)) {
	for _, section := range m.Sections {
		section.Map.each(atLine+section.Offset.Line, section.Offset.Column, visit)
	}
	for line, segments := range m.lines {
		for _, s := range segments {
			if column := s.generatedColumn + atColumn; s.source >= 0 && min(column, atLine) >= 0 {
				visit(atLine+line, column, m.original(s.source), [2]int{s.line, s.column})
			}
		}
		atColumn = 0
	}
}

// longestLine tells a minified line from one that someone wrote.
const longestLine = 2000

var (
	word        = regexp.MustCompile(`[\w$]+`)
	commentLine = regexp.MustCompile(`^\s*(//|/\*|\*)`)
)

// eachWord stands in for the map of a script that is served as it was written.
func eachWord(text string, visit func(line, column int)) {
	for n, line := range strings.Split(text, "\n") {
		if len(line) > longestLine || commentLine.MatchString(line) {
			continue // nobody edits a minified line
		}
		for _, at := range word.FindAllStringIndex(line, -1) {
			visit(n, len(utf16.Encode([]rune(line[:at[0]]))))
		}
	}
}
