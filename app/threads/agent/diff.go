package agent

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"porthole/internal/text"
)

// Diff is a change to one file.
type Diff struct {
	// Path is from the thread's folder, for a file inside it.
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Patch holds the hunks of a unified diff.
	Patch string `json:"patch"`
}

func diff(dir, path, before, after string) Diff {
	// An agent often gives only the lines around its edit, where a missing last newline means nothing.
	lines := slices.Collect(strings.Lines(udiff.Unified("before", "after", withNewline(before), withNewline(after))))
	lines = lines[min(2, len(lines)):]
	change := Diff{Path: strings.TrimPrefix(path, dir+"/"), Patch: text.ClipMiddle(strings.Join(lines, ""), maxPatch)}
	for _, line := range lines {
		switch line[0] {
		case '+':
			change.Added++
		case '-':
			change.Removed++
		}
	}
	return change
}

func withNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
