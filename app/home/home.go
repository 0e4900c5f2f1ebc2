// Package home says where Porthole keeps its files.
package home

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Dirs are Porthole's folders. Only their owner can enter them.
type Dirs struct {
	Data    string // the database, pictures, browser profiles and worktrees
	Config  string // settings
	Cache   string // what can be made again
	Runtime string // sockets and locks
}

// Find returns the folders, creating them if need be: under PORTHOLE_HOME if it is set, else where XDG says.
func Find() (Dirs, error) {
	if root := os.Getenv("PORTHOLE_HOME"); root != "" {
		return At(root)
	}
	dirs := Dirs{
		Data:    filepath.Join(xdg.DataHome, "porthole"),
		Config:  filepath.Join(xdg.ConfigHome, "porthole"),
		Cache:   filepath.Join(xdg.CacheHome, "porthole"),
		Runtime: filepath.Join(xdg.StateHome, "porthole", "run"),
	}
	// Containers and CI runners often have no runtime directory.
	if info, err := os.Stat(xdg.RuntimeDir); err == nil && info.IsDir() {
		dirs.Runtime = filepath.Join(xdg.RuntimeDir, "porthole")
	}
	return dirs, dirs.create()
}

// At returns the folders under one root, creating them if need be.
func At(root string) (Dirs, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return Dirs{}, err
	}
	dirs := Dirs{Data: root, Config: root, Cache: filepath.Join(root, "cache"), Runtime: filepath.Join(root, "run")}
	return dirs, dirs.create()
}

func (d Dirs) create() error {
	for _, dir := range []string{d.Data, d.Config, d.Cache, d.Runtime} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return fmt.Errorf("cannot create Porthole's folder: %w", err)
		}
	}
	return nil
}
