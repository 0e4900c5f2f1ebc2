// Package inpage holds the scripts that run in pages, as built from src by `make assets`, and declares their commands.
//
// Each method of [Script] is one command. build/bridgegen writes them and their types to src/commands.gen.ts, against
// which `make lint` checks the TypeScript. To add a command, add a method here and a function of that name to the
// `commands` of a file in src. In an answer, a field that the script may leave out is marked omitempty.
package inpage

import (
	_ "embed" // for the scripts
	"encoding/json"
	"fmt"

	"porthole/browserpane/engine"
)

// Isolated runs in every frame, in a world that the page cannot see.
//
//go:embed dist/isolated.js
var Isolated string

//go:embed dist/pageworld.js
var pageWorld string

// PageWorld returns the script that runs beside the page's own.
func PageWorld(quirks engine.Quirks, emulation Emulation) string {
	data, _ := json.Marshal([]any{quirks, emulation}) // they hold only strings, finite numbers and flags
	// WebKit runs it again after document.open.
	const once = `if (!(Symbol.for("porthole") in window) && Reflect.defineProperty(window, Symbol.for("porthole"), {}))`
	return fmt.Sprintf("%s {const [quirks, emulation] = %s; %s}", once, data, pageWorld)
}

// Emulation is what src/page/emulate.ts has a page believe. The zero value changes nothing.
type Emulation struct {
	ColorScheme   string `json:"colorScheme,omitempty"`
	ReducedMotion string `json:"reducedMotion,omitempty"`
	Locale        string `json:"locale,omitempty"`
	Timezone      string `json:"timezone,omitempty"`
	// ClockAhead is in milliseconds.
	ClockAhead int64 `json:"clockAhead,omitempty"`
	// Location is a latitude and a longitude with a comma between.
	Location string `json:"location,omitempty"`
	Touch    bool   `json:"touch,omitempty"`
}

// A Script sends a command to the isolated script of one frame, and decodes its answer into result.
type Script func(command string, args []any, result any) error

// A Handle names an element of one frame for the length of a step. Zero names none.
type Handle int64

func (s Script) do(command string, args ...any) error { return s(command, args, nil) }

func ask[T any](s Script, command string, args ...any) (answer T, err error) {
	err = s(command, args, &answer)
	return answer, err
}
