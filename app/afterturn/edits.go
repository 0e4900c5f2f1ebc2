package afterturn

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"porthole/app/project"
	"porthole/internal/jsonc"
	"porthole/journeys"
	"porthole/journeys/library"
)

// tests is what a project is tested by: each journey by its file, and the checks.
type tests map[string]test

type test struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// Claims counts what must hold, and Allowed the errors that are let through.
	Claims  int `json:"claims"`
	Allowed int `json:"allowed"`
}

func journeyTest(entry library.Entry, text string) test {
	t := test{Title: "the journey " + entry.Name, Text: text}
	if entry.Journey == nil || entry.Disabled() {
		return t
	}
	t.Allowed = len(entry.Journey.AllowErrors)
	for _, step := range journeys.Walk(entry.Journey.Steps) {
		if step.AllowFailure || step.SkipIfMissing || step.Action == journeys.Group {
			t.Allowed++
		} else if step.Action == journeys.Expect || step.Action == journeys.Use {
			t.Claims++
		}
	}
	return t
}

func readTests(dir string) tests {
	found := tests{}
	lib := library.New(dir)
	for _, entry := range append(lib.List(), lib.Logins()...) {
		data, _ := jsonc.ReadFile(filepath.Join(dir, entry.File))
		found[entry.File] = journeyTest(entry, strings.ToValidUTF8(string(data), "\ufffd"))
	}
	config, _ := project.Load(dir)
	var checks strings.Builder
	for _, command := range project.Commands(dir, config.Checks...) {
		checks.WriteString(command.String() + "\n")
	}
	if checks.Len() > 0 {
		found[project.ConfigFile] = test{Title: "the checks", Text: checks.String(), Claims: len(config.Checks)}
	}
	return found
}

// showEditedTests keeps an agent from getting to green by weakening a test unseen. It runs however the turn ended.
func (r *round) showEditedTests(context.Context) {
	if !r.Test || r.memory.Tests == nil {
		return
	}
	before, after := r.memory.Tests, readTests(r.options.Dir)
	all := maps.Clone(after)
	maps.Copy(all, before)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		old, existed := before[file]
		now, exists := after[file]
		line := Line{State: Warning, Diff: hunks(old.Text, now.Text)}
		weaker := now.Claims < old.Claims || now.Allowed > old.Allowed
		switch {
		case !existed:
			line.State, line.Text, weaker = Note, "This turn added "+now.Title, false
		case !exists:
			line.Text = "This turn deleted " + old.Title
		case weaker:
			line.Text = "This turn weakened " + old.Title
		case old.Text != now.Text:
			line.Text = "This turn edited " + old.Title
		default:
			continue
		}
		// The person may have asked for it in their own message. Nobody asks for it in an automatic fix.
		if weaker && r.Automatic && r.Completed {
			r.fail(line, line.Text+" ("+file+"). Put it back and fix the app. If the person asked for this behaviour to go, say so.\n"+line.Diff)
		} else {
			r.card.show(line)
		}
		r.changed, r.testing = r.Completed, r.Completed // even if git ignores the file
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
