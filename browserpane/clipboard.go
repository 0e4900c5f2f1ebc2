package browserpane

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// The system's clipboard is the person's, and often holds a password. Steps copy to, and paste from, one of the pane's own.

const plainText = "text/plain"

var errPaste = &RefusedError{Reason: "nothing has been copied: only what the page has copied during a step can be pasted", Advice: "give paste a value"}

func (p *Pane) noteCopyLocked(event pageEvent) {
	var content map[string]string
	if p.guarded && p.browser.hosts.allLocal(event.Origins) && json.Unmarshal(event.Data, &content) == nil {
		p.overrides.copied = content
	}
}

func (a *action) copied() map[string]string {
	return locked(a.pane, func() map[string]string { return a.pane.overrides.copied })
}

// clipboardUse is "copy", "cut" or "paste" for a key that would do that, and else "".
func clipboardUse(key engine.KeyEvent) string {
	control, shift := key.Modifiers&(engine.Control|engine.Meta) != 0, key.Modifiers&engine.Shift != 0
	switch {
	case control && slices.Contains([]string{"v", "V"}, key.Key), shift && key.Key == "Insert":
		return "paste"
	case control && key.Key == "x", shift && key.Key == "Delete":
		return "cut"
	case control && (key.Key == "c" || key.Key == "Insert"):
		return "copy"
	}
	return ""
}

// checkClipboard is asked before each key.
func (a *action) checkClipboard(key engine.KeyEvent, focus inpage.Focus) error {
	switch use := clipboardUse(key); {
	case use == "paste" && focus.Editable && a.copied() == nil:
		// Outside a field the key may mean something of the app's own.
		return errPaste
	case use != "paste" && use != "" && focus.Password:
		// It could be pasted elsewhere in pieces too small to recognise.
		return refused("a password cannot be copied")
	}
	return nil
}

// checkMiddleClick refuses the click that pastes the person's last selection into a field.
func (a *action) checkMiddleClick(e Element) error {
	if f, err := e.script().Field(e.handle); err != nil || !(field{Field: f}).typable() {
		return err
	}
	return &RefusedError{Reason: "a middle click would paste the person's selection: only what the page has copied can be pasted", Advice: "use a paste step"}
}

// Paste pastes text or, without any, what the page last copied: into a target, or into what has the focus.
func (pg *Page) Paste(ctx context.Context, target Target, text *string) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		content := a.copied()
		if text != nil {
			content = map[string]string{plainText: *text}
		} else if content == nil {
			return errPaste
		}
		var e Element
		err := a.retry(func() (err error) {
			if e, err = a.pasteTarget(target); err != nil {
				return err
			}
			if f, err := e.script().Field(e.handle); err != nil {
				return err
			} else if f.Password {
				a.effect.Secret = true
				a.pane.browser.secrets.AddPassword(content[plainText])
			}
			a.beginInput()
			taken, err := e.script().Paste(e.handle, content)
			if _, dialog := errors.AsType[*DialogError](err); dialog {
				return nil
			}
			a.effect.Changed = taken
			return err
		})
		if err != nil {
			return err
		}
		if err = a.settle(e.path, 0); err == nil && !a.effect.Changed {
			return &RefusedError{Reason: "it is no field that can be edited, and the page did nothing with the paste", Advice: "name the field"}
		}
		return err
	})
}

// pasteTarget gives a target the focus. One that is no field need not take it.
func (a *action) pasteTarget(target Target) (Element, error) {
	a.pane.withView(engine.View.AssumeFocus)
	if !target.Empty() {
		f, err := a.reachField(target)
		if err != nil {
			return Element{}, err
		}
		if err := a.focus(f, false); err != nil && f.Kind != "" {
			return Element{}, err
		}
		return f.Element, nil
	}
	e, _, err := a.focused()
	return e, err
}
