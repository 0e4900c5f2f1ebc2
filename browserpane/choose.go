package browserpane

import (
	"errors"
	"slices"
	"strings"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// mostKeys bounds a walk through a list, or along a slider.
const mostKeys = 1000

// A choice is an option that a fill step has chosen.
type choice struct {
	label string
	// at is when the step last sent input.
	at time.Time
}

// chooseAll makes a drawn select, an autocomplete or a radio group hold some values.
func (a *action) chooseAll(f field, entry Entry) error {
	labels := slices.DeleteFunc(slices.Clone(entry.Values), func(label string) bool { return label == "" })
	if len(labels) == 0 && f.Kind == "combo" {
		if err := a.then(f, a.enterText(f, "")); err != nil {
			return err
		}
	}
	for _, label := range labels {
		chosen, err := a.choose(f, label, entry.Exactly)
		if err != nil || !chosen {
			return err
		}
	}
	if entry.Exactly || len(labels) == 0 {
		if err := a.removeOthers(f, labels); err != nil {
			return err
		}
	}
	err := a.closeList(f, labels)
	if isGone(err) {
		err = nil // choosing has replaced the field, or left the page
	}
	if err == nil && len(labels) == 1 && f.Kind == "combo" {
		if a.effect.Chose = true; a.effect.Warning == "" {
			a.effect.Note = "chose the option " + Quote(labels[0])
		}
		a.pane.rearrange(func() { a.pane.overrides.choice = choice{labels[0], a.pane.lastInputAt} })
	}
	return err
}

// then lets the page answer one of a step's several inputs.
func (a *action) then(f field, err error) error {
	if err != nil {
		return err
	}
	return a.settle(f.path, 0)
}

// clickPart clicks something that belongs to a field, once it has come to rest.
func (a *action) clickPart(f field, part inpage.Handle) error {
	a.effect.Changed = true
	return a.then(f, a.click(Element{action: a, path: f.path, handle: part}, nil, ClickOptions{}, false))
}

func (a *action) pressIn(f field, key string) error {
	e, _, err := a.focused()
	if err == nil {
		err = a.key(e, engine.KeyEvent{Key: key}, false)
	}
	a.effect.Changed = true
	return a.then(f, err)
}

func (a *action) openList(f field) error {
	return a.retry(func() error {
		list, err := f.script().Choices(f.handle, "")
		if err != nil || list.Open {
			return err
		}
		return a.clickPart(f, f.handle)
	})
}

// choose picks one option. In an autocomplete, text that is no option stays typed, unless it must be one.
func (a *action) choose(f field, label string, must bool) (chosen bool, err error) {
	list, err := f.script().Choices(f.handle, label)
	switch {
	case err != nil, list.Chosen:
		return err == nil, err
	case f.Kind == "combo":
		err = a.then(f, a.enterText(f, label))
	default:
		err = a.openList(f)
	}
	if err != nil {
		return false, err
	}
	searched, waited, walked := f.Kind == "combo", false, false
	err = a.retry(func() (err error) {
		for err == nil && !chosen {
			if list, err = f.script().Choices(f.handle, label); err != nil {
				break
			}
			switch {
			case list.Chosen && f.Kind != "combo":
				chosen = true
			case list.Count > 1:
				return refused("%d options are called %s; click one of them", list.Count, Quote(label))
			case list.Disabled:
				return &NotReadyError{Reason: "its option " + Quote(label) + " is disabled"}
			case list.Count == 1:
				err = a.clickPart(f, list.Option)
				chosen = err == nil
			case list.Search != 0 && !searched:
				searched = true
				err = a.then(f, a.enterText(field{Element{action: a, path: f.path, handle: list.Search}, inpage.Field{Kind: "text"}}, label))
			case !list.Related && searched && !waited:
				waited = true // the search may wait for a debounce
				err = a.drain(f.path, inpage.Wait{Quiet: true}, a.timeout)
			case list.Beside && searched:
				// Some lists leave out the value that their field holds.
				err = a.then(f, a.enterText(field{f.Element, inpage.Field{Kind: "text"}}, ""))
				chosen = err == nil
				a.effect.Warning = "its list has no option " + Quote(label) + ", so nothing was chosen; the field shows that text already, as its value or as a prefix"
			case list.Active != "" && !walked && (f.Kind != "combo" || !list.Drawn):
				walked = true
				chosen, err = a.walkTo(f, label, list)
			case f.Kind == "combo" && !must:
				return a.leftTyped(f, label, list)
			default:
				return &NotReadyError{Reason: "it has no option " + Quote(label) + listed(", only ", list.Labels)}
			}
		}
		if isGone(err) && f.Kind == "combo" && !must && list.Count == 0 {
			return nil // typing has replaced the field
		}
		return err
	})
	return chosen, err
}

func listed(before string, labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	quoted := make([]string, len(labels))
	for i, label := range labels {
		quoted[i] = Quote(label)
	}
	return before + strings.Join(quoted, ", ")
}

func (a *action) leftTyped(f field, text string, list inpage.Choices) error {
	a.effect.Warning = "the text is only typed, and the field may drop it: no option equals it" + listed("; there are ", list.Labels)
	return a.readBack(f, text)
}

// walkTo goes through a list by its keys, since a long one draws only the options in view.
func (a *action) walkTo(f field, label string, list inpage.Choices) (found bool, err error) {
	seen := map[string]bool{}
	for list.Active != "" && !list.ActiveIsIt && !seen[list.Active] && len(seen) < mostKeys {
		seen[list.Active] = true
		if err = a.pressIn(f, "ArrowDown"); err == nil {
			list, err = f.script().Choices(f.handle, label)
		}
		if err != nil {
			return false, err
		}
	}
	if !list.ActiveIsIt {
		return false, nil
	}
	return true, a.pressIn(f, "Enter")
}

func (a *action) removeOthers(f field, labels []string) error {
	if f.Kind == "listbox" {
		if err := a.openList(f); err != nil {
			return err
		}
	}
	for range mostKeys / 10 {
		done := false
		err := a.retry(func() error {
			part, err := f.script().Unwanted(f.handle, labels)
			if done = part == 0; err != nil || done {
				return err
			}
			return a.clickPart(f, part)
		})
		if err != nil || done {
			return err
		}
	}
	return refused("its other chosen values could not be removed")
}

// closeList puts away a list that stays open for more choices, and makes sure that the field has kept them all.
func (a *action) closeList(f field, labels []string) error {
	list, err := f.script().Choices(f.handle, "")
	if err == nil && list.Expanded {
		err = a.pressIn(f, "Escape")
	}
	if _, dialog := errors.AsType[*DialogError](err); dialog {
		return nil // the next step answers it
	}
	if err != nil || len(labels) < 2 {
		return err
	}
	last := labels[len(labels)-1]
	holdsOnlyLast, err := f.script().Judge(f.handle, "", &last, "")
	if err == nil && holdsOnlyLast == "" {
		return refused("it takes one value, not %d, and now holds %s", len(labels), Quote(last))
	}
	return err
}

// wasChosen reports whether a target is the option that the last input, a fill, chose. Its list has closed since.
func (a *action) wasChosen(target Target) bool {
	last := locked(a.pane, func() choice {
		if !a.pane.overrides.choice.at.Equal(a.pane.lastInputAt) {
			return choice{}
		}
		return a.pane.overrides.choice
	})
	// Release 0.1.0 only typed, so programs click the option next: by its role, or by its text and nothing else.
	isOption := target.Role == "option" || target == Target{Text: target.Text, Match: target.Match}
	return last.label != "" && isOption && strings.EqualFold(target.Name+target.Text, last.label)
}
