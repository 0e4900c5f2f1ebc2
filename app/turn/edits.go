package turn

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"porthole/app/project"
	"porthole/app/threads"
	"porthole/internal/jsonc"
	"porthole/journeys/library"
)

// tests is what a project is tested by: each journey by its file, and the checks.
type tests map[string]test

type test struct{ title, text string }

func readTests(dir string) tests {
	found := tests{}
	lib := library.New(dir)
	for _, entry := range append(lib.List(), lib.Logins()...) {
		data, _ := jsonc.ReadFile(filepath.Join(dir, entry.File))
		found[entry.File] = test{"the journey " + entry.Name, strings.ToValidUTF8(string(data), "\ufffd")}
	}
	config, _ := project.Load(dir)
	var checks strings.Builder
	for _, command := range project.Commands(dir, config.Checks...) {
		checks.WriteString(command.String() + "\n")
	}
	if checks.Len() > 0 {
		found[project.ConfigFile] = test{"the checks", checks.String()}
	}
	return found
}

// showEditedTests keeps an agent from getting to green by weakening a test unseen. It runs however the turn ended.
func (r *round) showEditedTests(context.Context) {
	if !r.enabled || r.memory.tests == nil {
		return
	}
	before, after := r.memory.tests, readTests(r.thread.Folder)
	all := maps.Clone(after)
	maps.Copy(all, before)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		old, existed := before[file]
		now, exists := after[file]
		line := Line{State: Warning, Diff: hunks(old.text, now.text)}
		switch {
		case !existed:
			line.State, line.Text = Note, "This turn added "+now.title
		case !exists:
			line.Text = "This turn deleted " + old.title
		case old.text != now.text:
			line.Text = "This turn edited " + old.title
		default:
			continue
		}
		r.card.show(line)
		r.testing = r.outcome == threads.Completed // even if git ignores the file
	}
}

func hunks(before, after string) string {
	const longest = 64 << 10
	diff := udiff.Unified("before", "after", before, after)
	diff = diff[max(0, strings.Index(diff, "@@")):]
	if len(diff) > longest {
		diff = strings.ToValidUTF8(diff[:longest], "") + "\n… the rest is too long to show"
	}
	return diff
}
