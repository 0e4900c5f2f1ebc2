package library

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"porthole/internal/jsonc"
)

// NotFoundError reports a name that no file has.
type NotFoundError struct {
	Kind, Name string
	Known      []string
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("there is no %s named %q%s", e.Kind, e.Name, cmp.Or(jsonc.Suggest(e.Name, e.Known), "; the project has none"))
}

// Find returns the journey with that name, file name or path in the project.
func (l Library) Find(name string) (Entry, error) { return find("journey", name, l.List()) }

// FindForeign is Find among the Elyra journeys alone.
func (l Library) FindForeign(name string) (Entry, error) {
	return find("Elyra journey", name, l.scan(ElyraDir))
}

// FindLogin returns the saved login with that name. An ordinary journey can serve as one too.
func (l Library) FindLogin(name string) (Entry, error) {
	entry, err := find("login", name, l.Logins())
	if _, missing := errors.AsType[*NotFoundError](err); missing {
		if journey, err := l.Find(name); err == nil {
			return journey, nil
		}
	}
	return entry, err
}

func find(kind, name string, entries []Entry) (Entry, error) {
	slug := Slug(name)
	for _, matches := range []func(Entry) bool{
		func(e Entry) bool { return e.File == filepath.Clean(name) },
		func(e Entry) bool { return stem(e.File) == name || filepath.Base(e.File) == name },
		func(e Entry) bool { return e.Name == name },
		func(e Entry) bool { return Slug(e.Name) == slug || Slug(stem(e.File)) == slug },
	} {
		found := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !matches(e) })
		// An imported journey takes the place of its original.
		if own := slices.DeleteFunc(slices.Clone(found), Entry.Foreign); len(own) > 0 {
			found = own
		}
		if len(found) > 1 {
			return Entry{}, fmt.Errorf("%q names both %s and %s; give the file instead", name, found[0].File, found[1].File)
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	missing := &NotFoundError{Kind: kind, Name: name}
	for _, e := range entries {
		missing.Known = append(missing.Known, e.Name)
	}
	return Entry{}, missing
}
