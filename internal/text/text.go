// Package text shortens and flattens text for display.
package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Cut returns at most limit bytes of s, ending between characters. The result does not keep a long s in memory.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return strings.Clone(s[:limit])
}

// Clip is Cut with an ellipsis in place of what was left out.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Cut(s, limit) + "…"
}

// ClipRunes is Clip with a limit in characters.
func ClipRunes(s string, limit int) string {
	for at := range s {
		if limit--; limit < 0 {
			return s[:at] + "…"
		}
	}
	return s
}

// ClipMiddle keeps the start and the end of s, limit bytes in all.
func ClipMiddle(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	gap := fmt.Sprintf("\n… %d bytes left out …\n", len(s)-limit)
	return strings.ToValidUTF8(s[:limit/2]+gap+s[len(s)-limit/2:], "")
}

// FirstLine returns the first line of s, clipped to limit characters.
func FirstLine(s string, limit int) string {
	line, _, more := strings.Cut(strings.TrimSpace(s), "\n")
	if more {
		line += " …"
	}
	return ClipRunes(line, limit)
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// OneLine replaces each line break, of any kind, with a space.
func OneLine(s string) string { return strings.ReplaceAll(lineBreaks.Replace(s), "\n", " ") }

// IndentFollowing indents every line but the first.
func IndentFollowing(s string) string {
	return strings.ReplaceAll(strings.TrimRight(lineBreaks.Replace(s), "\n"), "\n", "\n  ")
}

// Collapse trims s and replaces each run of white space with one space.
func Collapse(s string) string { return strings.Join(strings.Fields(s), " ") }

// Plural counts a regular noun: "1 step", "2 steps".
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
