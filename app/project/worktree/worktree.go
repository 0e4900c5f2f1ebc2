// Package worktree works in the person's repository: it gives a thread a worktree of its own, commits, and merges back.
package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"porthole/internal/process"
)

// Add checks out the project's current commit at root, on a new branch. It returns the project's folder there, which
// lies below root for a project that is a part of its repository.
func Add(ctx context.Context, projectDir, root, branch string) (folder string, err error) {
	prefix, err := git(ctx, projectDir, "rev-parse", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("A worktree needs git, which is not installed.")
	}
	if err != nil {
		return "", errors.New("A worktree needs a git repository, and this project is not in one. Make one with git init, and commit.")
	}
	if _, err := git(ctx, projectDir, "rev-parse", "--verify", "--quiet", "HEAD:./"); err != nil {
		return "", errors.New("A worktree starts from the last commit, and this project has none. Commit it first.")
	}
	if _, err := git(ctx, projectDir, "worktree", "add", "--quiet", "-b", branch, root); err != nil {
		return "", err
	}
	return filepath.Join(root, prefix), nil
}

// AddTemporary checks out a commit on no branch. It returns the folder that corresponds to projectDir, and the commit's id.
func AddTemporary(ctx context.Context, projectDir, ref string) (folder, commit string, remove func(), err error) {
	prefix, err := git(ctx, projectDir, "rev-parse", "--show-prefix")
	if err != nil {
		return "", "", nil, errors.New("this project is in no git repository")
	}
	if commit, err = git(ctx, projectDir, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}"); err != nil {
		return "", "", nil, errors.New("git knows no such commit; in CI, fetch it first")
	}
	root, err := os.MkdirTemp("", "porthole-against-")
	if err != nil {
		return "", "", nil, err
	}
	remove = func() {
		_, _ = git(context.WithoutCancel(ctx), projectDir, "worktree", "remove", "--force", root) // it may never have been added
		_ = os.RemoveAll(root)
	}
	if _, err := git(ctx, projectDir, "-c", "core.hooksPath=/dev/null", "worktree", "add", "--quiet", "--detach", root, commit); err != nil {
		remove()
		return "", "", nil, err
	}
	return filepath.Join(root, prefix), commit, remove, nil
}

// Unsaved lists what removing the worktree would lose: changed and new files, and commits that are on no branch.
func Unsaved(ctx context.Context, root string) ([]string, error) {
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	files, err := git(ctx, root, "-c", "core.quotePath=false", "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	commits, err := git(ctx, root, "log", "--format=commit %h %s", "HEAD", "--not", "--branches", "--tags", "--remotes")
	return strings.FieldsFunc(files+"\n"+commits, func(r rune) bool { return r == '\n' }), err
}

// Remove deletes a worktree, whatever is in it. Its branch goes too, unless that has commits which are not merged.
func Remove(ctx context.Context, projectDir, root, branch string) error {
	if _, err := git(ctx, projectDir, "worktree", "remove", "--force", root); err != nil {
		// The repository may be gone, or the folder.
		if err := os.RemoveAll(root); err != nil {
			return err
		}
	}
	_, _ = git(ctx, projectDir, "branch", "--delete", branch)
	return nil
}

// Branch names the branch that is checked out in dir, or is "".
func Branch(ctx context.Context, dir string) string {
	branch, _ := git(ctx, dir, "branch", "--show-current")
	return branch
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	printed, err := output(ctx, command(dir, args...))
	return strings.TrimRight(printed, "\n"), err
}

func command(dir string, args ...string) *exec.Cmd {
	// A repository's hooks and fsmonitor are commands, and the person has not trusted them.
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Dir = dir
	return cmd
}

func output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var out, complaint bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaint
	if err := process.Run(ctx, cmd); err != nil {
		return "", fmt.Errorf("git: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out.String(), nil
}
