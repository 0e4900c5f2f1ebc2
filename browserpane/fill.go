package browserpane

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// Text of more lines than this is not typed whole. See prefill in inpage/src/fields.ts.
const manyLines = 20

// The page, or another view of an engine that shares its selection, can collapse it just before the text arrives.
const selectionTries = 8

type field struct {
	Element
	inpage.Field
}

// field resolves a target that is about to be given the focus.
func (a *action) field(target Target) (field, error) {
	return asField(a.oneFor(target, inpage.ForFill, inpage.ToFocus, nil))
}

func asField(e Element, err error) (field, error) {
	if err != nil {
		return field{}, err
	}
	facts, err := prefetchedOr(&e.ahead().Field, func() (inpage.Field, error) { return e.script().Field(e.handle) })
	e.handle = facts.Handle
	return field{e, facts}, err
}

func (f field) typable() bool {
	return slices.Contains([]string{"text", "editor", "code", "combo"}, f.Kind)
}

// An Entry is what a field is to hold.
type Entry struct {
	// Values has one value, unless the field is a select that allows several.
	Values []string
	// Exactly makes each value an option that must be chosen, and takes away any others.
	Exactly bool
	// TypesOnly leaves an autocomplete's list open, for a later step to choose from.
	TypesOnly bool
}

// Fill replaces what a field holds, and reads it back.
func (pg *Page) Fill(ctx context.Context, target Target, entry Entry) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		var f field
		var verify func() error
		err := a.retry(func() (err error) {
			if f, err = a.field(target); err != nil {
				return err
			}
			if f.Password {
				a.effect.Secret = true
				a.pane.browser.secrets.AddPassword(strings.Join(entry.Values, ""))
			}
			verify, err = a.fill(f, entry, target.Match == MatchLoose)
			return err
		})
		if _, dialog := errors.AsType[*DialogError](err); err != nil && (!dialog || !a.sent) {
			return err
		}
		if err := a.settle(f.path, 0); err != nil || verify == nil {
			return err
		}
		// If the page has replaced the field or navigated, there is nothing to read back.
		err = verify()
		if _, dialog := errors.AsType[*DialogError](err); isGone(err) || dialog || errors.Is(err, ErrTakenOver) {
			return nil
		}
		return err
	})
}

// fill gives a field its value, and returns the check to make once the page has settled.
func (a *action) fill(f field, entry Entry, loose bool) (verify func() error, err error) {
	values := entry.Values
	if f.Kind == "combo" && entry.TypesOnly {
		f.Kind = "text"
	}
	hasOptions := f.Kind == "combo" || f.Kind == "listbox"
	switch {
	case f.Kind == "":
		return nil, &RefusedError{Reason: f.Description + " is not a field", Advice: "click it instead, or name the field itself"}
	case f.Kind == "file":
		return nil, &RefusedError{Reason: "it is a file input", Advice: "use the upload action"}
	case len(values) != 1 && !hasOptions && (f.Kind != "select" || !f.Multiple):
		return nil, refused("%s takes one value, not %d", f.Description, len(values))
	case f.Kind == "check":
		return nil, a.setChecked(f, values[0], loose)
	}
	if _, err := a.aim(f.Element, nil, inpage.ToFocus); err != nil {
		return nil, err
	}
	if f.ReadOnly && f.Kind != "select" && f.Kind != "listbox" {
		return nil, &NotReadyError{Reason: "it is read-only, and holds " + f.Holds}
	}
	a.resolved(f.Element)
	switch f.Kind {
	case "select", "set":
		return a.setValue(f, values)
	case "combo", "listbox":
		return nil, a.once(func() error { return a.chooseAll(f, entry) })
	case "slider":
		return nil, a.once(func() error { return a.slide(f, values[0]) })
	case "segments":
		return nil, a.once(func() error { return a.fillSegments(f, values[0]) })
	case "code":
		return nil, a.once(func() error { return a.fillCode(f, values[0]) })
	}
	return func() error { return a.readBack(f, values[0]) }, a.enterText(f, values[0])
}

// once runs several inputs that must not be tried again once the first has changed something.
func (a *action) once(inputs func() error) error {
	err := inputs()
	if _, dialog := errors.AsType[*DialogError](err); err == nil || dialog && a.effect.Changed {
		return nil
	}
	if a.effect.Changed {
		return final{err}
	}
	return err
}

func (a *action) enterText(f field, value string) error {
	if f.SingleLine && strings.ContainsAny(value, "\r\n") || strings.ContainsRune(value, 0) {
		return &RefusedError{Reason: "it cannot hold a line break or a NUL", Advice: "fill it without, then use a press step for Enter"}
	}
	for range selectionTries {
		if err := a.replaceText(f, value, !f.Empty && f.Kind != "code"); !isAgain(err) {
			return err
		}
	}
	return a.replaceText(f, value, false) // the page may want its caret there
}

// replaceText selects a field's text and types over it. With checked, it ends in errAgain if the selection is lost meanwhile.
func (a *action) replaceText(f field, value string, checked bool) error {
	if err := a.focus(f, true); err != nil || value == "" && f.Empty && f.Kind != "code" {
		return err
	}
	// An editor keeps a selection of its own, and may not have all its text in the DOM.
	if f.Kind == "editor" || f.Kind == "code" {
		if err := a.key(f.Element, engine.KeyEvent{Key: "a", Modifiers: engine.Control}, false); err != nil {
			return err
		}
		a.sent = false
	}
	a.effect.Changed = true
	if value == "" {
		return a.deliver(f.Element, inpage.Expectation{Kind: inpage.Key, Replaces: checked}, func(view engine.View) error {
			return view.Key(engine.KeyEvent{Key: "Backspace"})
		})
	}
	if f.Kind == "code" || strings.Count(value, "\n") > manyLines {
		var err error
		if value, err = f.script().Prefill(f.handle, value); err != nil || value == "" {
			return err
		}
		checked = false
	}
	return a.deliver(f.Element, inpage.Expectation{Kind: inpage.Text, Replaces: checked}, func(view engine.View) error {
		view.InsertText(value)
		return nil
	})
}

func (a *action) readBack(f field, value string) error {
	state, err := f.script().ReadBack(f.handle, value)
	switch {
	case err != nil, state.Exact:
		return err
	case state.Taken:
		a.effect.Note = "it now holds " + state.Holds
		return nil
	case state.Reason != "":
		return refused("%s, and now holds %s", state.Reason, state.Holds)
	}
	return &RefusedError{Reason: "it did not keep the value, and now holds " + state.Holds, Advice: "give it a value that it takes, or use a type step"}
}

func (a *action) setValue(f field, values []string) (verify func() error, err error) {
	a.beginInput()
	a.pane.withView(engine.View.AssumeFocus)
	reply, err := f.script().SetValue(f.handle, append([]string{}, values...), a.shown())
	if _, dialog := errors.AsType[*DialogError](err); dialog {
		a.sent = true
	}
	if err == nil && reply.Obstacle != "" {
		err = &NotReadyError{Reason: reply.Obstacle}
	}
	a.effect.Changed = err == nil
	return func() error { return a.readBack(f, reply.Set) }, err
}

func (a *action) setChecked(f field, value string, loose bool) error {
	word := strings.ToLower(strings.TrimSpace(value))
	want := word == "true"
	if loose {
		want = !strings.Contains(" false 0 off no ", " "+word+" ") && word != ""
	} else if !want && word != "false" {
		return refused(`%s takes "true" or "false", not %s`, f.Description, Quote(value))
	}
	wanted := strconv.FormatBool(want)
	if f.Checked == wanted {
		a.resolved(f.Element)
		return nil
	}
	if f.Radio && !want {
		return &RefusedError{Reason: "a radio button cannot be unchecked", Advice: "check another of its group"}
	}
	if err := a.click(f.Element, nil, ClickOptions{}, true); err != nil {
		return err
	}
	a.effect.Changed = true
	return a.once(func() error { return a.clickUntil(f, wanted) })
}

// clickUntil follows a box's first click. One that has three states may need another.
func (a *action) clickUntil(f field, wanted string) error {
	for seen := []string{f.Checked}; ; {
		if err := a.settle(f.path, 0); err != nil {
			return err
		}
		state, err := f.script().ReadBack(f.handle, "")
		switch {
		case isGone(err), errors.Is(err, ErrTakenOver), err == nil && state.Checked == wanted:
			return nil
		case err != nil:
			return err
		case slices.Contains(seen, state.Checked):
			return refused("it was clicked, but is still %s", map[string]string{"true": "checked", "false": "unchecked", "mixed": "partly checked"}[state.Checked])
		}
		seen = append(seen, state.Checked)
		if err := a.retry(func() error { return a.click(f.Element, nil, ClickOptions{}, false) }); err != nil {
			return err
		}
	}
}
