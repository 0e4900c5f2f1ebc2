package redact

import (
	"slices"
	"strings"
)

// keySize is the length of the shortest text that is searched for.
const keySize = 6

// A needle is one spelling of a secret.
type needle struct {
	text   string
	secret *secret
	// enough is how much of its beginning gives it away.
	enough int
}

// An index finds any number of needles in one pass over a text.
type index struct {
	byStart map[string][]needle
	// starts counts the needles by a hash of their first bytes, which saves most look-ups in byStart.
	starts [1 << 12]uint16
}

// Forms send a space as a plus, so the two are compared as one.
func fold(c byte) byte {
	if c == '+' {
		return ' '
	}
	return c
}

func keyOf(text string) string { return strings.ReplaceAll(text[:keySize], "+", " ") }

func hashOf(text string) uint32 {
	return (uint32(fold(text[0])) | uint32(fold(text[1]))<<8 | uint32(fold(text[2]))<<16 | uint32(fold(text[5]))<<24) * 2654435761 >> 20
}

func (x *index) add(s *secret) {
	if x.byStart == nil {
		x.byStart = map[string][]needle{}
	}
	for _, n := range s.needles {
		x.byStart[keyOf(n.text)] = append(x.byStart[keyOf(n.text)], n)
		x.starts[hashOf(n.text)]++
	}
}

func (x *index) remove(s *secret) {
	for _, n := range s.needles {
		key := keyOf(n.text)
		if x.byStart[key] = slices.DeleteFunc(x.byStart[key], func(other needle) bool { return other.secret == s }); len(x.byStart[key]) == 0 {
			delete(x.byStart, key)
		}
		x.starts[hashOf(n.text)]--
	}
}

// find reports the longest accepted match at each place. A match may be only the beginning of its needle.
func (x *index) find(text string, accept func(n needle, match span) bool, found func(span)) {
	for i := 0; len(x.byStart) > 0 && i+keySize <= len(text); i++ {
		if x.starts[hashOf(text[i:])] == 0 {
			continue
		}
		end := i
		for _, n := range x.byStart[keyOf(text[i:])] {
			size := keySize
			for size < len(n.text) && i+size < len(text) && fold(n.text[size]) == fold(text[i+size]) {
				size++
			}
			if i+size > end && accept(n, span{i, i + size}) {
				end = i + size
			}
		}
		if end > i {
			found(span{i, end})
			i = end - 1
		}
	}
}
