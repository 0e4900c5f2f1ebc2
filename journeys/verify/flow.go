package verify

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/text"
	"porthole/journeys"
)

// A Kind says where a flow comes from.
type Kind string

// The kinds of flow.
const (
	Journey    Kind = "journey"
	Remembered Kind = "flow"
	Page       Kind = "page"
)

// A Flow is something to walk. Unless it is a journey it claims nothing, and is only compared.
type Flow struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// File is a journey's.
	File string `json:"file,omitempty"`
	// Origin is where a remembered flow was made.
	Origin   string `json:"origin,omitempty"`
	Viewport string `json:"viewport,omitempty"`
	// SignedIn is set if it follows the baseline's sign-in.
	SignedIn bool   `json:"signedIn,omitempty"`
	Steps    []Step `json:"steps,omitempty"`
}

// A Step is one of a flow's, with what it was seen to do when it was first made.
type Step struct {
	Do journeys.Step `json:"do"`
	// Page is the path that it was made on, if that is known.
	Page string `json:"page,omitempty"`
	// Writes is set if it sent anything but a GET.
	Writes bool `json:"writes,omitempty"`
	// Answer is the status that its write got.
	Answer int `json:"answer,omitempty"`
	// Gated is set if it destroys or pays, and sent a request.
	Gated bool `json:"gated,omitempty"`
}

func digest(value any) string {
	data, _ := json.Marshal(value) // flows and observations hold nothing that could fail
	return fmt.Sprintf("%x", sha256.Sum256(data))[:12]
}

func pageFlow(path string, signedIn bool) Flow {
	name := "Page " + path
	if signedIn {
		name += " (signed in)"
	}
	return Flow{ID: digest(name), Kind: Page, Name: name, SignedIn: signedIn, Steps: []Step{opening(path)}}
}

func rememberedFlow(steps []Step, viewport string) Flow {
	return Flow{ID: digest(steps), Kind: Remembered, Name: nameOf(steps), Viewport: viewport, Steps: steps}
}

// mostNamed is how many of a flow's last clicks are in its name.
const mostNamed = 4

// nameOf is the page on which a flow begins, after any sign-in, and the buttons and links that it presses.
func nameOf(steps []Step) string {
	start := label(steps[0].Do)
	if _, n := findSignIn(steps); n > 0 && n < len(steps) {
		start, steps = cmp.Or(steps[n].Do.URL, steps[n].Page, start), steps[n:]
	}
	var pressed []string
	for _, step := range steps {
		do := step.Do
		// A long text without a role is a whole form or row, and a click in a field is only the start of typing.
		name := cmp.Or(do.Name, do.Label, map[bool]string{true: do.Text}[len(strings.Fields(do.Text)) <= 3])
		if (do.Action == journeys.Click || do.Action == journeys.Download) && name != "" && do.Role != "textbox" {
			pressed = append(pressed, text.ClipRunes(name, 24))
		}
	}
	if pressed = slices.Compact(pressed); len(pressed) > mostNamed {
		pressed = append([]string{"…"}, pressed[len(pressed)-mostNamed:]...)
	}
	return strings.Join(append([]string{text.ClipRunes(start, 40)}, pressed...), " › ")
}

// label is what a person would call a step: "Apply", not `click button "Apply"`.
func label(step journeys.Step) string {
	switch name := cmp.Or(step.Name, step.Label, step.Text); {
	case step.Action == journeys.Open:
		return step.URL
	case step.Action == journeys.Click && name != "":
		return name
	}
	return step.String()
}

func (f Flow) writes() bool {
	return f.Kind == Journey || slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Writes || s.Do.Action == journeys.Login })
}

// JourneySteps are the flow's steps as a journey holds them.
func (f Flow) JourneySteps() (steps []journeys.Step) {
	for _, step := range f.Steps {
		step.Do.Gate = step.Do.Gate || step.Gated
		steps = append(steps, step.Do)
	}
	return steps
}

func opening(path string) Step {
	return Step{Do: journeys.Step{Action: journeys.Open, URL: path}.Literal()}
}
