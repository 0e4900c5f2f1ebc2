package verify

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"porthole/journeys"
)

// What a flow added when it was remembered is still in the data. If its name must be unique, the app now refuses the
// write, and the code behind it is never reached.

const mostVariations = 3

// refusal says how a write was answered, if that is not how it was answered when it was remembered.
func refusal(step Step, seen *Observation) (status string) {
	for request := range seen.Requests {
		if answer := request[strings.LastIndexByte(request, ' ')+1:]; isWrite(request) {
			if step.Answer == 0 || answer == fmt.Sprint(step.Answer) {
				return ""
			}
			status = max(status, answer)
		}
	}
	return status
}

// firstRefused returns the number of a walk's first step whose write went otherwise, or 0.
func firstRefused(flow Flow, walk Walk) int {
	for _, seen := range walk.Seen {
		if flow.Kind == Remembered && refusal(flow.Steps[seen.Step-1], &seen) != "" {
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
		varied := Record{Flow: record.Flow}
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
