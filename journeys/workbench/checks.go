package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
)

// provingMs is how long a check that is meant to be true now gets, unless it says otherwise.
const provingMs = 1000

// Prove runs a check or an extract, written as in a file, and returns it as an item for the draft.
func (w *Workbench) Prove(ctx context.Context, page *browserpane.Page, written journeys.Step) (draft.Item, error) {
	d := w.Draft()
	item := draft.Item{Step: written, Page: page.State().URL, Reviewed: true}
	values := map[string]string{}
	maps.Copy(values, d.Params)
	for _, earlier := range d.Items {
		if earlier.Step.As != "" && earlier.Took != nil {
			values[earlier.Step.As] = *earlier.Took
		}
	}
	step, err := written.Expand(values)
	if _, unknown := errors.AsType[*journeys.UnknownNameError](err); unknown {
		item.Warning = "it was not tried, since a name in it has no value yet"
		return item, nil
	}
	if err != nil {
		return item, err
	}
	step.Timeout = cmp.Or(step.Timeout, provingMs)
	outcome, err := journeys.Performer{Page: page, ProjectDir: w.library.Dir()}.Perform(ctx, step)
	if err != nil {
		return item, fmt.Errorf("%s is not true now: %w", page.RedactText(step.String()), err)
	}
	if text := written.JSON(); page.RedactText(text) != text {
		return item, errors.New("a check cannot hold a secret")
	}
	if step.Action == journeys.Extract {
		item.Took = &outcome.Value
	}
	return item, nil
}

// Insert adds a step to the draft as Draft.Insert does. A check or an extract at the end is tried first, and refused
// if it does not hold.
func (w *Workbench) Insert(ctx context.Context, page *browserpane.Page, at int, step journeys.Step) error {
	defer w.suspendRecording()()
	atEnd := at == 0 || at == len(w.Draft().Items)+1
	if !atEnd || !step.IsCheck() && step.Action != journeys.Extract {
		return w.Edit(func(d *draft.Draft) error { return d.Insert(at, step) })
	}
	if err := step.ValidateForFile(); err != nil {
		return err
	}
	item, err := w.Prove(ctx, page, step)
	if err != nil {
		return err
	}
	return w.Edit(func(d *draft.Draft) error { d.Record(item); return nil })
}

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
	offer := func(label string, wish browserpane.Wish, step journeys.Step, editable *Editable) {
		wish.Purpose = "check"
		if d, err := page.Describe(ctx, element, wish); err == nil && len(d.Targets) > 0 {
			step.Target = d.Targets[0].Target
			if editable != nil {
				editable.Value = strings.ReplaceAll(editable.Value, "{{", "{{{{")
			}
			suggestions = append(suggestions, Suggestion{label, step.String(), step.Literal().JSON(), editable})
		}
	}
	d, err := page.Describe(ctx, element, browserpane.Wish{Purpose: "check", FactsOnly: true})
	if err != nil {
		return nil, err
	}
	expect := func(state string) journeys.Step { return journeys.Step{Action: journeys.Expect, State: state} }
	switch {
	case d.Checked != nil:
		state := map[bool]string{true: "checked", false: "unchecked"}[*d.Checked]
		offer("It is "+state, browserpane.Wish{}, expect(state), nil)
	case d.Value != nil:
		step := journeys.Step{Action: journeys.Expect, Value: d.Value}
		offer("It holds this value", browserpane.Wish{Reads: true}, step, &Editable{"value", "Value", *d.Value})
	case d.Text != "":
		text := firstWords(d.Text)
		offer("It shows this text", browserpane.Wish{Text: text}, expect(""), &Editable{"text", "Text", text})
	}
	offer("It is visible", browserpane.Wish{}, expect(""), nil)
	if d.Enabled != nil {
		state := map[bool]string{true: "enabled", false: "disabled"}[*d.Enabled]
		offer("It is "+state, browserpane.Wish{}, expect(state), nil)
	}
	if !d.Password && (d.Text != "" || d.Value != nil) {
		step := journeys.Step{Action: journeys.Extract, As: "result"}
		offer("Take what it shows, for later steps", browserpane.Wish{Reads: true}, step, &Editable{"as", "Name", step.As})
	}
	address := journeys.Step{Action: journeys.Expect, URL: journeys.Relative(page.State().URL, page.State().URL)}
	address.URL, _, _ = strings.Cut(address.URL, "?")
	return append(suggestions, Suggestion{Label: "The page is at this address", Text: address.String(), JSON: address.Literal().JSON()}), nil
}

// firstWords keeps a check of a long text short, and made of whole words.
func firstWords(text string) string {
	const most = 12
	words := strings.Fields(text)
	return strings.Join(words[:min(len(words), most)], " ")
}

// SaveSignIn saves the page's signed-in state as a login. proof is a text that the page shows only while signed in.
func (w *Workbench) SaveSignIn(ctx context.Context, page *browserpane.Page, name, proof string) (warnings []string, err error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, errors.New("a login needs a name")
	}
	check := journeys.Step{Action: journeys.Expect, Target: browserpane.Target{Text: proof}}.Literal()
	if _, err := w.Prove(ctx, page, check); err != nil {
		return nil, err
	}
	state, err := page.SignIn(ctx)
	if err != nil {
		return nil, err
	}
	// The address that a provider sends the person back to carries codes that work once.
	origin := journeys.Origin(state.URL)
	path, _, _ := strings.Cut(journeys.Relative(page.Redact(state.URL), origin), "?")
	j := &journeys.Journey{
		Name: name, Description: "Signed in by hand.", Origin: origin, ByHand: true,
		Steps: []journeys.Step{journeys.Step{Action: journeys.Open, URL: path}.Literal(), check},
	}
	file, revision := library.FileFor(library.LoginsDir, name), ""
	if old := w.library.Read(file); old.Journey != nil && old.Journey.ByHand {
		revision = old.Revision // saving again is how an expired one is renewed
	}
	if _, err := w.library.Write(file, j, revision); err != nil {
		return nil, err
	}
	data, err := json.Marshal(state)
	if err != nil {
		return nil, err
	}
	if err := w.config.Secrets.SetState(ctx, library.Slug(name), string(data)); err != nil {
		warnings = append(warnings, fmt.Sprintf("The sign-in is remembered only until Porthole quits: %v.", err))
	}
	return warnings, nil
}
