package browserpane

import (
	"math"
	"strconv"
	"strings"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// slide moves a drawn slider to a value by its keys, which reach each of its steps where a pointer may not.
func (a *action) slide(f field, value string) error {
	at, err := f.script().Range(f.handle)
	if err != nil {
		return err
	}
	want, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || !(want >= at.Min && want <= at.Max) {
		return refused("it takes a number from %v to %v, not %s; it holds %v", at.Min, at.Max, Quote(value), at.Now)
	}
	if err := a.focus(f, false); err != nil {
		return err
	}
	// The sizes of a step and of a page are 0 until they have been seen. jumps ends once the page ignores such a key.
	step, page, jumps := 0.0, 0.0, true
	for presses := 0; math.Abs(want-at.Now) > 1e-9; presses++ {
		left := want - at.Now
		direction := map[bool]string{true: "Up", false: "Down"}[left > 0]
		key := "Arrow" + direction
		switch {
		case jumps && want == at.Min:
			key = "Home"
		case jumps && want == at.Max:
			key = "End"
		case jumps && step > 0 && math.Abs(left) > max(page, 10*step):
			key = "Page" + direction
		}
		before := at.Now
		if err = a.pressIn(f, key); err == nil {
			at, err = f.script().Range(f.handle)
		}
		moved := math.Abs(at.Now - before)
		switch isArrow := strings.HasPrefix(key, "Arrow"); {
		case err != nil:
			return err
		case !isArrow:
			page, jumps = moved, moved > 0
		case moved == 0, presses > mostKeys:
			return refused("its keys move it no further than %v", at.Now)
		case moved > math.Abs(left)+1e-9:
			return refused("it moves in steps of %.6g, and now holds %v", moved, at.Now)
		default:
			step = moved
		}
	}
	return nil
}

// fillSegments types a value's parts into those of a date or a code.
func (a *action) fillSegments(f field, value string) error {
	segments, err := f.script().Segments(f.handle, value)
	if err != nil {
		return err
	}
	for _, segment := range segments {
		part := field{Element{action: a, path: f.path, handle: segment.Handle}, inpage.Field{Kind: "text"}}
		if err := a.then(f, a.focus(part, true)); err != nil {
			return err
		}
		keys := strings.Split(segment.Text, "")
		if len(keys) == 0 {
			keys = []string{"Delete"}
		}
		for _, key := range keys {
			// A part that is complete passes the focus on, as "A" does for "AM".
			if err := a.then(f, a.key(part.Element, engine.KeyEvent{Key: key}, false)); isAgain(err) {
				break
			} else if err != nil {
				return err
			}
		}
	}
	a.effect.Changed = true
	segments, err = f.script().Segments(f.handle, value)
	if isGone(err) {
		return nil // a complete code often sends its form
	}
	for i, segment := range segments {
		if !segment.Holds {
			return refused("its part %d did not keep %s", i+1, Quote(segment.Text))
		}
	}
	return err
}

// fillCode gives a code editor exactly some text, and has it copy the text back.
func (a *action) fillCode(f field, value string) error {
	selectAll := engine.KeyEvent{Key: "a", Modifiers: engine.Control}
	if err := a.then(f, a.enterText(f, value)); err != nil {
		return err
	}
	err := a.then(f, a.key(f.Element, selectAll, true))
	if err == nil {
		err = a.readBack(f, value)
	}
	if err == nil {
		err = a.key(f.Element, engine.KeyEvent{Key: "End", Modifiers: engine.Control}, true)
	}
	return err
}
