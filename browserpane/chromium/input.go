package chromium

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"porthole/browserpane/engine"
)

func modifierBits(held engine.Modifiers) (bits int64) {
	for i, modifier := range []engine.Modifiers{engine.Alt, engine.Control, engine.Meta, engine.Shift} {
		if held&modifier != 0 {
			bits |= 1 << i
		}
	}
	return bits
}

var (
	pointerTypes = map[engine.PointerAction]input.DispatchMouseEventType{engine.Move: "mouseMoved", engine.Down: "mousePressed", engine.Up: "mouseReleased"}
	buttonNames  = map[engine.Button]input.MouseButton{engine.NoButton: "none", engine.Left: "left", engine.Middle: "middle", engine.Right: "right"}
	buttonBits   = map[engine.Button]int64{engine.Left: 1, engine.Right: 2, engine.Middle: 4}
)

func (v *view) Pointer(e engine.PointerEvent) {
	v.do(func() {
		v.session.driven = v
		params := input.DispatchMouseEventParams{
			Type: pointerTypes[e.Action], X: e.X, Y: e.Y, Button: buttonNames[e.Button], Modifiers: modifierBits(e.Modifiers),
		}
		if e.Action == engine.Down {
			if v.clicks++; !e.Repeat {
				v.clicks = 1
			}
		}
		if e.Action != engine.Move {
			params.ClickCount = v.clicks
		}
		if e.Action != engine.Up && e.Button != engine.NoButton {
			params.Buttons, params.Force = buttonBits[e.Button], 0.5
		}
		tell(v.endpoint, input.DispatchMouseEvent, params)
	})
}

// A key is a place on a US keyboard.
type key struct {
	code    string
	keyCode int64
	// shifted is the character that it types with Shift.
	shifted    string
	needsShift bool
}

var keyboard = func() map[string]key {
	keys := map[string]key{" ": {code: "Space", keyCode: 32}}
	for name, keyCode := range map[string]int64{
		"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
	} {
		keys[name] = key{code: name, keyCode: keyCode}
	}
	for name, keyCode := range map[string]int64{"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91} {
		keys[name] = key{code: name + "Left", keyCode: keyCode}
	}
	for n := range int64(12) {
		keys[fmt.Sprint("F", n+1)] = key{code: fmt.Sprint("F", n+1), keyCode: 112 + n}
	}
	pair := func(plain, shifted byte, code string, keyCode int64) {
		keys[string(plain)] = key{code: code, keyCode: keyCode, shifted: string(shifted)}
		keys[string(shifted)] = key{code: code, keyCode: keyCode, needsShift: true}
	}
	for n := range byte(26) {
		pair('a'+n, 'A'+n, "Key"+string('A'+n), int64('A'+n))
	}
	for n := range byte(10) {
		pair('0'+n, ")!@#$%^&*("[n], "Digit"+string('0'+n), int64('0'+n))
	}
	for i, code := range strings.Fields("Semicolon Equal Comma Minus Period Slash Backquote") {
		pair(";=,-./`"[i], ":+<_>?~"[i], code, int64(186+i))
	}
	for i, code := range strings.Fields("BracketLeft Backslash BracketRight Quote") {
		pair(`[\]'`[i], `{|}"`[i], code, int64(219+i))
	}
	return keys
}()

// On a Mac these are the menu's and not the page's, so they are named. A journey's Ctrl+a then works everywhere.
var editingCommands = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo", "y": "redo"}

func (v *view) Key(e engine.KeyEvent) error {
	k, known := keyboard[e.Key]
	isCharacter := utf8.RuneCountInString(e.Key) == 1
	switch {
	case !known && !isCharacter:
		return fmt.Errorf("unknown key %q", e.Key)
	case k.needsShift:
		e.Modifiers |= engine.Shift
	case e.Modifiers&engine.Shift != 0 && k.shifted != "":
		e.Key = k.shifted
	case e.Modifiers&engine.Shift != 0 && isCharacter:
		e.Key = strings.ToUpper(e.Key)
	}
	up := input.DispatchKeyEventParams{Type: "keyUp", Key: e.Key, Code: k.code, WindowsVirtualKeyCode: k.keyCode, Modifiers: modifierBits(e.Modifiers)}
	down := up
	down.Type = "keyDown"
	switch chord := e.Modifiers &^ engine.Shift; {
	case chord == 0 && isCharacter:
		down.Text = e.Key
	case chord == 0 && e.Key == "Enter":
		down.Text = "\r"
	case (chord == engine.Control || chord == engine.Meta) && editingCommands[e.Key] != "":
		down.Commands = []string{editingCommands[e.Key]}
		fallthrough
	default:
		down.Type = "rawKeyDown"
	}
	v.do(func() {
		v.session.driven = v
		if !e.Release {
			tell(v.endpoint, input.DispatchKeyEvent, down)
		}
		if !e.Hold {
			tell(v.endpoint, input.DispatchKeyEvent, up)
		}
	})
	return nil
}

func (v *view) InsertText(text string) {
	v.do(func() { tell(v.endpoint, input.InsertText, input.InsertTextParams{Text: text}) })
}
