package worktree

import (
	"testing"

	"porthole/journeys/journeytest"
)

func TestMissingGitIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Add(t.Context(), t.TempDir(), t.TempDir(), "branch")
	journeytest.WantError(t, err, "git, which is not installed")
}
