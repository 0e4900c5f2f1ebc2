package browserpane

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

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

// Fill replaces what a field holds, and reads it back. Only a select that allows several takes other than one value.
func (pg *Page) Fill(ctx context.Context, target Target, values ...string) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		var f field
		var verify func() error
		err := a.retry(func() (err error) {
			if f, err = a.field(target); err != nil {
				return err
			}
			if f.Password {
				a.effect.Secret = true
				a.pane.browser.secrets.AddPassword(strings.Join(values, ""))
			}
			verify, err = a.fill(f, values, target.Match == MatchLoose)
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
func (a *action) fill(f field, values []string, loose bool) (verify func() error, err error) {
	switch {
	case f.Kind == "":
		return nil, &RefusedError{Reason: f.Description + " is not a field", Advice: "click it instead, or name the field itself"}
	case f.Kind == "file":
		return nil, &RefusedError{Reason: "it is a file input", Advice: "use the upload action"}
	case len(values) != 1 && (f.Kind != "select" || !f.Multiple):
		return nil, refused("%s takes one value, not %d", f.Description, len(values))
	case f.Kind == "check":
		return a.setChecked(f, values[0], loose)
	case f.Kind == "listbox":
		return nil, a.choose(f, values[0])
	}
	if _, err := a.aim(f.Element, nil, inpage.ToFocus); err != nil {
		return nil, err
	}
	if f.ReadOnly && f.Kind != "select" {
		return nil, refused("it is read-only, and holds %s", f.Holds)
	}
	a.resolved(f.Element)
	if f.Kind == "select" || f.Kind == "set" {
		return a.setValue(f, values)
	}
	return func() error { return a.readBack(f, values[0]) }, a.enterText(f, values[0])
}

func (a *action) enterText(f field, value string) error {
	if f.SingleLine && strings.ContainsAny(value, "\r\n") || strings.ContainsRune(value, 0) {
		return &RefusedError{Reason: "it cannot hold a line break or a NUL", Advice: "fill it without, then use a press step for Enter"}
	}
	if err := a.focus(f, true); err != nil || value == "" && f.Empty {
		return err
	}
	// An editor keeps a selection of its own, and may not have all its text in the DOM.
	if f.Kind == "editor" {
		if err := a.key(f.Element, engine.KeyEvent{Key: "a", Modifiers: engine.Control}, false); err != nil {
			return err
		}
		a.sent = false
	}
	a.effect.Changed = true
	if value == "" {
		return a.key(f.Element, engine.KeyEvent{Key: "Backspace"}, false)
	}
	return a.deliver(f.Element, inpage.Expectation{Kind: inpage.Text}, func(view engine.View) error {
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

func (a *action) setChecked(f field, value string, loose bool) (verify func() error, err error) {
	word := strings.ToLower(strings.TrimSpace(value))
	want := word == "true"
	if loose {
		want = !strings.Contains(" false 0 off no ", " "+word+" ") && word != ""
	} else if !want && word != "false" {
		return nil, refused(`%s takes "true" or "false", not %s`, f.Description, Quote(value))
	}
	if f.Checked == want {
		a.resolved(f.Element)
		return nil, nil
	}
	if f.Radio && !want {
		return nil, &RefusedError{Reason: "a radio button cannot be unchecked", Advice: "check another of its group"}
	}
	a.effect.Changed = true
	return func() error {
		state, err := f.script().ReadBack(f.handle, "")
		if err == nil && state.Checked != want {
			return refused("it was clicked, but is still %s", map[bool]string{true: "checked", false: "unchecked"}[state.Checked])
		}
		return err
	}, a.click(f.Element, nil, ClickOptions{}, true)
}

// choose opens a select that a library has drawn, and clicks its option.
func (a *action) choose(f field, label string) error {
	if err := a.click(f.Element, nil, ClickOptions{}, true); err != nil {
		return err
	}
	if err := a.settle(f.path, 0); err != nil {
		return err
	}
	err := a.retry(func() error {
		option, err := a.one(Target{Role: "option", Name: label}, inpage.ForInput)
		if err != nil {
			return err
		}
		return a.click(option, nil, ClickOptions{}, false)
	})
	if err != nil {
		return final{fmt.Errorf("it was opened, but for its option %s: %w", Quote(label), err)}
	}
	return nil
}

// Upload gives files to a file input, or to the chooser that a target opens. The caller vouches for the paths.
func (pg *Page) Upload(ctx context.Context, target Target, paths []string) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		var f field
		offer := func(paths []string) { a.pane.rearrange(func() { a.tab.uploads = paths }) }
		defer offer(nil)
		err := a.retry(func() (err error) {
			if f, err = asField(a.one(target, inpage.ForUpload)); err != nil {
				return err
			}
			if f.Kind == "file" && !f.Multiple && len(paths) > 1 {
				return refused("it takes one file, not %d", len(paths))
			}
			offer(paths)
			if f.Kind != "file" || f.Visible {
				return a.click(f.Element, nil, ClickOptions{}, true)
			}
			a.resolved(f.Element)
			a.beginInput()
			return f.script().ChooseFiles(f.handle)
		})
		if err != nil {
			return err
		}
		taken, err := a.wait(a.timeout, func() bool { return a.tab.uploads == nil })
		if err != nil {
			return err
		}
		if !taken {
			return &RefusedError{Reason: "it was clicked, but asked for no file", Advice: "name the file input, or the button that opens its chooser"}
		}
		a.effect.Changed = true
		if err := f.script().FilesChosen(a.timeout.Milliseconds()); err != nil && !isGone(err) {
			return err
		}
		return a.settle(f.path, 0)
	})
}
