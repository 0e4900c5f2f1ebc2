package gateway

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

func oneLine(text string) string {
	return strings.ReplaceAll(lineBreaks.Replace(text), "\n", " ")
}

func indentFollowing(text string) string {
	return strings.ReplaceAll(strings.TrimRight(lineBreaks.Replace(text), "\n"), "\n", "\n  ")
}

// clip shortens text to about limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
