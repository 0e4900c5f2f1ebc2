package redact

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"
)

// A form finds one value however its punctuation is escaped. Addresses, JSON and HTML each escape other characters,
// and are nested in one another, so every character is matched in all its spellings.
type form struct {
	value string
	// anchor is the longest part that is never escaped. Text without it is not searched.
	anchor  string
	pattern func() *regexp.Regexp
}

var neverEscaped = regexp.MustCompile(`[A-Za-z0-9]+`)

func newForm(value string) form {
	f := form{value: value}
	for _, run := range neverEscaped.FindAllString(value, -1) {
		if len(run) > len(f.anchor) {
			f.anchor = run
		}
	}
	f.pattern = sync.OnceValue(func() *regexp.Regexp {
		var source strings.Builder
		for _, char := range strings.ToValidUTF8(value, "\uFFFD") {
			source.WriteString(spellings(char))
		}
		return regexp.MustCompile(source.String())
	})
	return f
}

func (f form) hide(text string) string {
	switch {
	case len(text) < len(f.value) || !strings.Contains(text, f.anchor):
		return text
	case f.anchor == f.value:
		return strings.ReplaceAll(text, f.value, Hidden)
	}
	return f.pattern().ReplaceAllLiteralString(text, Hidden)
}

var (
	entityNames  = map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}
	shortEscapes = map[rune]string{'\n': "n", '\r': "r", '\t': "t"}
)

func spellings(char rune) string {
	if isLetter(char) || char >= '0' && char <= '9' {
		return string(char)
	}
	const backslashes = `(?:\\|%(?:25)?5C)`
	var percent, units string
	for _, b := range []byte(string(char)) {
		percent += fmt.Sprintf(`%%(?:25)?%02X`, b)
	}
	for _, unit := range utf16.Encode([]rune{char}) {
		units += fmt.Sprintf(`%s+u%04X`, backslashes, unit)
	}
	escapes := []string{units, backslashes + `*` + percent, fmt.Sprintf(`&#0*%d;|&#x0*%X;`, char, char)}
	if name, ok := entityNames[char]; ok {
		escapes = append(escapes, "&"+name+";")
	}
	if letter, ok := shortEscapes[char]; ok {
		escapes = append(escapes, backslashes+"+"+letter)
	}
	if char == ' ' {
		escapes = append(escapes, `\+|%2B`)
	}
	return `(?:(?i:` + strings.Join(escapes, "|") + `)|\\*` + regexp.QuoteMeta(string(char)) + `)`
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
			if own := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]; len(own) >= 6 {
				encodings = append(encodings, own)
			}
		}
	}
	return encodings
}
