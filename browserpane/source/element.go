package source

import (
	"context"
	"net/url"
	"strings"
)

// A Clue is what a framework remembers about where an element, or a component around it, was written.
// It comes from the page's own world, so it may be stale or forged.
type Clue struct {
	Component string `json:"component"`
	// Frame is the stack frame that created the element, from React 19.
	Frame string `json:"frame"`
	// Map is the address of a source map for code that ran on the server. Line and Column are then in that code.
	Map    string `json:"map"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Tag is set for JSX, where a line can be checked against the source.
	Tag string `json:"tag"`
	// Props holds the element's attributes, with nil for a value that is no string.
	Props map[string]*string `json:"props"`
	// Ancestor marks a clue about something around the element, whose line is not the element's.
	Ancestor bool `json:"ancestor"`
}

// Element returns the first clue that leads into the project's own code, so that a library's button is found where
// the project uses it. page is the address of the element's document.
func (r *Resolver) Element(ctx context.Context, page string, clues []Clue) Location {
	for _, clue := range clues {
		found := r.follow(ctx, page, clue)
		if found.File == "" || isLibrary(found.File) {
			continue
		}
		if found.Component = clue.Component; clue.Ancestor {
			found.Line = 0
		}
		return found
	}
	if len(clues) > 0 {
		return Location{Component: clues[0].Component}
	}
	return Location{}
}

func (r *Resolver) follow(ctx context.Context, page string, clue Clue) Location {
	if clue.Map != "" {
		return r.mapAt(ctx, clue.Map).element(clue.Line, clue.Column, clue)
	}
	if at, ok := parseFrame(clue.Frame); ok {
		if isLibrary(at.script) {
			return Location{}
		}
		return r.mapOf(ctx, at.script).element(at.line, at.column, clue)
	}
	claimed := Location{File: clue.File, Line: max(clue.Line, 0)}
	address, err := url.Parse(page)
	if err != nil || clue.Tag == "" || !strings.HasPrefix(clue.File, "/") || isLibrary(clue.File) {
		return claimed
	}
	// Some versions of Vite's React plugin count their own preamble in the line, so ask Vite for the file.
	if m := r.mapOf(ctx, address.ResolveReference(&url.URL{Path: "/@fs" + clue.File}).String()); m != nil {
		if from, ok := m.only(); ok && from.text != "" {
			claimed.Line = jsxLine(from.text, clue.Line, clue.Column, clue)
		}
	}
	return claimed
}

// element finds the clue's element from the place in generated code that made it. m may be nil.
func (m *loadedMap) element(generatedLine, generatedColumn int, clue Clue) Location {
	if m == nil {
		return Location{}
	}
	// React keeps the stack of an element's first render, which a hot reload leaves pointing anywhere.
	from, line, column, ok := m.lookup(generatedLine, generatedColumn)
	if !ok {
		if from, ok = m.only(); !ok {
			return Location{}
		}
	}
	return Location{File: m.path(from), Line: jsxLine(from.text, line, column, clue)}
}
