// Package journeytest makes projects with journeys for tests.
package journeytest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"porthole/journeys/library"
)

// A Project is a temporary folder and its library.
type Project struct {
	library.Library
	t testing.TB
}

// NewProject returns an empty project.
func NewProject(t testing.TB) Project { return Project{library.New(t.TempDir()), t} }

// File writes a file of the project, and reads it as a journey.
func (p Project) File(file, content string) library.Entry {
	p.t.Helper()
	path := filepath.Join(p.Dir(), file)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
	return p.Read(file)
}

// Journey writes a journey with step n on line n+1.
func (p Project) Journey(name string, steps ...string) library.Entry {
	p.t.Helper()
	return p.JourneyWith(name, "", steps...)
}

// JourneyWith is like Journey, with further fields such as `"params": {"a": "1"},`.
func (p Project) JourneyWith(name, fields string, steps ...string) library.Entry {
	p.t.Helper()
	return p.File(library.JourneysDir+"/"+name+".json", "{"+fields+"\"steps\": [\n"+strings.Join(steps, ",\n")+"\n]}")
}

// WantError fails the test unless err says want.
func WantError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %s", err, want)
	}
}

// WantText fails the test unless text has each of the parts.
func WantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s is missing from:\n%s", part, text)
		}
	}
}

// Await waits for a fact.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.After(30 * time.Second); !holds(); {
		select {
		case <-deadline:
			t.Fatalf("still waiting for %s", what)
		case <-time.After(5 * time.Millisecond):
		}
	}
}
