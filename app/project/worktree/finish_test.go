package worktree

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
)

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// newProject returns a subfolder of a repository, as in a monorepo.
func newProject(t *testing.T) string {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root := t.TempDir()
	sh(t, root, `git init -qb main; git config user.name Ann; git config user.email ann@example.com; mkdir web
		seq 20 > web/a; echo b > web/b; seq 40 60 > web/c; echo top > top; git add .; git commit -qm First`)
	return filepath.Join(root, "web")
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n%s\nwant:\n%s", what, got, want)
	}
}

const refusingHook = `printf '#!/bin/sh\necho lint says no; exit 1\n' > $0; chmod +x $0`

func TestCommitTakesTheChosenFilesThroughTheHooks(t *testing.T) {
	dir := newProject(t)
	sh(t, dir, `echo more >> a; rm b; mv c 'd [1]'; echo new > n; echo staged > ../top; git add ../top
		git config diff.noprefix true; git config color.ui always; git config filter.x.clean 'touch ran'; echo 'n filter=x' > ../.git/info/attributes`)
	const status = "git -c color.ui=false status --short"
	index := sh(t, dir, "cksum ../.git/index")
	files, err := Uncommitted(t.Context(), dir)
	pt.Must(t, err)
	var shown string
	for _, file := range files {
		shown += fmt.Sprintf("%s %q +%d -%d\n", file.Status, file.Paths(), file.Added, file.Removed)
	}
	same(t, "uncommitted", shown, "modified [\"a\"] +1 -0\ndeleted [\"b\"] +0 -1\nrenamed [\"d [1]\" \"c\"] +0 -0\nadded [\"n\"] +1 -0\n")
	same(t, "looking changed the index, or ran a filter", sh(t, dir, "cksum ../.git/index; find .. -name ran; rm ../.git/info/attributes"), index)

	sh(t, dir, strings.ReplaceAll(refusingHook, "$0", "../.git/hooks/pre-commit"))
	chosen := []string{"a", "b", "d [1]"}
	if _, err := Commit(t.Context(), dir, "Second", chosen); err == nil || !strings.Contains(err.Error(), "lint says no") {
		t.Fatalf("the hook was not heard: %v", err)
	}
	sh(t, dir, "rm ../.git/hooks/pre-commit")
	_, err = Commit(t.Context(), dir, "#1 $(second)", chosen)
	pt.Must(t, err)
	same(t, "afterwards", sh(t, dir, "git log -1 --format='%an %s'; "+status), "Ann #1 $(second)\nM  ../top\n?? n\n")
}

func TestAFirstCommit(t *testing.T) {
	dir := newProject(t)
	sh(t, dir, "git checkout -q --orphan fresh; git rm -rq --cached ..; : > empty")
	_, err := Commit(t.Context(), dir, "First", []string{"a", "empty"})
	pt.Must(t, err)
	same(t, "committed", sh(t, dir, "git ls-tree --name-only HEAD"), "a\nempty\n")
}

func TestMergeBackLeavesTheProjectWholeOrMerged(t *testing.T) {
	dir := newProject(t)
	folder, err := Add(t.Context(), dir, filepath.Join(t.TempDir(), "tree"), "work")
	pt.Must(t, err)
	sh(t, folder, "echo theirs > b; echo journey > j; echo 61 >> c; git add .; git commit -qm Work")
	sh(t, dir, "echo ours > b; git commit -qam Ours; echo mine >> a; echo journey > j; echo 61 >> c")
	const state = "git rev-parse HEAD; git status --short; cat a b c j; git worktree list | wc -l"
	refused := func(why string) {
		t.Helper()
		before := sh(t, dir, state)
		if _, err := MergeBack(t.Context(), dir, folder); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want %q", err, why)
		}
		same(t, "after "+why, sh(t, dir, state), before)
	}
	refused("these files conflict: web/b")

	sh(t, folder, "git merge -q main || true")
	if _, err := Commit(t.Context(), folder, "Merge", []string{"b"}); err == nil || !strings.Contains(err.Error(), "b still has conflict markers") {
		t.Errorf("a conflict was committed: %v", err)
	}
	sh(t, folder, "echo both > b")
	_, err = Commit(t.Context(), folder, "Merge", []string{"b"})
	pt.Must(t, err)
	sh(t, dir, "git commit -q --allow-empty -m Later; echo other > j")
	refused("web/j")
	sh(t, dir, "echo journey > j; "+strings.ReplaceAll(refusingHook, "$0", "../.git/hooks/pre-merge-commit"))
	refused("lint says no")

	sh(t, dir, "rm ../.git/hooks/pre-merge-commit")
	merge, err := MergeBack(t.Context(), dir, folder)
	if err != nil || !slices.Equal(merge.Commits, []string{"Merge", "Work"}) {
		t.Fatalf("got %+v, %v", merge, err)
	}
	same(t, "merged", sh(t, dir, "git status --porcelain; cat b j; tail -qn1 a c"), " M web/a\nboth\njourney\nmine\n61\n")
}
