//go:build full

package e2e

import "testing"

func TestReviewUndoAndCommitInTheDark(t *testing.T) {
	t.Parallel()
	reviewUndoAndCommit(t, "dark")
}
