package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/journeys"
)

// Steps count from 1 in every edit. An edit that fails changes nothing.

func checkRange(from, to, length int, where string) error {
	if from < 1 || to < from || to > length {
		if from == to {
			return fmt.Errorf("%s has %d steps, so there is no step %d", where, length, from)
		}
		return fmt.Errorf("%s has %d steps, so there are no steps %d to %d", where, length, from, to)
	}
	return nil
}

func (d *Draft) has(from, to int) error { return checkRange(from, to, len(d.Items), "the draft") }

// Replace puts another step in the place of step n.
func (d *Draft) Replace(n int, step journeys.Step) error {
	if err := cmp.Or(d.has(n, n), journeys.ValidateSteps([]journeys.Step{step})); err != nil {
		return err
	}
	old := d.Items[n-1]
	d.Items[n-1] = Item{Step: step, ByPerson: old.ByPerson, Page: old.Page, Submits: old.Submits, Reviewed: true}
	return nil
}

// Insert adds steps so that the first becomes step n. With n = 0 they go at the end.
func (d *Draft) Insert(n int, steps ...journeys.Step) error {
	if n = cmp.Or(n, len(d.Items)+1); n != len(d.Items)+1 {
		if err := d.has(n, n); err != nil {
			return err
		}
	}
	if len(d.Items)+len(steps) > MaxItems {
		return fmt.Errorf("a draft holds at most %d steps", MaxItems)
	}
	if err := journeys.ValidateSteps(steps); err != nil {
		return err
	}
	items := make([]Item, len(steps))
	for i, step := range steps {
		items[i] = Item{Step: step, Reviewed: true}
	}
	d.Items = slices.Insert(d.Items, n-1, items...)
	return nil
}

// Move makes step n step to.
func (d *Draft) Move(n, to int) error {
	if err := cmp.Or(d.has(n, n), d.has(to, to)); err != nil {
		return err
	}
	item := d.Items[n-1]
	d.Items = slices.Insert(slices.Delete(d.Items, n-1, n), to-1, item)
	return nil
}

// Drop removes steps from to to, both included.
func (d *Draft) Drop(from, to int) error {
	if err := d.has(from, to); err != nil {
		return err
	}
	d.Items = slices.Delete(d.Items, from-1, to)
	return nil
}

// Copy inserts steps from to to of a journey as Insert does, with the parameters that they use.
// Zero means its first and its last step.
func (d *Draft) Copy(source *journeys.Journey, from, to, n int) error {
	from, to = cmp.Or(from, 1), cmp.Or(to, len(source.Steps))
	if err := checkRange(from, to, len(source.Steps), fmt.Sprintf("%q", source.Name)); err != nil {
		return err
	}
	steps := source.Steps[from-1 : to]
	if err := d.Insert(n, steps...); err != nil {
		return err
	}
	d.Origin = cmp.Or(d.Origin, source.Origin)
	for name := range placeholders(steps) {
		_, have := d.Params[name]
		if value, declared := source.Params[name]; declared && !have {
			d.setParam(name, value)
		}
	}
	return nil
}

func (d *Draft) setParam(name, value string) {
	if d.Params == nil {
		d.Params = map[string]string{}
	}
	d.Params[name] = value
}

func placeholders(steps []journeys.Step) map[string]bool {
	used := map[string]bool{}
	for _, step := range journeys.Walk(steps) {
		names, _ := step.Placeholders() // steps are validated as they enter a draft
		for _, name := range names {
			used[name] = true
		}
	}
	return used
}

// Parameterize turns the value of step n into a parameter, with that value as its default.
// Later checks of exactly that text follow the parameter.
func (d *Draft) Parameterize(n int, name string) error {
	if err := cmp.Or(d.has(n, n), journeys.ValidateName(name)); err != nil {
		return err
	}
	step := d.Items[n-1].Step
	var field *string
	switch {
	case step.Action == journeys.Use:
	case step.Value != nil:
		step.Value = new(*step.Value)
		field = step.Value
	case step.Text != "":
		field = &step.Text
	case step.URL != "":
		field = &step.URL
	case step.Name != "":
		field = &step.Name
	}
	if field == nil {
		return fmt.Errorf("step %d has no value that could be a parameter", n)
	}
	written := *field
	value, err := plainText(written)
	if err != nil {
		return err
	}
	if old, taken := d.Params[name]; taken && old != value {
		return fmt.Errorf("the parameter %q already has another default; choose another name", name)
	}
	d.setParam(name, value)
	placeholder := "{{" + name + "}}"
	*field = placeholder
	d.Items[n-1].Step, d.Items[n-1].Idle = step, false
	for i := n; i < len(d.Items); i++ {
		if later := d.Items[i].Step; later.IsCheck() && later.Match == "" {
			d.Items[i].Step = later.MapText(func(f journeys.Field, text string) string {
				if text == written && (f.Name == "text" || f.Name == "value") {
					return placeholder
				}
				return text
			})
		}
	}
	return nil
}

func plainText(template string) (string, error) {
	parts, err := journeys.SplitTemplate(template)
	var text strings.Builder
	for _, part := range parts {
		if part.Name != "" {
			return "", errors.New("that value already comes from a parameter or a secret")
		}
		text.WriteString(part.Text)
	}
	return text.String(), err
}

// SkipEmptyInputs sets skipIfEmpty on every fill and type, except those that are there to clear a field.
func (d *Draft) SkipEmptyInputs() {
	for i, item := range d.Items {
		d.Items[i].Step = skippingEmpty(item.Step)
	}
}

func skippingEmpty(step journeys.Step) journeys.Step {
	if step.Enters() && step.Val() != "" {
		step.SkipIfEmpty = true
	}
	step.Steps = slices.Clone(step.Steps)
	for i, inner := range step.Steps {
		step.Steps[i] = skippingEmpty(inner)
	}
	return step
}
