package report

import (
	"fmt"
	"strings"
	"unicode"

	"porthole/journeys/replay"
)

var marks = map[replay.Status]string{
	replay.Passed: "✓", replay.Failed: "✗", replay.Error: "!", replay.Skipped: "–", replay.Tolerated: "~",
}

// Lines is one result for a terminal: a line, and its details indented.
func Lines(r replay.Result) string {
	head := fmt.Sprintf("%s %-6s %s", marks[r.Status], r.Status, r.Title())
	if r.Base != "" {
		head += fmt.Sprintf("  %d ms  %s", r.Ms, r.Base)
	}
	lines := []string{Printable(head)}
	for _, detail := range r.Details() {
		lines = append(lines, "    "+Printable(detail))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Printable keeps text from a page or a file on one line, and from sending commands to the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
