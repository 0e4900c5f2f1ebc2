package afterturn

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"porthole/app/project"
	"porthole/internal/files"
)

// A backlog is what a thread has yet to test. It is kept in a file, so that it outlasts a kill.
type backlog struct {
	// Files is the fingerprint of the project from before the changes that have not been tested.
	Files string `json:"files,omitempty"`
	// Open is set after a test that failed or was stopped, until one has passed.
	Open bool `json:"open,omitempty"`
	// GaveUp is the fingerprint of the project when the automatic fixes ran out.
	GaveUp string `json:"gaveUp,omitempty"`
	// Tests are the journeys and checks as a turn found them, until that turn has ended.
	Tests tests `json:"tests,omitzero"`
	// Ignored is what verify was to ignore then.
	Ignored []project.Ignored `json:"ignored,omitempty"`
	// Unreached tells the agent, with its next prompt, of changed code that never ran.
	Unreached string `json:"unreached,omitempty"`
}

// Untested reports whether a backlog file holds a turn that was never tested, or a failure that stands.
func Untested(path string) bool { return !readBacklog(path).empty() }

// InTurn reports whether a backlog file holds a turn that has begun and not ended.
func InTurn(path string) bool { return readBacklog(path).Tests != nil }

func (b backlog) empty() bool { return b.Files == "" && !b.Open && b.Tests == nil }

func readBacklog(path string) (b backlog) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return backlog{}
	}
	if err != nil || json.Unmarshal(data, &b) != nil {
		return backlog{Open: true} // something was owed
	}
	return b
}

func (b backlog) write(path string) {
	if b.empty() && b.Unreached == "" {
		_ = os.Remove(path) // there may be none
		return
	}
	data, _ := json.Marshal(b)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), files.WritePrivate(path, data)); err != nil {
		slog.Warn("cannot note what is still to be tested", "error", err)
	}
}
