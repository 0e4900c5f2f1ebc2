package redact

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// maxNesting is how many layers of escaping are undone, as for JSON in JSON in an address.
const maxNesting = 5

// A span is a range of bytes.
type span struct{ start, end int }

// A layer is text with some levels of its escapes undone. The library decoders will not do: they refuse text that is
// only partly escaped, and cannot say where a character came from.
type layer struct {
	text  string
	outer *layer
	// ends pairs the end of each decoded escape in text with its end in outer.text.
	ends [][2]int
}

// layers yields text as it is, then with one more level of escapes undone for as long as that changes it.
func layers(text string) iter.Seq[*layer] {
	return func(yield func(*layer) bool) {
		l := &layer{text: text}
		for depth := 0; l != nil && yield(l) && depth < maxNesting; depth++ {
			l = l.unescaped()
		}
	}
}

func (l *layer) unescaped() *layer {
	inner := &layer{outer: l}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(l.text); i++ {
		if c := l.text[i]; c != '%' && c != '\\' && c != '&' {
			continue
		}
		if plain, size := unescape(l.text[i:]); size > 0 {
			out.WriteString(l.text[copied:i])
			out.WriteString(plain)
			copied = i + size
			inner.ends = append(inner.ends, [2]int{out.Len(), copied})
			i = copied - 1
		}
	}
	if copied == 0 {
		return nil
	}
	inner.text = out.String() + l.text[copied:]
	return inner
}

// original returns where a span of the layer is in the text that it came from.
func (l *layer) original(s span) span {
	for ; l.outer != nil; l = l.outer {
		for _, at := range []*int{&s.start, &s.end} {
			if n := sort.Search(len(l.ends), func(i int) bool { return l.ends[i][0] > *at }); n > 0 {
				*at += l.ends[n-1][1] - l.ends[n-1][0]
			}
		}
	}
	return s
}

// unescape decodes the escape of an address, JSON or HTML that begins text. size is 0 if there is none.
func unescape(text string) (plain string, size int) {
	switch {
	case len(text) < 2:
	case text[0] == '%':
		if b, ok := hexAt(text, 1, 2); ok {
			return string([]byte{byte(b)}), 3
		}
	case text[0] == '&':
		if end := strings.IndexByte(text[:min(len(text), 12)], ';'); end > 0 && !strings.Contains(text[1:end], "&") {
			if plain = html.UnescapeString(text[:end+1]); len(plain) <= 4 && plain != text[:end+1] {
				return plain, end + 1
			}
		}
	case text[1] == 'u':
		first, ok := hexAt(text, 2, 4)
		if second, paired := hexAt(text, 8, 4); ok && paired && utf16.IsSurrogate(first) && text[6:8] == `\u` {
			return string(utf16.DecodeRune(first, second)), 12
		} else if ok {
			return string(first), 6
		}
	case text[1] == 'x':
		if b, ok := hexAt(text, 2, 2); ok {
			return string([]byte{byte(b)}), 4
		}
	default:
		if i := strings.IndexByte(`nrt"'/\`, text[1]); i >= 0 {
			return "\n\r\t\"'/\\"[i : i+1], 2
		}
	}
	return "", 0
}

func hexAt(text string, start, digits int) (rune, bool) {
	if len(text) < start+digits {
		return 0, false
	}
	n, err := strconv.ParseUint(text[start:start+digits], 16, 16)
	return rune(n), err == nil
}

// spellings lists a value as layers may show it: what reads as an escape in the value itself is undone there too.
func spellings(value string) []string {
	var all []string
	for l := range layers(value) {
		all = append(all, l.text)
	}
	// Forms on older pages are sent in this encoding.
	if legacy, err := charmap.Windows1252.NewEncoder().String(value); err == nil && legacy != value {
		all = append(all, legacy)
	}
	return all
}

// binaryEncodings lists a value in hex and base64.
func binaryEncodings(value string) []string {
	hexed := hex.EncodeToString([]byte(value))
	encodings := []string{hexed, strings.ToUpper(hexed)}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		encodings = append(encodings, alphabet.EncodeToString([]byte(value)))
		// Inside longer data a value can start at any of three offsets. Each keeps the characters that it alone decides.
		for offset := range 3 {
			encoded := alphabet.EncodeToString(append(make([]byte, offset), value...))
			encodings = append(encodings, encoded[(offset*8+5)/6:(offset+len(value))*8/6])
		}
	}
	slices.Sort(encodings)
	return slices.Compact(encodings)
}
