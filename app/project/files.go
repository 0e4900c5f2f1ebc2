package project

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// RealPath returns path made absolute, with its links resolved as far as it exists.
func RealPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Contains reports whether path is dir or lies under it, once links are resolved.
func Contains(dir, path string) bool {
	rel, err := filepath.Rel(RealPath(dir), RealPath(path))
	return err == nil && filepath.IsLocal(rel)
}

// Match returns the files that the patterns name, from dir. A folder stands for all that is in it.
func Match(dir string, patterns []string) []string {
	var names []string
	for _, pattern := range patterns {
		if info, err := os.Stat(filepath.Join(dir, pattern)); err == nil && info.IsDir() {
			pattern = filepath.Join(pattern, "**")
		}
		found, _ := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Tree is the state of some of a folder's files at one moment, by their paths from that folder.
type Tree map[string]stamp

type stamp struct{ size, modified int64 }

// Stat returns the state of the named files.
func Stat(dir string, names []string) Tree {
	tree := make(Tree, len(names))
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			tree[name] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return tree
}

// Changes returns the paths that were added, edited or deleted since before, sorted.
func (t Tree) Changes(before Tree) []string {
	var changed []string
	for name, now := range t {
		if was, ok := before[name]; !ok || was != now {
			changed = append(changed, name)
		}
	}
	for name := range before {
		if _, ok := t[name]; !ok {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}

// ModifiedAfter returns the paths that were written since then, sorted. A time in the future says nothing.
func (t Tree) ModifiedAfter(then time.Time) []string {
	var names []string
	now := time.Now().UnixNano()
	for name, stamp := range t {
		if stamp.modified > then.UnixNano() && stamp.modified <= now {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Fingerprint is the same for two trees that have no changes between them.
func (t Tree) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, t))) // fmt sorts a map's keys
}
