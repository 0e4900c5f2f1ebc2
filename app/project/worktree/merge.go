package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Merge is what bringing a worktree's branch back would do.
type Merge struct {
	Branch string `json:"branch"`
	// Into is the branch of the project's own folder.
	Into string `json:"into"`
	// Commits holds the subjects of those that Into lacks.
	Commits   []string `json:"commits"`
	Conflicts []string `json:"conflicts"`
	// Uncommitted counts the worktree's files that would stay behind.
	Uncommitted int `json:"uncommitted"`
}

// PlanMerge tries the merge of the branch in folder somewhere else, so that a conflict reaches neither checkout.
func PlanMerge(ctx context.Context, projectDir, folder string) (Merge, error) {
	m := Merge{Branch: Branch(ctx, folder), Into: Branch(ctx, projectDir)}
	switch {
	case m.Branch == "":
		return m, errors.New("The worktree is on no branch. Finish its rebase, or make a branch there.")
	case m.Into == "":
		return m, fmt.Errorf("%s is on no branch. Check out the one to merge into.", projectDir)
	case exists(ctx, projectDir, "MERGE_HEAD"):
		return m, fmt.Errorf("%s is in the middle of another merge. Finish or abort that first.", projectDir)
	}
	uncommitted, err := Uncommitted(ctx, folder)
	if err != nil {
		return m, err
	}
	subjects, err := git(ctx, projectDir, "log", "-z", "--no-show-signature", "--format=%s", "HEAD.."+m.ref(), "--")
	if m.Commits, m.Uncommitted = fields(subjects), len(uncommitted); err != nil || len(m.Commits) == 0 {
		return m, err
	}
	if _, err := git(ctx, projectDir, "merge-base", "--is-ancestor", "HEAD", m.ref()); err == nil {
		return m, nil
	}
	trial, _, remove, err := AddTemporary(ctx, projectDir, "HEAD")
	if err != nil {
		return m, err
	}
	defer remove()
	_, err = git(ctx, trial, "-c", "user.name=trial", "-c", "user.email=trial@localhost", "-c", "rerere.enabled=false", "merge", "--no-commit", "--no-ff", m.ref())
	conflicts, _ := git(ctx, trial, "diff", "--name-only", "--no-relative", "--diff-filter=U", "-z")
	if m.Conflicts = fields(conflicts); len(m.Conflicts) > 0 {
		return m, nil
	}
	return m, err
}

func (m Merge) ref() string { return "refs/heads/" + m.Branch }

// MergeBack merges the branch in folder into the project's, through the person's hooks. If that cannot be done,
// the project is left as it was.
func MergeBack(ctx context.Context, projectDir, folder string) (Merge, error) {
	m, err := PlanMerge(ctx, projectDir, folder)
	switch {
	case err != nil:
		return m, err
	case len(m.Conflicts) > 0:
		return m, fmt.Errorf("Nothing was merged, since these files conflict: %s", strings.Join(m.Conflicts, ", "))
	case len(m.Commits) == 0:
		return m, fmt.Errorf("%s already has every commit of %s.", m.Into, m.Branch)
	}
	putBack, err := m.makeWay(ctx, projectDir)
	if err == nil {
		err = asPerson(ctx, projectDir, "", "merge", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--commit", "--no-squash", m.Branch)
	}
	if err != nil {
		ctx = context.WithoutCancel(ctx)
		if exists(ctx, projectDir, "MERGE_HEAD") {
			if _, stuck := git(ctx, projectDir, "merge", "--abort"); stuck != nil {
				return m, fmt.Errorf("The merge failed, and is still open in %s. %w", projectDir, errors.Join(err, stuck))
			}
		}
		return m, fmt.Errorf("Nothing was merged. %w", errors.Join(err, putBack()))
	}
	return m, nil
}

// makeWay takes out those uncommitted changes of the project that the branch brings itself, as it does the journeys
// that were copied into the worktree. Git would refuse to overwrite them, even with the same content.
func (m Merge) makeWay(ctx context.Context, dir string) (putBack func() error, err error) {
	var undo []func() error
	putBack = func() (err error) {
		for _, step := range undo {
			err = errors.Join(err, step())
		}
		return err
	}
	incoming, errA := git(ctx, dir, "diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD..."+m.ref(), "--")
	edited, errB := git(ctx, dir, "ls-files", "-z", "--modified")
	untracked, errC := git(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard")
	if err := errors.Join(errA, errB, errC); err != nil {
		return putBack, err
	}
	for _, name := range fields(edited + "\x00" + untracked) {
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || !slices.Contains(fields(incoming), name) {
			continue
		}
		ours, errA := os.ReadFile(path)
		theirs, errB := output(ctx, command(dir, "cat-file", "--filters", m.ref()+":./"+name))
		if errA != nil || errB != nil || string(ours) != theirs {
			continue
		}
		undo = append(undo, func() error {
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, ours, info.Mode().Perm()))
		})
		if slices.Contains(fields(untracked), name) {
			err = os.Remove(path)
		} else {
			_, err = git(ctx, dir, "checkout-index", "--force", "--index", "--", name)
		}
		if err != nil {
			return putBack, err
		}
	}
	return putBack, nil
}

// UncommittedIn lists the new and edited files under a folder of dir, which a new worktree would lack.
func UncommittedIn(ctx context.Context, dir, folder string) []string {
	edited, _ := git(ctx, dir, append(withoutOwnFilters(ctx, dir), "diff", "--name-only", "--no-renames", "--relative", "--diff-filter=AM", "-z", "HEAD", "--", folder)...)
	untracked, _ := git(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard", "--", folder)
	return slices.Sorted(slices.Values(fields(edited + "\x00" + untracked)))
}

// Init makes dir a repository with all its files in one commit, by Porthole.
func Init(ctx context.Context, dir, message string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main"},
		{"add", "--all"},
		{"-c", "user.name=Porthole", "-c", "user.email=porthole@localhost", "commit", "--quiet", "--no-gpg-sign", "--message", message},
	} {
		if _, err := git(ctx, dir, args...); err != nil {
			return err
		}
	}
	return nil
}
