package verify

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/text"
)

// Coverage says how much of what changed since the baseline the walk has run.
type Coverage struct {
	Files []ChangedFile `json:"files"`
	// Partial is set if more may have run than was counted.
	Partial bool `json:"partial,omitempty"`
	// Caught is set if the app caught an exception, which may have cut short code that counts as run.
	Caught bool `json:"caught,omitempty"`
}

// A ChangedFile has Ran only if all the code on its changed lines did.
type ChangedFile struct {
	File string `json:"file"`
	Ran  bool   `json:"ran"`
	// Unreached are the changed lines of which nothing ran, and Partly those of which some did. Each is a first and a last line.
	Unreached [][]int `json:"unreached,omitempty"`
	Partly    [][]int `json:"partly,omitempty"`
	// Thrown are those in a try block that ended in an exception each time.
	Thrown [][]int `json:"thrown,omitempty"`
	// Unknown is set for server code, and for all else that cannot be traced to a script that a page loaded.
	Unknown bool `json:"unknown,omitempty"`
}

// Missed reports whether some of its changed code did not run, or was cut short.
func (f ChangedFile) Missed() bool { return len(f.Unreached)+len(f.Partly)+len(f.Thrown) > 0 }

// Missed reports whether any file was.
func (c *Coverage) Missed() bool { return c != nil && slices.ContainsFunc(c.Files, ChangedFile.Missed) }

// String reads "3 of 4 changed files ran; nothing reached src/Refund.tsx lines 40–58."
func (c *Coverage) String() string {
	ran := 0
	var unreached, partly, thrown, unknown []string
	for _, f := range c.Files {
		if f.Ran {
			ran++
		}
		if len(f.Unreached) > 0 {
			unreached = append(unreached, f.File+" "+sayLines(f.Unreached))
		}
		if len(f.Partly) > 0 {
			partly = append(partly, f.File+" "+sayLines(f.Partly))
		}
		if len(f.Thrown) > 0 {
			thrown = append(thrown, f.File+" "+sayLines(f.Thrown))
		}
		if f.Unknown {
			unknown = append(unknown, f.File)
		}
	}
	said := fmt.Sprintf("%d of %s ran", ran, text.Plural(len(c.Files), "changed file"))
	add := func(format string, items []string) {
		if len(items) > 0 {
			said += fmt.Sprintf(format, few(items, " and "))
		}
	}
	add("; nothing reached %s", unreached)
	add("; only part of %s ran", partly)
	add("; a caught exception may have skipped part of %s", thrown)
	add("; unknown for %s (not traced to a script that a page loaded)", unknown)
	if c.Caught && ran > 0 {
		said += "; the app caught an exception, so a function that counts as run may have stopped early"
	}
	if c.Partial && ran < len(c.Files) {
		said += "; what ran in another tab, or just before a move to another site, was not counted"
	}
	return said + "."
}

func sayLines(spans [][]int) string {
	var parts []string
	for _, span := range spans {
		if part := fmt.Sprint(span[0]); span[1] > span[0] {
			parts = append(parts, fmt.Sprint(part, "–", span[1]))
		} else {
			parts = append(parts, part)
		}
	}
	if len(spans) == 1 && spans[0][0] == spans[0][1] {
		return "line " + parts[0]
	}
	return "lines " + few(parts, ", ")
}

func few(items []string, between string) string {
	const most = 4
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], between), len(items)-most)
	}
	return strings.Join(items, between)
}
