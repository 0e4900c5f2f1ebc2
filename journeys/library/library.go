// Package library finds, reads and writes a project's journey files.
package library

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"porthole/internal/jsonc"
	"porthole/journeys"
	"porthole/journeys/convert"
)

// The folders of a project that hold journeys.
const (
	JourneysDir = ".porthole/journeys"
	LoginsDir   = ".porthole/logins"
	ElyraDir    = ".elyra/journeys"
)

// A Library is the journeys of one checkout. It reads the disk on every call.
type Library struct{ dir string }

// New returns the library of the project in dir.
func New(dir string) Library {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return Library{dir}
}

// Dir is the project's folder.
func (l Library) Dir() string { return l.dir }

// An Entry is one file. Either Journey or Err is set.
type Entry struct {
	// File is relative to the project, unless it lies outside.
	File    string
	Name    string
	Journey *journeys.Journey
	// Revision changes whenever the file's content does.
	Revision string
	// Warnings say what a conversion on load could not preserve.
	Warnings []string
	Err      error
}

// Foreign reports whether the file is in Elyra's format, which Porthole reads but never writes.
func (e Entry) Foreign() bool { return isElyra(e.File) }

func isElyra(file string) bool { return strings.Contains("/"+file, "/"+ElyraDir+"/") }

// List returns every journey, with those that cannot be read.
func (l Library) List() []Entry { return append(l.scan(JourneysDir), l.scan(ElyraDir)...) }

// Logins returns every saved login, with those that cannot be read.
func (l Library) Logins() []Entry { return l.scan(LoginsDir) }

func (l Library) scan(folder string) []Entry {
	var entries []Entry
	// The walk never fails: each fault becomes an entry.
	_ = fs.WalkDir(os.DirFS(l.dir), folder, func(file string, d fs.DirEntry, err error) error {
		switch {
		case file == folder && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			entries = append(entries, Entry{File: file, Name: stem(file), Err: unreadable(file, err)})
		case !d.IsDir() && isJourneyFile(d.Name()):
			entries = append(entries, l.Read(file))
		}
		return nil
	})
	return entries
}

// isJourneyFile leaves out hidden files: editors' locks, and writes in progress.
func isJourneyFile(name string) bool {
	return HasExtension(name) && !strings.HasPrefix(name, ".")
}

// HasExtension reports whether a name ends as a journey's file does.
func HasExtension(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".json" || extension == ".jsonc"
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

func (l Library) path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(l.dir, file)
}

// Read loads one file, given absolutely or relative to the project.
func (l Library) Read(file string) Entry {
	if inside, err := filepath.Rel(l.dir, l.path(file)); err == nil && filepath.IsLocal(inside) {
		file = inside
	}
	entry := Entry{File: file, Name: stem(file)}
	data, err := jsonc.ReadFile(l.path(file))
	if err != nil {
		entry.Err = unreadable(file, err)
		return entry
	}
	entry.Revision = revision(data)
	if entry.Foreign() {
		entry.Journey, entry.Warnings, entry.Err = convert.FromElyra(file, data)
	} else {
		entry.Journey, entry.Err = journeys.Parse(file, data)
	}
	if entry.Err == nil {
		entry.Name = entry.Journey.Name
	}
	return entry
}

func unreadable(file string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return jsonc.Errorf(file, 0, "cannot be read: %v", cause.Err)
	}
	return err
}

func revision(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
