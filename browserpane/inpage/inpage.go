// Package inpage holds the scripts that run in pages, as built from src by `make assets`.
package inpage

import _ "embed" // for the scripts

// Isolated runs in every frame, in a world that the page cannot see.
//
//go:embed dist/isolated.js
var Isolated string

// PageWorld runs beside the page's own scripts.
//
//go:embed dist/pageworld.js
var PageWorld string
