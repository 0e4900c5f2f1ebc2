package workbench

import (
	"context"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/redact"
	"porthole/internal/text"
	"porthole/journeys"
)

// A Suggestion is a step that could follow from pointing at an element.
type Suggestion struct {
	Label string `json:"label"`
	// Text is the step in words, and JSON as in a file.
	Text     string    `json:"text"`
	JSON     string    `json:"json"`
	Editable *Editable `json:"editable,omitempty"`
}

// Editable is the field of a suggestion that the person is likely to change.
type Editable struct {
	Field string `json:"field"`
	Label string `json:"label"`
	Value string `json:"value"`
}

// Suggest lists the checks that hold for an element now, the likeliest first.
func (w *Workbench) Suggest(ctx context.Context, page *browserpane.Page, element browserpane.Target) ([]Suggestion, error) {
	var suggestions []Suggestion
	var held []journeys.Step
	offer := func(label string, options browserpane.DescribeOptions, step journeys.Step, editable *Editable) {
		options.Purpose = "check"
		if d, err := page.Describe(ctx, element, options); err == nil && len(d.Targets) > 0 {
			step.Target = withoutSecretTargets(page.Guard, d).Targets[0].Target
			if holdsSecret(page.Guard, step) || strings.Contains(step.Text+step.Val(), redact.Hidden) {
				return
			}
			if editable != nil {
				editable.Value = strings.ReplaceAll(editable.Value, "{{", "{{{{")
			}
			held = append(held, step.Literal())
			suggestions = append(suggestions, Suggestion{label, step.String(), step.Literal().JSON(), editable})
		}
	}
	d, err := page.Describe(ctx, element, browserpane.DescribeOptions{Purpose: "check", FactsOnly: true})
	if err != nil {
		return nil, err
	}
	expect := func(state string) journeys.Step { return journeys.Step{Action: journeys.Expect, State: state} }
	switch {
	case d.Checked != nil:
		state := map[bool]string{true: "checked", false: "unchecked"}[*d.Checked]
		offer("It is "+state, browserpane.DescribeOptions{}, expect(state), nil)
	case d.Value != nil:
		step := journeys.Step{Action: journeys.Expect, Value: d.Value}
		offer("It holds this value", browserpane.DescribeOptions{Reads: true}, step, &Editable{"value", "Value", *d.Value})
	case d.Text != "":
		text := firstWords(d.Text)
		offer("It shows this text", browserpane.DescribeOptions{Text: text}, expect(""), &Editable{"text", "Text", text})
	}
	offer("It is visible", browserpane.DescribeOptions{}, expect(""), nil)
	if d.Enabled != nil {
		state := map[bool]string{true: "enabled", false: "disabled"}[*d.Enabled]
		offer("It is "+state, browserpane.DescribeOptions{}, expect(state), nil)
	}
	if !d.Password && (d.Text != "" || d.Value != nil) {
		step := journeys.Step{Action: journeys.Extract, As: "result"}
		offer("Take what it shows, for later steps", browserpane.DescribeOptions{Reads: true}, step, &Editable{"as", "Name", step.As})
	}
	seen := pointed{held, d.Text, page.Address()}
	w.update(func() { w.pointed = seen })
	address := journeys.Step{Action: journeys.Expect, URL: journeys.Relative(page.Address(), page.Address())}
	address.URL, _, _ = strings.Cut(address.URL, "?")
	if holdsSecret(page.Guard, address) {
		return suggestions, nil
	}
	return append(suggestions, Suggestion{Label: "The page is at this address", Text: address.String(), JSON: address.Literal().JSON()}), nil
}

// pointed is what was true of an element when the person pointed at it. A toast is gone before they have chosen.
type pointed struct {
	held       []journeys.Step
	text, page string
}

// vouchesFor reports whether a step is one that held, perhaps under another name or with other words of the same text.
func (p pointed) vouchesFor(step journeys.Step) bool {
	return slices.ContainsFunc(p.held, func(held journeys.Step) bool {
		if held.Text != "" && strings.Contains(" "+text.Collapse(p.text)+" ", " "+text.Collapse(step.Text)+" ") {
			held.Text = step.Text
		}
		held.As = step.As
		return held.JSON() == step.JSON()
	})
}

// firstWords keeps a check of a long text short, and made of whole words.
func firstWords(text string) string {
	const most = 12
	words := strings.Fields(text)
	return strings.Join(words[:min(len(words), most)], " ")
}
