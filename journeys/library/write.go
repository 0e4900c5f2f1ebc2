package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"porthole/internal/files"
	"porthole/internal/jsonc"
	"porthole/internal/text"
	"porthole/journeys"
)

// maxSlug, in bytes, leaves room in a file name for the extension and a temporary suffix.
const maxSlug = 180

// Slug is the lower-case name with dashes. It keeps the letters of any language, and nothing that means
// something in a path.
func Slug(name string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	slug := strings.Join(words, "-")
	switch {
	case !strings.ContainsFunc(slug, func(r rune) bool { return !unicode.IsMark(r) }):
		return "journey-" + revision([]byte(name))[:8]
	case len(slug) > maxSlug:
		return text.Cut(slug, maxSlug) + "-" + revision([]byte(slug))[:8]
	}
	return slug
}

// FileFor is the file in folder that a journey of this name is saved to.
func FileFor(folder, name string) string { return filepath.Join(folder, Slug(name)+".json") }

// FileFor is the function FileFor, except that a journey which is kept as .jsonc stays so.
func (l Library) FileFor(folder, name string) string {
	file := FileFor(folder, name)
	if _, err := os.Stat(l.path(file + "c")); err == nil {
		return file + "c"
	}
	return file
}

// ConflictError reports a file that is not as the writer last saw it. Nothing was written.
type ConflictError struct {
	File string
	// Unexpected is set when the writer meant to create the file.
	Unexpected bool
}

func (e *ConflictError) Error() string {
	if e.Unexpected {
		return e.File + " already exists"
	}
	return "conflict: " + e.File + " was changed by someone else since it was read, and is left as it is"
}

// Write saves a journey atomically, provided that the file still has the given revision ("" for no file).
// It refuses a journey that could not be read back, and any path that leads out of the project.
func (l Library) Write(file string, j *journeys.Journey, expected string) (Entry, error) {
	return l.write(file, j.Format(), expected)
}

// Patch is Write for a journey of which only some steps have been replaced. The rest of its file stays as it is.
func (l Library) Patch(entry Entry, steps []journeys.Step) (Entry, error) {
	if entry.Foreign() {
		return Entry{}, fmt.Errorf("%s is in Elyra's format; convert it first with `porthole journey import %[1]s`", entry.File)
	}
	data, err := jsonc.ReadFile(l.path(entry.File))
	if err != nil || revision(data) != entry.Revision {
		return Entry{}, &ConflictError{File: entry.File}
	}
	if data, err = journeys.Patch(entry.File, data, steps); err != nil {
		return Entry{}, err
	}
	return l.write(entry.File, data, entry.Revision)
}

func (l Library) write(file string, data []byte, expected string) (Entry, error) {
	saved, err := journeys.Parse(file, data)
	if err != nil {
		return Entry{}, err
	}
	err = l.ifUnchanged(file, expected, func(root *os.Root) error {
		return files.WriteIn(root, file, data)
	})
	return Entry{File: file, Name: saved.Name, Journey: saved, Revision: revision(data)}, err
}

// Remove deletes a file, provided that it still has the given revision.
func (l Library) Remove(file, expected string) error {
	return l.ifUnchanged(file, expected, func(root *os.Root) error { return root.Remove(file) })
}

func (l Library) ifUnchanged(file, expected string, change func(*os.Root) error) error {
	cannot := func(err error) error { return fmt.Errorf("cannot change %s: %w", file, err) }
	root, err := os.OpenRoot(l.dir)
	if err != nil {
		return cannot(err)
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return cannot(err)
	}
	folder, err := root.Open(filepath.Dir(file))
	if err != nil {
		return cannot(err)
	}
	defer folder.Close()
	defer files.LockFolder(l.path(filepath.Dir(file)))()

	current := ""
	if data, err := jsonc.ReadFile(l.path(file)); err == nil {
		current = revision(data)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return cannot(err)
	}
	if current != expected {
		return &ConflictError{File: file, Unexpected: expected == ""}
	}
	if err := change(root); err != nil {
		return cannot(err)
	}
	_ = folder.Sync() // the change is made; this only flushes it to the disk
	return nil
}
