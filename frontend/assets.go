// Package frontend holds the window's built UI. `make assets` builds it.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Icon is the app's icon, as a PNG.
//
//go:embed icon.png
var Icon []byte

// Assets returns the UI's files. Wails finds index.html in them.
func Assets() fs.FS { return built }
