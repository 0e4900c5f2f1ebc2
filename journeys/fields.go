package journeys

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"porthole/browserpane"
)

// A Syntax is the language that a field is written in.
type Syntax int

// The syntaxes.
const (
	Content Syntax = iota // text to enter or pass on, which may be empty
	Words                 // text that identifies something
	Address
	CSS
	Pattern
)

// A Field is one of a step's fields that may hold placeholders.
type Field struct {
	Name   string
	Syntax Syntax
}

// MapText returns a copy of the step with each of its own non-empty texts replaced by change.
func (s Step) MapText(change func(Field, string) string) Step {
	apply := func(name string, syntax Syntax, text *string) {
		if *text != "" {
			*text = change(Field{name, syntax}, *text)
		}
	}
	s.Target = *mapTarget(&s.Target, apply)
	if s.To != nil {
		s.To = &Destination{Target: *mapTarget(&s.To.Target, apply), X: s.To.X, Y: s.To.Y}
	}
	if s.With != nil {
		s.With = s.With.mapText(apply)
	}
	if s.Value != nil {
		s.Value = new(*s.Value)
		apply("value", Content, s.Value)
	}
	s.Values, s.Files, s.Params = slices.Clone(s.Values), slices.Clone(s.Files), maps.Clone(s.Params)
	for i := range s.Values {
		apply("values", Content, &s.Values[i])
	}
	for i := range s.Files {
		apply("files", Words, &s.Files[i])
	}
	for name, value := range s.Params {
		apply("params", Content, &value)
		s.Params[name] = value
	}
	apply("url", Address, &s.URL)
	apply("request", Address, &s.Request)
	apply("urlPattern", Pattern, &s.URLPattern)
	apply("keys", Words, &s.Keys)
	apply("title", Words, &s.Title)
	apply("file", Words, &s.File)
	apply("attribute", Words, &s.Attribute)
	return s
}

func mapTarget(original *browserpane.Target, apply func(string, Syntax, *string)) *browserpane.Target {
	if original == nil {
		return nil
	}
	t := *original
	words := Words
	if t.Match == browserpane.MatchRegex {
		words = Pattern
	}
	apply("testid", Words, &t.TestID)
	apply("role", Words, &t.Role)
	apply("name", words, &t.Name)
	apply("label", words, &t.Label)
	apply("placeholder", words, &t.Placeholder)
	apply("text", words, &t.Text)
	apply("selector", CSS, &t.Selector)
	t.Within = mapTarget(t.Within, apply)
	return &t
}

// escape makes value stand for itself after the text before it.
func (s Syntax) escape(before, value string) string {
	switch s {
	case Address:
		if before == "" {
			return value // a whole address, such as an extracted link
		}
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	case CSS:
		return escapeCSS(before, value)
	case Pattern:
		return regexp.QuoteMeta(value)
	}
	return value
}

// escapeCSS works inside quotes and in identifiers alike, and leaves the digits of :nth-child(2) alone.
func escapeCSS(before, value string) string {
	startsName := strings.HasSuffix(before, "#") || strings.HasSuffix(before, ".") || strings.HasSuffix(before, "=")
	var b strings.Builder
	for i, r := range value {
		safe := r >= utf8.RuneSelf || r == '_' || unicode.IsLetter(r)
		if safe || (r == '-' || unicode.IsDigit(r)) && (i > 0 || !startsName) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\%x `, r)
		}
	}
	return b.String()
}
