package jsonc

import (
	"slices"
	"strings"
)

// A Document is a file in UTF-8 that is edited in place: all but what is added or removed stays byte for byte.
// An edit makes the values that came before it useless, and Root gives the new ones.
type Document struct {
	Root       *Value
	file, text string
}

// Edit reads a file for editing.
func Edit(file string, data []byte) (*Document, error) {
	if _, err := Parse(file, data); err != nil {
		return nil, err
	}
	if wideEncoding(data) != nil {
		return nil, Errorf(file, 0, "the file is UTF-16 or UTF-32; save it as UTF-8")
	}
	d := &Document{file: file}
	return d, d.set(string(data))
}

func (d *Document) set(text string) (err error) {
	d.text = text
	d.Root, err = (&parser{file: d.file, rest: strings.TrimLeft(text, "\ufeff"), size: len(text), line: 1}).value(1)
	return err
}

func (d *Document) String() string { return d.text }

// Source returns a value as it is written.
func (d *Document) Source(v *Value) string { return d.text[v.start:v.end] }

// Blank reports whether an object or a list holds nothing, not even a comment.
func (d *Document) Blank(in *Value) bool { return strings.TrimSpace(d.text[in.start+1:in.end-1]) == "" }

func (v *Value) children() []*Value {
	children := slices.Clone(v.Items)
	for _, m := range v.Members {
		children = append(children, m.Value)
	}
	return children
}

// skip returns the place of the first thing from at on that is no space and no comment.
func (d *Document) skip(at int) int {
	p := parser{rest: d.text[at:]}
	_ = p.skipBlank() // the file has been parsed
	return len(d.text) - len(p.rest)
}

// commaAfter returns the place of the comma that follows a value, or -1.
func (d *Document) commaAfter(v *Value) int {
	if at := d.skip(v.end); d.text[at] == ',' {
		return at
	}
	return -1
}

// startOf returns the place of the i-th child, with its name.
func (d *Document) startOf(in *Value, i int) int {
	if i == 0 {
		return d.skip(in.start + 1)
	}
	return d.skip(d.commaAfter(in.children()[i-1]) + 1)
}

func (d *Document) indentAt(at int) string {
	line := d.text[strings.LastIndex(d.text[:at], "\n")+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

const space = " \t\r\n"

// Append adds an item to a list, or `"name": value` to an object. Each tab in it becomes one step of the file's indent.
func (d *Document) Append(in *Value, item string) error {
	eol, step := "\n", "  "
	if strings.Contains(d.text, "\r\n") {
		eol = "\r\n"
	}
	if len(d.Root.children()) > 0 && d.indentAt(d.startOf(d.Root, 0)) != "" {
		step = d.indentAt(d.startOf(d.Root, 0))
	}
	children, closing := in.children(), in.end-1
	at := len(strings.TrimRight(d.text[:closing], space))
	ownLine := strings.ContainsAny(d.text[at:closing], "\r\n")
	outer := d.indentAt(in.start)
	indent := outer + step
	if ownLine && len(children) > 0 && d.indentAt(d.startOf(in, len(children)-1)) != outer {
		indent = d.indentAt(d.startOf(in, len(children)-1))
	}
	laidOut := eol + indent + strings.NewReplacer("\t", step, "\n", eol+indent).Replace(item)
	switch {
	case ownLine:
		item = laidOut
	case d.Blank(in):
		item = laidOut + eol + outer
	default:
		item = " " + strings.NewReplacer(",\n", ", ", "\t", "", "\n", "").Replace(item)
	}
	if len(children) == 0 {
		return d.set(d.text[:at] + item + d.text[at:])
	}
	last := children[len(children)-1]
	if d.commaAfter(last) >= 0 {
		return d.set(d.text[:at] + item + "," + d.text[at:])
	}
	return d.set(d.text[:last.end] + "," + d.text[last.end:at] + item + d.text[at:])
}

// Remove takes a child out of a list or an object. The comments around it stay.
func (d *Document) Remove(in, child *Value) error {
	children := in.children()
	i := slices.Index(children, child)
	start, comma := d.startOf(in, i), d.commaAfter(child)
	before, after := d.text[:start], d.text[child.end:]
	if comma >= 0 {
		after = d.text[child.end:comma] + d.text[comma+1:]
	} else if i > 0 {
		comma = d.commaAfter(children[i-1])
		before = before[:comma] + before[comma+1:]
	}
	// A line break stays if something else is on the child's line, since the line above may end in a comment.
	trimmed := strings.TrimRight(before, space)
	if strings.TrimSpace(firstLine(after)) == "" || !strings.ContainsAny(before[len(trimmed):], "\r\n") {
		before = trimmed
	}
	if rest := strings.TrimLeft(after, space); len(before) == in.start+1 && len(rest) == len(d.text)-in.end+1 {
		after = rest
	}
	return d.set(before + after)
}
