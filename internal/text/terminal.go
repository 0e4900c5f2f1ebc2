package text

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Printable writes as \u001b what a terminal would take as a command: control characters other than tabs and line
// feeds, and those that reverse the text after them. In a JSON or JavaScript string the result means the same.
func Printable(s string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202d' || r == '\u202e' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// A PrintableWriter passes each write through Printable. A write must not end inside a character.
type PrintableWriter struct{ To io.Writer }

func (w PrintableWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.To, Printable(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
