package gateway

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/internal/text"
	"porthole/journeys"
)

// describe names a step for the person, with names for its refs and without what it types.
func (b *batch) describe(step journeys.Step) string {
	step = step.WithAccountAsValue()
	step.Target = b.named(step.Target)
	if step.To != nil {
		step.To = &journeys.Destination{Target: b.named(step.To.Target), X: step.To.X, Y: step.To.Y}
	}
	if step.Value != nil && (step.Action == journeys.Expect || step.Action == journeys.Wait) {
		step.Value = new("…") // it may be checked against a password field
	}
	if address, err := url.Parse(step.URL); err == nil && address.User != nil {
		address.User = nil
		step.URL = address.String()
	}
	if step.Action == journeys.Upload {
		return step.String() + ": " + strings.Join(step.Files, ", ")
	}
	return step.String()
}

func (b *batch) named(target browserpane.Target) browserpane.Target {
	if name := b.names.Describe(target.Ref); name != "" {
		return browserpane.Target{Ref: name}
	}
	if target.Within != nil {
		target.Within = new(b.named(*target.Within))
	}
	return target
}

// typedValue completes the description of a step that types, once its field is known to hold no password.
func typedValue(step journeys.Step) string {
	if step.Value == nil || !step.Enters() {
		return ""
	}
	return " with " + browserpane.Quote(step.Val())
}

// question describes the batch for the person. It fails if the first step is sure to, so as not to ask for nothing.
func (b *batch) question(page *browserpane.Page) (Question, error) {
	outline, err := page.Outline(b.ctx, browserpane.Target{})
	_, notLocal := errors.AsType[*browserpane.NotLocalError](err)
	first := b.steps[0]
	if needsPage := first.Asks() && first.Action != journeys.Login && first.Action != journeys.Use && first.Action != journeys.Mock; needsPage && (notLocal || errors.Is(err, browserpane.ErrNoPage)) {
		return Question{}, err
	}
	if outline != nil {
		b.names = outline
	}

	var sentences []string
	samePage := outline != nil // only then can a later step's field be inspected now
	for _, step := range b.steps {
		sentence := b.describe(step)
		if typed := typedValue(step); typed != "" && samePage && !step.Target.Empty() {
			if field, err := page.Inspect(b.ctx, step.Target); err == nil && field.Count == 1 && !field.Password {
				sentence += typed
			}
		}
		samePage = samePage && step.Action == journeys.Fill
		sentences = append(sentences, text.Clip(page.Redact(sentence), 200))
	}
	detail := strings.Join(sentences, ", then ")
	what := "click and type"
	if slices.ContainsFunc(b.steps, func(s journeys.Step) bool { return s.Action == journeys.Mock }) {
		what = "click, type and mock requests"
	}
	return agentWants(what+b.onSites(page), strings.ToUpper(detail[:1])+detail[1:]), nil
}

// onSites names the hosts that the steps will act on, such as " on localhost:5173".
func (b *batch) onSites(page *browserpane.Page) string {
	var hosts []string
	current := page.State().URL
	for _, step := range b.steps {
		if step.Action == journeys.Open {
			current, _ = journeys.Performer{Page: page, BaseURL: current}.Address(step.URL)
		}
		if address, err := url.Parse(current); err == nil && step.Asks() && address.Host != "" && !slices.Contains(hosts, address.Host) {
			hosts = append(hosts, address.Host)
		}
	}
	if len(hosts) == 0 {
		return " in the browser"
	}
	return " on " + strings.Join(hosts, " and ")
}
