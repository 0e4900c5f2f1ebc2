package gateway

import (
	"encoding/json"
	"sync"

	"porthole/browserpane/outline"
	"porthole/journeys"
)

// repeatLimit is how often a step may change nothing before the reply warns.
const repeatLimit = 3

// seen is what the agent has been shown, so that a reply can give only what is new.
type seen struct {
	mu      sync.Mutex
	outline *outline.Outline
	// reported is how far into the pane's history the replies have come.
	reported int
	// noEffect counts each step since the page last changed.
	noEffect map[string]int
}

func (s *seen) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outline, s.reported, s.noEffect = nil, 0, nil
}

func (s *seen) lastOutline() *outline.Outline {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.outline
}

func (s *seen) replaceOutline(outline *outline.Outline) (previous *outline.Outline) {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous, s.outline = s.outline, outline
	return previous
}

// markReported records the history as reported up to now. It returns where the last reply stopped, or else callStart.
func (s *seen) markReported(callStart, now int) (after int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if after = min(s.reported, callStart); after == 0 {
		after = callStart
	}
	s.reported = now
	return after
}

// An attempt is a step that was performed, with or without success.
type attempt struct {
	step            journeys.Step
	changed, failed bool
}

// repeats returns the step that has most often changed nothing. A step counts as a change only if the outline differs
// too, since a page may redraw itself as it was.
func (s *seen) repeats(attempts []attempt, outlineChanged bool) (step journeys.Step, times int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range attempts {
		reads := a.step.Action == journeys.Expect || a.step.Action == journeys.Wait || a.step.Action == journeys.Extract
		switch {
		case reads && !a.failed:
		case a.changed && outlineChanged, len(s.noEffect) > 1000:
			s.noEffect, times = nil, 0
		default:
			if s.noEffect == nil {
				s.noEffect = map[string]int{}
			}
			key, _ := json.Marshal(a.step) // a decoded step always encodes
			s.noEffect[string(key)]++
			if s.noEffect[string(key)] > times {
				step, times = a.step, s.noEffect[string(key)]
			}
		}
	}
	return step, times
}
