package journeys

import (
	"fmt"
	"image"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Version is the newest file format that this program reads, and the one that it writes.
const Version = 1

// The values of Journey.Start.
const (
	StartClean  = "clean"
	StartShared = "shared"
)

// A Journey is a flow of steps as a file holds it. Its text may contain {{placeholders}}.
type Journey struct {
	Schema      string `json:"$schema,omitempty"`
	Version     int    `json:"version"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Disabled leaves it out of every replay that does not name it.
	Disabled bool `json:"disabled,omitempty"`
	// Origin is where it was recorded, and the last resort for resolving paths.
	Origin string `json:"origin,omitempty"`
	Start  string `json:"start,omitempty"`
	// Viewport is the size to start at, such as 390x844, if it is not the browser's default.
	Viewport string `json:"viewport,omitempty"`
	// ByHand marks a login whose signed-in state the person saved. Its steps only show that the state still holds.
	ByHand bool `json:"byHand,omitempty"`
	// Params holds each parameter's default, as plain text.
	Params      map[string]string `json:"params,omitempty"`
	AllowErrors []string          `json:"allowErrors,omitempty"`
	// Background names requests and sockets that never end, and are not waited for.
	Background []string `json:"background,omitempty"`
	Steps      []Step   `json:"steps"`

	// ErrorsOnlyWarn is set for journeys converted from a format in which page errors fail nothing.
	ErrorsOnlyWarn bool `json:"-"`
	// Lines gives the line of each step in the file that it was read from, by Position.String.
	Lines map[string]int `json:"-"`
}

// SizeText writes a size as a viewport.
func SizeText(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }

// A Position counts steps from 1: {3, 2} is the second step inside the third.
type Position []int

func (p Position) String() string {
	parts := make([]string, len(p))
	for i, n := range p {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, ".")
}

// Child is the position of the nth step inside p.
func (p Position) Child(n int) Position { return append(slices.Clip(p), n) }

// Walk yields steps in the order written, each group before its own steps.
func Walk(steps []Step) iter.Seq2[Position, Step] {
	return func(yield func(Position, Step) bool) { walk(nil, steps, yield) }
}

func walk(parent Position, steps []Step, yield func(Position, Step) bool) bool {
	for i, step := range steps {
		at := parent.Child(i + 1)
		if !yield(at, step) || !walk(at, step.Steps, yield) {
			return false
		}
	}
	return true
}

// Any reports whether some step, at any depth, satisfies test.
func Any(steps []Step, test func(Step) bool) bool {
	for _, step := range Walk(steps) {
		if test(step) {
			return true
		}
	}
	return false
}

// IsCheck reports whether the step is an expect or a wait.
func (s Step) IsCheck() bool { return s.Action == Expect || s.Action == Wait }
