package outline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"porthole/internal/text"
)

// MaxSnapshot bounds a snapshot in bytes, and leaves room under 16 KB for what a reply adds to it.
const MaxSnapshot = 15_000

const (
	deepestIndent = 8
	// find also returns this many lines after a matching heading.
	headedLines = 6
)

func (l Line) indented() string { return strings.Repeat(" ", min(l.Depth, deepestIndent)) + l.String() }

// isCut leaves out a short text that ends in an ellipsis of the page's own.
func (l Line) isCut() bool {
	return slices.ContainsFunc([]string{l.Name, l.Value}, func(text string) bool { return len(text) > 100 && strings.HasSuffix(text, "…") })
}

func (o *Outline) header() string {
	header := "url: " + o.URL
	if o.Title != "" {
		header += "\ntitle: " + text.Collapse(o.Title)
	}
	if o.Scrollable > 0 {
		header += "\n" + o.scrollLine()
	}
	return header
}

func (o *Outline) scrollLine() string {
	return fmt.Sprintf("scrolled: %d of %d px", o.Scrolled, o.Scrollable)
}

// Render is the snapshot that an agent reads: one page of the lines that have the words of find, or of all.
// Pages count from 1, and the first starts with what is in view.
func (o *Outline) Render(find string, page int) (string, error) {
	chosen := o.filter(find)
	part, err := o.part(chosen, page, func(line Line) int { return len(line.indented()) + 1 })
	if err != nil {
		return "", err
	}
	out := []string{o.header()}
	for _, i := range part.lines {
		out = append(out, o.Lines[i].indented())
	}
	switch {
	case part.pages > 1:
		more := "use find or selector"
		if part.page < part.pages {
			more = fmt.Sprintf("ask for page %d, or %s", part.page+1, more)
		}
		out = append(out, fmt.Sprintf("page %d of %d, from what is in view; %d lines left out: %s",
			part.page, part.pages, len(chosen)-len(part.lines), more))
	case len(o.Lines) == 0:
		out = append(out, "(nothing is shown)")
	case len(chosen) == 0:
		out = append(out, fmt.Sprintf("none of %d lines has %s", len(o.Lines), strconv.QuoteToGraphic(text.Cut(find, 100))))
		if slices.ContainsFunc(o.Lines, Line.isCut) {
			out = append(out, "long names and values are cut, and their ends were not searched: an extract step reads all of one")
		}
	case len(chosen) < len(o.Lines):
		out = append(out, fmt.Sprintf("%d lines left out by find", len(o.Lines)-len(chosen)))
	}
	return strings.Join(out, "\n"), nil
}

// A PageError is a request for a page beyond a snapshot's last.
type PageError struct{ Page, Pages int }

func (e *PageError) Error() string {
	return fmt.Sprintf("the snapshot has no page %d, only %d", e.Page, e.Pages)
}

type part struct {
	lines       []int
	page, pages int
}

func (o *Outline) part(chosen []int, page int, size func(Line) int) (part, error) {
	page = max(page, 1)
	budget := MaxSnapshot - 2*len(o.header()) - 200
	sizes := make([]int, len(o.Lines))
	total := 0
	for _, i := range chosen {
		sizes[i] = size(o.Lines[i])
		total += sizes[i]
	}
	if total > budget {
		chosen = o.fromView(chosen)
	}
	result := part{page: page, pages: 1}
	used := 0
	for _, i := range chosen {
		if used += sizes[i]; used > budget && used > sizes[i] {
			result.pages++
			used = sizes[i]
		}
		if result.pages == page {
			result.lines = append(result.lines, i)
		}
	}
	if page > result.pages {
		return result, &PageError{page, result.pages}
	}
	return result, nil
}

// fromView orders lines as a reader needs them: those in view, those below, then those above.
func (o *Outline) fromView(chosen []int) []int {
	var inView, rest []int
	for _, i := range chosen {
		if o.Lines[i].InView {
			inView = append(inView, i)
		} else {
			rest = append(rest, i)
		}
	}
	if len(inView) == 0 {
		return rest
	}
	// The middle line is one of the content's, even where a fixed header and footer are in view too.
	below, _ := slices.BinarySearch(rest, inView[len(inView)/2])
	return slices.Concat(inView, rest[below:], rest[:below])
}

var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

func searchable(text string) string {
	return straightQuotes.Replace(strings.ToLower(norm.NFKC.String(text)))
}

// hasWord finds part of a word too, so that "add" finds "Added"; a number must be whole, so that 19 does not find 190.
func hasWord(text, word string) bool {
	isDigit := func(text string, at int) bool { return at >= 0 && at < len(text) && unicode.IsDigit(rune(text[at])) }
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		at += from
		if (!isDigit(word, 0) || !isDigit(text, at-1)) && (!isDigit(word, len(word)-1) || !isDigit(text, at+len(word))) {
			return true
		}
		from = at + 1
	}
}

// filter chooses the lines that have all the words of find, counting those of the lines that they are under.
// Commas and bars separate alternatives. If no line has all the words, one word is enough.
func (o *Outline) filter(find string) []int {
	var alternatives, single [][]string
	for _, phrase := range strings.FieldsFunc(strings.ReplaceAll(searchable(find), ", ", "|"), func(c rune) bool { return c == '|' }) {
		if words := strings.Fields(strings.ReplaceAll(phrase, `"`, " ")); len(words) > 0 {
			alternatives = append(alternatives, words)
			for _, word := range words {
				single = append(single, []string{word})
			}
		}
	}
	chosen := make([]bool, len(o.Lines))
	if len(alternatives) > 0 && !o.mark(chosen, alternatives) {
		o.mark(chosen, single)
	}
	var indexes []int
	for i := range o.Lines {
		if chosen[i] || len(alternatives) == 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// mark chooses the matching lines, with those above and under each, and reports whether there were any.
func (o *Outline) mark(chosen []bool, alternatives [][]string) (found bool) {
	var above []int
	var texts []string
	for i, line := range o.Lines {
		for len(above) > 0 && o.Lines[above[len(above)-1]].Depth >= line.Depth {
			above, texts = above[:len(above)-1], texts[:len(texts)-1]
		}
		own := line.Name + " " + line.Value + " " + line.States
		if line.Role != "text" {
			own += " " + line.Role
		}
		above, texts = append(above, i), append(texts, searchable(own))
		lacks := func(word string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return hasWord(text, word) })
		}
		if !slices.ContainsFunc(alternatives, func(words []string) bool { return !slices.ContainsFunc(words, lacks) }) {
			continue
		}
		found = true
		for _, each := range above {
			chosen[each] = true
		}
		o.markFollowers(chosen, i)
	}
	return found
}

// A heading or a bare label means little without what follows it: "Total", then "$18.00".
func (o *Outline) markFollowers(chosen []bool, i int) {
	line := o.Lines[i]
	count := map[string]int{"heading": headedLines, "text": 1}[line.Role]
	for next := i + 1; next <= i+count && next < len(o.Lines); next++ {
		follower := o.Lines[next]
		isGroup := next+1 < len(o.Lines) && o.Lines[next+1].Depth > follower.Depth
		if follower.Depth != line.Depth || follower.Role == "heading" || isGroup {
			return
		}
		chosen[next] = true
	}
}
