package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"porthole/journeys/library"
)

// projectFlag is shared by the commands that work on journeys.
type projectFlag struct {
	Project string `placeholder:"DIR" help:"The project. By default, the one around the current folder."`
}

func (f projectFlag) library() (library.Library, error) {
	dir, err := existingFolder(f.Project)
	if err == nil && f.Project == "" {
		dir = enclosingProject(dir)
	}
	return library.New(dir), err
}

// enclosingProject is the nearest folder that has journeys or settings, looking no further up than the repository.
func enclosingProject(start string) string {
	has := func(dir, name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	found := ""
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found == "" && (has(dir, filepath.Dir(library.JourneysDir)) || has(dir, library.ElyraDir)) {
			found = dir
		}
		if found != "" && has(dir, ".git") {
			return found
		}
		if has(dir, ".git") {
			break
		}
	}
	return start
}

// choose returns the journeys that the arguments name, or all. A name that matches none gives an entry with an error.
func (f projectFlag) choose(names []string) (library.Library, []library.Entry, error) {
	lib, err := f.library()
	if err != nil {
		return lib, nil, err
	}
	if len(names) == 0 {
		entries := lib.List()
		if len(entries) == 0 {
			err = fmt.Errorf("no journeys found in %s; record one in the app, or give --project", filepath.Join(lib.Dir(), library.JourneysDir))
		}
		return lib, entries, err
	}
	entries := make([]library.Entry, len(names))
	for i, name := range names {
		entries[i] = namedEntry(lib, name)
	}
	return lib, entries, nil
}

func namedEntry(lib library.Library, name string) library.Entry {
	if strings.Contains(name, "/") || library.HasExtension(name) {
		for _, path := range []string{name, filepath.Join(lib.Dir(), name)} {
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				folder, _ := existingFolder(filepath.Dir(path)) // it has just been seen to exist
				return lib.Read(filepath.Join(folder, filepath.Base(path)))
			}
		}
	}
	entry, err := lib.Find(name)
	if err != nil {
		return library.Entry{Name: name, Err: err}
	}
	return entry
}
