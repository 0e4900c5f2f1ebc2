package engine

// Modifiers is a set of held keys.
type Modifiers uint8

// The modifier keys.
const (
	Shift Modifiers = 1 << iota
	Control
	Alt
	Meta
)

// Button is a pointer button.
type Button int

// The pointer buttons.
const (
	NoButton Button = iota
	Left
	Middle
	Right
)

// PointerAction is what the pointer does.
type PointerAction int

// The pointer's actions.
const (
	Move PointerAction = iota
	Down
	Up
)

// A PointerEvent is placed in the viewport's CSS pixels.
type PointerEvent struct {
	Action PointerAction
	X, Y   float64
	// Button is pressed, released or, during a move, held.
	Button    Button
	Modifiers Modifiers
	// Repeat makes a press count towards a double click. Without it, a press is always a first click.
	Repeat bool
}

// A KeyEvent presses and releases one key.
type KeyEvent struct {
	// Key is one character, or a name from the DOM's KeyboardEvent.key, such as "Enter" or "ArrowUp".
	Key       string
	Modifiers Modifiers
	// Hold leaves out the release, and Release the press.
	Hold, Release bool
}
