package browserpane

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

var modifierNames = map[string]engine.Modifiers{
	"ctrl": engine.Control, "control": engine.Control, "mod": engine.Control, "controlormeta": engine.Control,
	"shift": engine.Shift, "alt": engine.Alt, "option": engine.Alt, "meta": engine.Meta, "cmd": engine.Meta, "command": engine.Meta,
}

var keyNames = func() map[string]string {
	names := map[string]string{
		"return": "Enter", "esc": "Escape", "del": "Delete", "space": " ", "plus": "+", "ctrl": "Control",
		"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	}
	for name := range strings.FieldsSeq(`Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown
		ArrowLeft ArrowRight Shift Control Alt Meta F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12`) {
		names[strings.ToLower(name)] = name
	}
	return names
}()

// ParseModifiers reads names such as "Ctrl" and "Shift".
func ParseModifiers(names []string) (engine.Modifiers, error) {
	var held engine.Modifiers
	for _, name := range names {
		modifier, ok := modifierNames[strings.ToLower(name)]
		if !ok {
			return 0, fmt.Errorf("unknown modifier %q; there are Ctrl, Shift, Alt and Meta", name)
		}
		held |= modifier
	}
	return held, nil
}

var chord = regexp.MustCompile(`^((?:[A-Za-z]+\+)*)(.+)$`)

// ParseKeys reads keys such as "Enter", "Ctrl+a" or "Tab Tab Enter".
func ParseKeys(text string) ([]engine.KeyEvent, error) {
	if text == " " {
		text = "Space"
	}
	var keys []engine.KeyEvent
	for word := range strings.FieldsSeq(text) {
		parts := chord.FindStringSubmatch(word)
		held, err := ParseModifiers(strings.FieldsFunc(parts[1], func(c rune) bool { return c == '+' }))
		if err != nil {
			return nil, err
		}
		key, named := keyNames[strings.ToLower(parts[2])]
		switch {
		case named:
		case utf8.RuneCountInString(parts[2]) != 1:
			return nil, fmt.Errorf("unknown key %q; a key is one character or a name such as Enter, Tab, Escape or ArrowDown, and text goes in a type step", parts[2])
		case held&^engine.Shift != 0:
			key = strings.ToLower(parts[2]) // people write Ctrl+A, and mean no Shift
		default:
			key = parts[2]
		}
		keys = append(keys, engine.KeyEvent{Key: key, Modifiers: held})
	}
	if len(keys) == 0 {
		return nil, errors.New("there are no keys to press")
	}
	return keys, nil
}

// focused returns the element that keys would go to, which must be in a local frame.
func (a *action) focused() (e Element, focus inpage.Focus, err error) {
	for e.action = a; ; {
		reply, err := e.script().Focused()
		if err != nil {
			return e, reply, err
		}
		if reply.Frame == "" {
			e.handle = reply.Handle
			return e, reply, nil
		}
		e.path = e.path.child(reply.Frame)
	}
}

// focus gives an element the page's focus, once a person could reach it.
func (a *action) focus(f field, selectAll bool) error {
	e, typable := f.Element, f.typable()
	a.pane.withView(engine.View.AssumeFocus)
	a.beginInput()
	var took bool
	take := func() (err error) {
		took, err = e.script().Focus(e.handle, selectAll)
		return err
	}
	err := take()
	// WebKit lets a frame of another origin move the focus only once the frame has it.
	for depth := 0; err == nil && !took && depth < len(e.path); depth++ {
		err = a.script(e.path[:depth]).FocusFrame(e.path[depth])
	}
	if err == nil && !took && len(e.path) > 0 {
		if err = take(); err == nil && !took && typable {
			if err = a.click(e, nil, ClickOptions{}, false); err == nil {
				a.sent = false
				err = take()
			}
		}
	}
	if err != nil || took {
		return err
	}
	return &NotReadyError{Reason: "it does not take the keyboard's focus"}
}

func (a *action) key(e Element, key engine.KeyEvent, continued bool) error {
	expect := inpage.Expectation{Kind: inpage.Key, Continued: continued, Clipboard: clipboardUse(key)}
	if expect.Clipboard == "paste" {
		expect.Content = a.copied()
	}
	return a.deliver(e, expect, func(view engine.View) error { return view.Key(key) })
}

// reachField resolves a target that is about to be given the focus, once a person could reach it.
func (a *action) reachField(target Target) (field, error) {
	f, err := a.field(target)
	if err == nil {
		_, err = a.aim(f.Element, nil, inpage.ToFocus)
	}
	if err == nil {
		a.resolved(f.Element)
	}
	return f, err
}

// keys presses keys one by one, each in whatever has the focus by then. If they go to a password field, text becomes a secret.
func (a *action) keys(target Target, keys []engine.KeyEvent, text string) error {
	var e Element
	next := 0
	press := func() (err error) {
		var focus inpage.Focus
		if e, focus, err = a.focused(); err != nil || next == len(keys) {
			return err
		}
		if focus.Password {
			a.effect.Secret = text != ""
			a.pane.browser.secrets.AddPassword(text)
		}
		key := keys[next]
		if err := a.checkClipboard(key, focus); err != nil {
			return err
		}
		return a.key(e, key, next > 0)
	}
	err := a.retry(func() error {
		a.pane.withView(engine.View.AssumeFocus)
		if !target.Empty() {
			f, err := a.reachField(target)
			if err == nil {
				err = a.focus(f, false)
			}
			if err != nil {
				return err
			}
		}
		return press()
	})
	for next = 1; next < len(keys) && err == nil; next++ {
		// Enter and Tab can open, submit or navigate, and the next key is meant for what comes of that.
		if previous := keys[next-1]; utf8.RuneCountInString(previous.Key) > 1 || previous.Modifiers != 0 {
			if err = a.settle(e.path, 0); err == nil {
				err = a.ready()
			}
			a.sent = true
		}
		if err == nil {
			err = press()
		}
	}
	if err != nil {
		return err
	}
	// Typing and moving the focus change no DOM.
	a.effect.Changed = true
	return a.settle(e.path, 0)
}

// Press presses keys in a target, or in what has the focus.
func (pg *Page) Press(ctx context.Context, target Target, keys []engine.KeyEvent) (Effect, error) {
	return pg.do(ctx, func(a *action) error { return a.keys(target, keys, "") })
}

// Type types text key by key, after what a target holds, or into what has the focus.
func (pg *Page) Type(ctx context.Context, target Target, text string) (Effect, error) {
	var keys []engine.KeyEvent
	for _, char := range strings.ReplaceAll(text, "\r\n", "\n") {
		key, special := map[rune]string{'\n': "Enter", '\t': "Tab"}[char]
		if !special {
			key = string(char)
		}
		keys = append(keys, engine.KeyEvent{Key: key})
	}
	return pg.do(ctx, func(a *action) error { return a.keys(target, keys, text) })
}
