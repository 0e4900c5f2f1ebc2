// Package home says where Porthole keeps its files.
package home

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/adrg/xdg"
	"golang.org/x/sys/unix"
)

// Dirs are Porthole's folders. Only their owner can enter them.
type Dirs struct {
	Data    string // the database, pictures, browser profiles and worktrees
	Config  string // settings
	Cache   string // what can be made again
	Runtime string // sockets and locks
	// Temporary is set if Data is among the temporary files, because the home folder cannot be written.
	Temporary bool
}

// Find returns the folders, creating them if need be: under PORTHOLE_HOME if it is set, else where XDG says.
// A folder that this user may not make there, as under `docker run --user`, is made among the temporary files.
func Find() (Dirs, error) {
	if root := os.Getenv("PORTHOLE_HOME"); root != "" {
		return At(root)
	}
	data := filepath.Join(xdg.DataHome, "porthole")
	runtime := filepath.Join(xdg.StateHome, "porthole", "run")
	// Containers and CI runners often have no runtime directory, and after `su` it is another user's.
	if unix.Access(xdg.RuntimeDir, unix.W_OK) == nil {
		runtime = filepath.Join(xdg.RuntimeDir, "porthole")
	}
	dirs := Dirs{Data: data, Config: filepath.Join(xdg.ConfigHome, "porthole"), Cache: filepath.Join(xdg.CacheHome, "porthole"), Runtime: runtime}
	for name, dir := range map[string]*string{"data": &dirs.Data, "config": &dirs.Config, "cache": &dirs.Cache, "run": &dirs.Runtime} {
		err := os.MkdirAll(*dir, 0o700)
		// Data and settings that exist still count where they can only be read.
		if err == nil && (dir == &dirs.Cache || dir == &dirs.Runtime) {
			err = unix.Access(*dir, unix.W_OK)
		}
		if errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR) {
			*dir, err = temporary(name)
		}
		if err != nil {
			return Dirs{}, cannotCreate(err)
		}
	}
	dirs.Temporary = dirs.Data != data
	return dirs, nil
}

// At returns the folders under one root, creating them if need be.
func At(root string) (Dirs, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return Dirs{}, err
	}
	dirs := Dirs{Data: root, Config: root, Cache: filepath.Join(root, "cache"), Runtime: filepath.Join(root, "run")}
	for _, dir := range []string{dirs.Cache, dirs.Runtime} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return dirs, cannotCreate(err)
		}
	}
	return dirs, nil
}

// temporary makes a folder that each of this user's commands finds again. Anyone can guess its name, so one that
// somebody else made is refused.
func temporary(name string) (string, error) {
	root := filepath.Join(os.TempDir(), fmt.Sprint("porthole-", os.Getuid()))
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	var info unix.Stat_t
	if err := unix.Lstat(root, &info); err != nil || int(info.Uid) != os.Getuid() || info.Mode&(unix.S_IFMT|0o077) != unix.S_IFDIR {
		return "", fmt.Errorf("the home folder cannot be written, and %s is not this user's alone; set PORTHOLE_HOME to a folder that you can write", root)
	}
	dir := filepath.Join(root, name)
	return dir, os.MkdirAll(dir, 0o700)
}

func cannotCreate(err error) error {
	return fmt.Errorf("cannot create Porthole's folder: %w; set PORTHOLE_HOME to a folder that you can write", err)
}
