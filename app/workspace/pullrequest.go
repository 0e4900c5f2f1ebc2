package workspace

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"porthole/app/afterturn"
	"porthole/app/project/checkpoints"
	"porthole/internal/text"
)

// PullRequestEvidence is what was found after each of the thread's turns, as Markdown. It leaves out the turns that
// are undone, and says so where the files are not those that were tested.
func (t *Thread) PullRequestEvidence(ctx context.Context) (string, error) {
	state, err := t.history().Read()
	if err != nil {
		return "", err
	}
	entries, err := t.threads.Entries(t.ID, 0, math.MaxInt32)
	if err != nil {
		return "", err
	}
	var parts []string
	var last *checkpoints.Turn
	skipping := false
	for _, entry := range entries {
		results, ok := ResultsCard.Read(entry)
		heading := "Tested again"
		if turn := state.Turn(results.Turn); turn != nil {
			summary := summarise(state, *turn)
			if skipping = summary.Undone; !skipping {
				last = turn
			}
			heading = fmt.Sprintf("%s (%s)", turn.Title, text.Plural(summary.Count, "file"))
			if summary.Undo != 0 {
				heading += ", partly undone since"
			}
		}
		if ok && !skipping && (results.Turn != 0 || len(results.Lines) > 0) {
			parts = append(parts, "**"+t.asMarkdown(heading)+"**\n\n"+t.evidenceList(results))
		}
	}
	if last == nil {
		return "", errors.New("No turn of this thread has changed a file, so there is no evidence to copy.")
	}
	if changed, err := t.history().ChangedSince(ctx, *last); err != nil {
		return "", err
	} else if changed {
		parts = append(parts, "Files have changed since the last of these turns, so this is not evidence of the code as it is now.")
	}
	return "## Evidence\n\nWhat Porthole found after each turn, oldest first.\n\n" + strings.Join(parts, "\n\n") + "\n", nil
}

var stateMarks = map[afterturn.State]string{afterturn.Passed: "✅ ", afterturn.Failed: "❌ ", afterturn.Warning: "⚠️ ", afterturn.Changed: "🔶 "}

func (t *Thread) evidenceList(results afterturn.Results) string {
	var list []string
	add := func(start, words string) {
		if words != "" {
			list = append(list, start+t.asMarkdown(words))
		}
	}
	for _, line := range results.Lines {
		words := line.Text + line.Code + line.Rest
		if line.State == afterturn.Running {
			line.Aside = "not finished"
		}
		if line.Aside != "" {
			words += " (" + line.Aside + ")"
		}
		add("- "+stateMarks[line.State], words)
		add("  - ", line.Detail)
		if e := line.Evidence; e != nil {
			for _, finding := range e.Findings {
				if finding.Choice == afterturn.Accepted || finding.Choice == afterturn.Ignored {
					add("  - ", fmt.Sprintf("%s (%s)", finding.Line(), finding.Choice))
				} else {
					add("  - ", finding.Line())
				}
			}
			if e.More > 0 {
				add("  - ", fmt.Sprintf("And %d more", e.More))
			}
			for _, fault := range e.Existing {
				add(map[bool]string{true: "  - ", false: "  - Already there: "}[line.IsFirstLook()], fault)
			}
			for _, skipped := range e.Skipped {
				add("  - Not walked: ", skipped.Flow+": "+skipped.Why)
			}
			for _, note := range e.Notes {
				add("  - ", note)
			}
		}
	}
	if len(list) == 0 {
		return "- Not tested."
	}
	return strings.Join(list, "\n")
}

var markdownSign = regexp.MustCompile("[\\\\`*_<>\\[\\]#|~&$]")

// asMarkdown keeps a page's words from becoming markup, or from calling on someone by their @name.
func (t *Thread) asMarkdown(words string) string {
	escaped := markdownSign.ReplaceAllString(text.Collapse(t.Redact(words)), `\$0`)
	return strings.ReplaceAll(escaped, "@", "@<!---->")
}
