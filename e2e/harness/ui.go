package harness

import (
	"image"

	"porthole/browserpane"
	"porthole/journeys"
)

// patience is how long a step may wait, in milliseconds. It is long because the machine may be busy.
const patience = 90_000

// Target describes elements of the UI, as it does those of a page in a journey.
type Target = browserpane.Target

// Role is the element with this role and whole name.
func Role(role, name string) Target { return Target{Role: role, Name: name} }

// Button is the button with this whole name.
func Button(name string) Target { return Role("button", name) }

// Text is the innermost element that has these words.
func Text(text string) Target { return Target{Text: text} }

// CSS is what a selector matches.
func CSS(selector string) Target { return Target{Selector: selector} }

// In is target inside the one element that outer matches.
func In(outer, target Target) Target {
	target.Within = &outer
	return target
}

// MessageBox is where the person types.
var MessageBox = Role("textbox", "Message")

// Do performs a step on the UI, and ends the test if it fails.
func (w *Window) Do(step journeys.Step) string {
	w.t.Helper()
	if step.Timeout == 0 {
		step.Timeout = patience
	}
	result, err := perform.Try(w, step)
	if err != nil {
		w.t.Fatalf("%s: %v", step, err)
	}
	return result
}

// Click clicks the one element that matches, once it is there.
func (w *Window) Click(target Target) {
	w.t.Helper()
	w.Do(journeys.Step{Action: journeys.Click, Target: target})
}

// Fill replaces a field's text.
func (w *Window) Fill(target Target, value string) {
	w.t.Helper()
	w.Do(journeys.Step{Action: journeys.Fill, Target: target, Value: &value})
}

// Press sends keys, such as "Enter", to the UI's focused element. Keys presses real ones, which a pane can get too.
func (w *Window) Press(keys string) {
	w.t.Helper()
	w.Do(journeys.Step{Action: journeys.Press, Keys: keys})
}

// Send writes a message and sends it.
func (w *Window) Send(text string) {
	w.t.Helper()
	w.Fill(MessageBox, text)
	w.Press("Enter")
}

// Await waits until something matches.
func (w *Window) Await(target Target) {
	w.t.Helper()
	w.Do(journeys.Step{Action: journeys.Expect, Target: target})
}

// See waits until the UI shows each text.
func (w *Window) See(texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		w.Await(Text(text))
	}
}

// Gone waits until nothing matches.
func (w *Window) Gone(target Target) {
	w.t.Helper()
	w.Do(journeys.Step{Action: journeys.Expect, Target: target, State: "hidden"})
}

// AwaitValue waits until a field holds value.
func (w *Window) AwaitValue(target Target, value string) {
	w.t.Helper()
	w.Do(journeys.Step{Action: journeys.Expect, Target: target, Value: &value})
}

// AwaitIdle waits until the selected thread is doing nothing. See a result of the turn first, or it may not have begun.
func (w *Window) AwaitIdle() {
	w.t.Helper()
	w.Gone(In(CSS(".composer"), Button("Stop")))
}

// Read returns the text or value of the one element that matches.
func (w *Window) Read(target Target) string {
	w.t.Helper()
	return w.Do(journeys.Step{Action: journeys.Extract, Target: target, As: "text"})
}

// Box returns where the one element that matches is, in the window's CSS pixels.
func (w *Window) Box(target Target) image.Rectangle {
	w.t.Helper()
	return measure.Call(w, target)
}

// PageBox is Box for an element of the page in the selected thread's browser, which must be shown at 100%.
func (w *Window) PageBox(target Target) image.Rectangle {
	w.t.Helper()
	return measureOnPage.Call(w, target).Add(w.Box(Target{TestID: "page-area"}).Min)
}

// Centre is the middle of a box.
func Centre(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

// Script runs the body of an async function beside the UI's own scripts, and returns its result as text.
func (w *Window) Script(body string) string {
	w.t.Helper()
	return evaluate.Call(w, body)
}
