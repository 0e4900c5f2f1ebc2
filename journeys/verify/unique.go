package verify

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"porthole/browserpane/outline"
	"porthole/journeys"
)

// What a flow added when it was remembered is still in the data. If its name must be unique, the app now refuses the
// write, and the code behind it is never reached.

const mostVariations = 3

var saysTaken = regexp.MustCompile(`(?i)\balready (been )?(exists?|taken|used|in use|registered)|\bis taken\b|must be unique|\bduplicate (key|entry|name|value)`)

// refusal says what shows that the write of the last step that was seen was refused, or is "".
func refusal(flow Flow, seen []Observation) string {
	last := &seen[len(seen)-1]
	step, status, asBefore := flow.Steps[last.Step-1], "", false
	for request := range last.Requests {
		if _, answer := splitStatus(request); isWrite(request) {
			status, asBefore = max(status, answer), asBefore || step.Answer == 0 || answer == fmt.Sprint(step.Answer)
		}
	}
	switch {
	case status == "" || len(seen) < 2:
		return ""
	case !asBefore:
		return fmt.Sprintf("its write is now answered %s, not %d", status, step.Answer)
	case step.Answer >= http.StatusBadRequest:
		return "" // the refusal is what was being tried
	}
	// Many apps refuse with the status of a success, and say so only on the page.
	previous := &seen[len(seen)-2]
	for _, line := range last.Lines {
		if saysTaken.MatchString(line.Name) && !slices.Contains(previous.Lines, line) {
			return "the page now says " + brief(line, outline.Line{})
		}
	}
	if last.Step < len(flow.Steps) && routeOf(last.URL) == routeOf(previous.URL) {
		if next := flow.Steps[last.Step].Page; next != "" && step.Page != "" && routeOf(next) != routeOf(step.Page) {
			return "it no longer leads to " + next
		}
	}
	return ""
}

// firstRefused returns the number of a walk's first step whose write went otherwise, or 0.
func firstRefused(flow Flow, walk Walk) int {
	for i, seen := range walk.Seen {
		if flow.Kind == Remembered && refusal(flow, walk.Seen[:i+1]) != "" {
			return seen.Step
		}
	}
	return 0
}

var firstWord = regexp.MustCompile(`^\pL+`)

// withNewValues gives a flow's refused writes one value each that the data does not have yet, where that helps.
func (w *walker) withNewValues(ctx context.Context, record *Record, walk Walk) Walk {
	refused, tries := firstRefused(record.Flow, walk), 0
	for i := 0; i < refused && tries < mostVariations && w.Restores; i++ {
		steps := slices.Clone(record.Flow.Steps)
		do := &steps[i].Do
		_, secret := do.Credential()
		sentBefore := slices.ContainsFunc(steps[i:refused-1], func(s Step) bool { return s.Writes })
		if do.Action != journeys.Fill && do.Action != journeys.Type || secret || sentBefore || !firstWord.MatchString(do.Val()) || do.Val() == "true" || do.Val() == "false" {
			continue
		}
		do.Value = new(firstWord.ReplaceAllString(do.Val(), "${0}x"))
		varied := *record
		varied.Flow.Steps = steps
		_, walked, err := w.walk(ctx, []Record{varied}, nil)
		again := walked[record.Flow.ID]
		next := firstRefused(varied.Flow, again)
		if tries++; err == nil && stops(again) <= stops(walk) && len(again.Seen) >= len(walk.Seen) && (next == 0 || next > refused) {
			record.Flow, walk, refused, tries = varied.Flow, again, next, 0
		}
	}
	return walk
}
