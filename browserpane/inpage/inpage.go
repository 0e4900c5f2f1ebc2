// Package inpage holds the scripts that run in pages, as built from src by `make assets`.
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
func PageWorld(quirks engine.Quirks) string {
	data, _ := json.Marshal(quirks) // it holds only strings and flags
	return fmt.Sprintf("{const quirks = %s; %s}", data, pageWorld)
}
