package jsonc

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse reads one JSON value. The file name is for errors.
func Parse(file string, data []byte) (*Value, error) {
	if len(data) > MaxSize {
		return nil, Errorf(file, 0, "the file is larger than the limit of %d MB", MaxSize>>20)
	}
	text, err := toText(file, data)
	if err != nil {
		return nil, err
	}
	p := &parser{file: file, rest: text, size: len(text), line: 1}
	if err := p.skipBlank(); err != nil {
		return nil, err
	}
	if p.rest == "" {
		return nil, Errorf(file, 0, "the file is empty")
	}
	v, err := p.value(1)
	if err != nil {
		return nil, err
	}
	if err := p.skipBlank(); err != nil {
		return nil, err
	}
	if p.rest != "" {
		return nil, p.unexpected("the end of the file")
	}
	return v, nil
}

type parser struct {
	file string
	rest string
	size int
	line int
}

func (p *parser) errorf(format string, args ...any) error {
	return Errorf(p.file, p.line, format, args...)
}

func (p *parser) unexpected(want string) error {
	r, _ := utf8.DecodeRuneInString(p.rest)
	found := fmt.Sprintf("%q", r)
	switch {
	case p.rest == "":
		found = "the end of the file"
	case strings.HasPrefix(p.rest, "<<<<<<<"), strings.HasPrefix(p.rest, "======="):
		return p.errorf("the file has an unresolved merge conflict")
	case strings.ContainsRune("'“”„‘’", r):
		found += `; JSON needs straight double quotes (")`
	}
	return p.errorf("expected %s, found %s", want, found)
}

func (p *parser) advance(n int) {
	p.line += strings.Count(p.rest[:n], "\n")
	p.rest = p.rest[n:]
}

func (p *parser) take(token string) bool {
	rest, found := strings.CutPrefix(p.rest, token)
	p.rest = rest
	return found
}

// skipBlank passes white space and comments.
func (p *parser) skipBlank() error {
	for {
		p.advance(len(p.rest) - len(strings.TrimLeftFunc(p.rest, unicode.IsSpace)))
		switch {
		case p.take("//"):
			p.advance(len(firstLine(p.rest)))
		case p.take("/*"):
			end := strings.Index(p.rest, "*/")
			if end < 0 {
				return p.errorf("this comment is never closed")
			}
			p.advance(end + len("*/"))
		default:
			return nil
		}
	}
}

// firstLine also ends at a lone \r, which a [Document] keeps.
func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

func (p *parser) value(depth int) (*Value, error) {
	if err := p.skipBlank(); err != nil {
		return nil, err
	}
	v := &Value{Line: p.line, start: p.size - len(p.rest)}
	var err error
	switch {
	case p.take("{"):
		v.Kind = Object
		seen := map[string]int{}
		err = p.sequence("}", depth, func() error { return p.member(v, seen, depth) })
	case p.take("["):
		v.Kind = Array
		err = p.sequence("]", depth, func() error {
			item, err := p.value(depth + 1)
			v.Items = append(v.Items, item)
			return err
		})
	case strings.HasPrefix(p.rest, `"`):
		v.Kind = String
		v.Text, err = p.quoted()
	default:
		err = p.literal(v)
	}
	v.end = p.size - len(p.rest)
	return v, err
}

// sequence reads comma-separated elements up to the closing bracket.
func (p *parser) sequence(closing string, depth int, element func() error) error {
	if depth > MaxDepth {
		return p.errorf("this is nested deeper than the limit of %d levels", MaxDepth)
	}
	for {
		if err := p.skipBlank(); err != nil {
			return err
		}
		if p.take(closing) {
			return nil
		}
		if err := element(); err != nil {
			return err
		}
		if err := p.skipBlank(); err != nil {
			return err
		}
		if !p.take(",") && !strings.HasPrefix(p.rest, closing) {
			return p.unexpected("a comma or " + closing)
		}
	}
}

func (p *parser) member(object *Value, seen map[string]int, depth int) error {
	if !strings.HasPrefix(p.rest, `"`) {
		return p.unexpected("a field name in double quotes")
	}
	line := p.line
	name, err := p.quoted()
	if err != nil {
		return err
	}
	if first, twice := seen[name]; twice {
		return p.errorf("the field %q is given twice (first on line %d)", name, first)
	}
	seen[name] = line
	if err := p.skipBlank(); err != nil {
		return err
	}
	if !p.take(":") {
		return p.unexpected(fmt.Sprintf("a colon after %q", name))
	}
	v, err := p.value(depth + 1)
	object.Members = append(object.Members, Member{Name: name, Line: line, Value: v})
	return err
}

func (p *parser) quoted() (string, error) {
	for i := 1; i < len(p.rest) && p.rest[i] != '\n'; i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case '"':
			var text string
			if err := json.Unmarshal([]byte(strings.ReplaceAll(p.rest[:i+1], "\t", `\t`)), &text); err != nil {
				return "", p.errorf(`this text is not valid JSON (%v); write a backslash as \\`, err)
			}
			p.rest = p.rest[i+1:]
			return text, nil
		}
	}
	return "", p.errorf("this text has no closing quote")
}

func (p *parser) literal(v *Value) error {
	word := p.rest[:len(p.rest)-len(strings.TrimLeftFunc(p.rest, isLiteralRune))]
	switch {
	case word == "":
		return p.unexpected("a value")
	case word == "null":
	case word == "true", word == "false":
		v.Kind, v.Text = Bool, word
	case json.Valid([]byte(word)):
		v.Kind, v.Text = Number, word
	default:
		// The word is not echoed: it may be a password that lost its quotes.
		return p.errorf("expected a value: text in double quotes, a number, true, false or null")
	}
	p.take(word)
	return nil
}

func isLiteralRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("+-.", r)
}
