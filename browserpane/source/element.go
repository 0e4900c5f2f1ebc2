package source

import (
	"cmp"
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
	// Tag is the name that the element or component is written with.
	Tag string `json:"tag"`
	// Props holds the element's attributes, with nil for a value that is no string.
	Props map[string]*string `json:"props"`
	// Ancestor marks a clue about something around the element, whose line is not the element's.
	Ancestor bool `json:"ancestor"`
	// Wraps marks an element that shows what its component was given.
	Wraps bool `json:"wraps"`
	// Template is set for Vue and Svelte. Text is then what the element says, to tell it from others in its file.
	Template bool   `json:"template"`
	Text     string `json:"text"`
}

func (r *Resolver) follow(ctx context.Context, page string, clue Clue) Link {
	if clue.Map != "" {
		return r.mapAt(ctx, clue.Map).element(clue.Line, clue.Column, clue)
	}
	if at, ok := parseFrame(clue.Frame); ok {
		if isLibrary(at.script) {
			return Link{}
		}
		return r.mapOf(ctx, at.script).element(at.line, at.column, clue)
	}
	claimed := Link{Location: Location{File: clue.File, Line: max(clue.Line, 0)}, Tag: clue.Tag}
	if clue.Template || clue.Tag == "" || !strings.HasPrefix(clue.File, "/") || isLibrary(clue.File) {
		return claimed
	}
	// Some versions of Vite's React plugin count their own preamble in the line.
	if code := r.fileText(ctx, page, clue.File); code != "" {
		return jsxLink(clue.File, code, clue.Line, clue.Column, clue)
	}
	return claimed
}

// fileText asks Vite for a file as it was written. It returns "" if another server serves the page.
func (r *Resolver) fileText(ctx context.Context, page, file string) string {
	address, err := url.Parse(page)
	if err != nil {
		return ""
	}
	served := "/" + file
	if strings.HasPrefix(file, "/") {
		served = "/@fs" + file
	}
	if m := r.mapOf(ctx, address.ResolveReference(&url.URL{Path: served}).String()); m != nil {
		from, _ := m.only()
		return from.text
	}
	return ""
}

// element finds the clue's element from the place in generated code that made it. m may be nil.
func (m *loadedMap) element(generatedLine, generatedColumn int, clue Clue) Link {
	if m == nil {
		return Link{}
	}
	// React keeps the stack of an element's first render, which a hot reload leaves pointing anywhere.
	from, line, column, ok := m.lookup(generatedLine, generatedColumn)
	if !ok {
		if from, ok = m.only(); !ok {
			return Link{}
		}
	}
	return jsxLink(m.path(from), from.text, line, column, clue)
}

// jsxLink prefers the tag as it is written, since an import or a bundler may have renamed the component.
func jsxLink(file, code string, line, column int, clue Clue) Link {
	return Link{Location: Location{File: file, Line: jsxLine(code, line, column, clue)}, Tag: cmp.Or(writtenAt(code, line, column, clue.Tag), clue.Tag)}
}
