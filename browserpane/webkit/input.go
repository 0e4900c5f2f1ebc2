package webkit

// #include "webkit.h"
import "C"

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"porthole/browserpane/engine"
)

var modifierMasks = map[engine.Modifiers]C.guint{
	engine.Shift: C.GDK_SHIFT_MASK, engine.Control: C.GDK_CONTROL_MASK, engine.Alt: C.GDK_MOD1_MASK, engine.Meta: C.GDK_META_MASK,
}

var namedKeys = func() map[string]C.guint {
	keys := map[string]C.guint{
		"Enter": C.GDK_KEY_Return, "Tab": C.GDK_KEY_Tab, "Escape": C.GDK_KEY_Escape, "Backspace": C.GDK_KEY_BackSpace,
		"Delete": C.GDK_KEY_Delete, "Insert": C.GDK_KEY_Insert, "Home": C.GDK_KEY_Home, "End": C.GDK_KEY_End,
		"PageUp": C.GDK_KEY_Page_Up, "PageDown": C.GDK_KEY_Page_Down, "ArrowUp": C.GDK_KEY_Up, "ArrowDown": C.GDK_KEY_Down,
		"ArrowLeft": C.GDK_KEY_Left, "ArrowRight": C.GDK_KEY_Right, "Shift": C.GDK_KEY_Shift_L,
		"Control": C.GDK_KEY_Control_L, "Alt": C.GDK_KEY_Alt_L, "Meta": C.GDK_KEY_Meta_L,
	}
	for n := range C.guint(12) {
		keys[fmt.Sprint("F", n+1)] = C.GDK_KEY_F1 + n
	}
	return keys
}()

func modifierState(held engine.Modifiers) (state C.guint) {
	for modifier, mask := range modifierMasks {
		if held&modifier != 0 {
			state |= mask
		}
	}
	return state
}

func (v *view) Pointer(e engine.PointerEvent) {
	kind := map[engine.PointerAction]C.GdkEventType{
		engine.Move: C.GDK_MOTION_NOTIFY, engine.Down: C.GDK_BUTTON_PRESS, engine.Up: C.GDK_BUTTON_RELEASE,
	}[e.Action]
	// GDK's state is that from before the event.
	state := modifierState(e.Modifiers)
	if e.Button != engine.NoButton && e.Action != engine.Down {
		state |= C.GDK_BUTTON1_MASK << (e.Button - engine.Left)
	}
	v.do(func(*cStrings) {
		C.ph_pointer(v.c, kind, C.double(e.X), C.double(e.Y), C.guint(e.Button), state, cBool(e.Repeat))
	})
}

func (v *view) Key(e engine.KeyEvent) error {
	keyval, named := namedKeys[e.Key]
	if !named {
		char, size := utf8.DecodeRuneInString(e.Key)
		if size == 0 || size != len(e.Key) {
			return fmt.Errorf("unknown key %q", e.Key)
		}
		if e.Modifiers&engine.Shift != 0 {
			char = unicode.ToUpper(char)
		}
		keyval = C.gdk_unicode_to_keyval(C.guint32(char))
	}
	v.do(func(*cStrings) {
		if !e.Release {
			C.ph_key(v.c, C.GDK_KEY_PRESS, keyval, modifierState(e.Modifiers))
		}
		if !e.Hold {
			C.ph_key(v.c, C.GDK_KEY_RELEASE, keyval, modifierState(e.Modifiers))
		}
	})
	return nil
}

func (v *view) InsertText(text string) {
	v.do(func(s *cStrings) {
		C.webkit_web_view_execute_editing_command_with_argument(v.c.web, s.of("InsertText"), s.of(text))
	})
}

func (v *view) AssumeFocus() { v.do(func(*cStrings) { C.ph_assume_focus(v.c) }) }

//export goShortcut
func goShortcut(id C.uintptr_t, keyval, state C.guint, unhandled C.gboolean) C.gboolean {
	event := engine.KeyEvent{Key: string(rune(C.gdk_keyval_to_unicode(keyval)))}
	for name, named := range namedKeys {
		if named == keyval {
			event.Key = name
		}
	}
	for modifier, mask := range modifierMasks {
		if state&mask != 0 {
			event.Modifiers |= modifier
		}
	}
	person, ok := views[id].options.Observer.(engine.PersonObserver)
	return cBool(ok && person.Shortcut(engine.Shortcut{KeyEvent: event, Unhandled: unhandled != 0}))
}
