package example

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"porthole/app/project/worktree"
)

// Commit makes a copy of the shop a git repository, where git is installed.
func Commit(ctx context.Context, dir string) error {
	if err := worktree.Init(ctx, dir, "Open the tea shop"); !errors.Is(err, exec.ErrNotFound) {
		return err
	}
	return nil
}

// BreakRequest is the message that [Break] answers.
const BreakRequest = "Charge 50 cents for handling"

// Break gets that wrong by a zero. The shop reads this file as it runs, so the fault shows in either [Form].
func Break(dir string) error {
	return os.WriteFile(filepath.Join(dir, "fees.json"), []byte("{\n  \"handlingCents\": 500\n}\n"), 0o644)
}
