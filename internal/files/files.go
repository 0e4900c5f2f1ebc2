// Package files writes files atomically and locks them across processes.
package files

import (
	"os"

	"github.com/google/renameio/v2"
)

// WritePrivate replaces a file atomically with one that only its owner can read.
func WritePrivate(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o600, renameio.WithStaticPermissions(0o600))
}

// WriteIn replaces a file under root atomically. An existing file keeps its permissions.
func WriteIn(root *os.Root, name string, data []byte) error {
	return renameio.WriteFile(name, data, 0o644, renameio.WithRoot(root))
}
