package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// CopyFiles copies the files that w names from the project's folder into a new worktree, keeping any that it has.
func (w Worktree) CopyFiles(from, to string) error {
	return copyFiles(from, to, Match(from, w.Copy), os.O_EXCL)
}

// Bring copies files from the project's folder into a new worktree, over those of the last commit.
func Bring(from, to string, names []string) error { return copyFiles(from, to, names, os.O_TRUNC) }

func copyFiles(from, to string, names []string, flag int) error {
	source, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer target.Close()
	var failures []error
	for _, name := range names {
		if err := copyFile(source, target, name, flag); err != nil && !errors.Is(err, fs.ErrExist) {
			failures = append(failures, fmt.Errorf("cannot copy %s: %w", name, err))
		}
	}
	return errors.Join(failures...)
}

func copyFile(source, target *os.Root, name string, flag int) error {
	info, err := source.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	in, err := source.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := target.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	out, err := target.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// LinkPackages lets a temporary worktree use the packages that are installed in the project's folder. Caches stay apart,
// since two dev servers would undo each other's.
func LinkPackages(from, to string) error {
	manifests := Match(from, []string{"package.json", "*/package.json", "*/*/package.json"})
	for _, manifest := range manifests {
		folder := filepath.Join(filepath.Dir(manifest), "node_modules")
		entries, _ := os.ReadDir(filepath.Join(from, folder))
		if strings.Contains(manifest, "node_modules/") || len(entries) == 0 || os.Mkdir(filepath.Join(to, folder), 0o755) != nil {
			continue
		}
		for _, entry := range entries {
			if name := entry.Name(); name[0] != '.' || name == ".bin" {
				if err := os.Symlink(filepath.Join(from, folder, name), filepath.Join(to, folder, name)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
