package draft

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/journeys"
)

// Options say how a draft becomes a journey.
type Options struct {
	Name, Description string
	// From is the first step to keep. Zero keeps all.
	From int
	// GateSubmits gates every step that submits, not only those that destroy or pay.
	GateSubmits bool
}

// Errors that say what a draft lacks.
var (
	ErrEmpty   = errors.New("the draft has no steps")
	ErrNoCheck = errors.New("a journey needs at least one expect step, or it would pass whatever the app does")
)

// Compile turns the draft into a journey, always in the same way. The notes say what it changed, and which steps are fragile.
// hasChecks reports whether a journey that the draft uses has an expect of its own.
func (d Draft) Compile(o Options, hasChecks func(name string) bool) (j *journeys.Journey, notes []string, err error) {
	switch {
	case strings.TrimSpace(o.Name) == "":
		return nil, nil, errors.New("a journey needs a name")
	case strings.TrimSpace(o.Description) == "":
		return nil, nil, errors.New("a journey needs a description: one sentence on what it proves")
	case len(d.Items) == 0:
		return nil, nil, ErrEmpty
	}
	from := cmp.Or(o.From, 1)
	if err := d.has(from, from); err != nil {
		return nil, nil, err
	}
	j = &journeys.Journey{}
	if d.Source != nil {
		*j = d.Source.Header
	}
	j.Version, j.Name, j.Description, j.Origin = journeys.Version, strings.TrimSpace(o.Name), strings.TrimSpace(o.Description), d.Origin

	items, dropped := withoutIdle(d.Items[from-1:])
	if dropped > 0 {
		notes = append(notes, fmt.Sprintf("dropped %d of the steps, which did nothing", dropped))
	}
	for _, step := range d.Missed {
		reason := "no lasting target was found for it"
		if check, ok := strings.CutSuffix(step, HeldSecret); ok {
			step, reason = check, "an assertion cannot hold a secret"
		}
		notes = append(notes, "warning: "+step+" is not in the journey: "+reason)
	}
	// A narrow pane may show another layout than the default size does, so the first input's size is kept.
	sized := slices.IndexFunc(items, func(item Item) bool { return item.Step.Action == journeys.Viewport || item.Viewport != "" })
	if d.Source == nil && sized >= 0 && items[sized].Step.Action != journeys.Viewport {
		j.Viewport = items[sized].Viewport
	}
	items = withStart(items, d.Origin)
	for i, item := range items {
		if !item.Step.Gate && !item.Step.AllowFailure && (o.GateSubmits && item.Submits || !item.Reviewed && risky(items, i)) {
			item.Step.Gate = true
			notes = append(notes, fmt.Sprintf("step %d, %s, is gated", i+1, item.Step))
		}
		if item.Warning != "" {
			notes = append(notes, fmt.Sprintf("warning: step %d, %s: %s", i+1, item.Step, item.Warning))
		}
		j.Steps = append(j.Steps, item.Step)
	}
	if !Asserts(j.Steps, hasChecks) {
		return nil, nil, ErrNoCheck
	}

	used := placeholders(j.Steps)
	j.Params = map[string]string{}
	maps.Copy(j.Params, d.Params)
	for _, name := range slices.Sorted(maps.Keys(d.Params)) {
		if !used[name] {
			delete(j.Params, name)
			notes = append(notes, fmt.Sprintf("dropped the unused parameter %q", name))
		}
	}
	for _, item := range items {
		for _, name := range item.Params {
			if _, declared := j.Params[name]; !declared && !journeys.Any(j.Steps, func(s journeys.Step) bool { return s.As == name }) {
				j.Params[name] = ""
			}
		}
	}
	return j, notes, journeys.ValidateSteps(j.Steps)
}

// Asserts reports whether steps have an expect, or use a journey that has one.
func Asserts(steps []journeys.Step, hasChecks func(name string) bool) bool {
	return journeys.Any(steps, func(s journeys.Step) bool {
		return s.Action == journeys.Expect || s.Action == journeys.Use && hasChecks(s.Val())
	})
}

// Needless reports whether an item did nothing that the app or the next step would miss.
func (d Draft) Needless(i int) bool {
	if i+1 == len(d.Items) {
		return d.Items[i].Idle
	}
	// A click that only moved the focus still matters to keys that follow it.
	next := d.Items[i+1].Step
	takesFocus := (next.Enters() || next.Action == journeys.Press) && next.Target.Empty()
	return d.Items[i].Idle && !takesFocus
}

func withoutIdle(items []Item) (kept []Item, dropped int) {
	for i, item := range items {
		step := item.Step
		var next journeys.Step
		if i+1 < len(items) {
			next = items[i+1].Step
		}
		switch {
		case item.Reviewed:
		case Draft{Items: items}.Needless(i),
			step.Action == journeys.Extract && step.As == "",
			step.Action == journeys.Open && next.Action == journeys.Open && step.URL == next.URL && step.Value == nil:
			dropped++
			continue
		}
		kept = append(kept, item)
	}
	return kept, dropped
}

// withStart opens the page that the first step was made on, since a replay begins on a blank one.
func withStart(items []Item, origin string) []Item {
	for _, item := range items {
		switch item.Step.Action {
		case journeys.Viewport, journeys.Emulate, journeys.Mock:
			continue
		case journeys.Open, journeys.Login, journeys.Use:
			return items
		}
		if journeys.Origin(item.Page) == "" {
			return items
		}
		open := journeys.Step{Action: journeys.Open, URL: journeys.Relative(item.Page, origin)}
		start, asItIs := Item{Step: open.Literal()}, func(text string) string { return text }
		start.SecretsAsParams(asItIs, asItIs) // Page has them hidden already
		return append([]Item{start}, items...)
	}
	return items
}
