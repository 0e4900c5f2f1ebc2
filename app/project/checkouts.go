package project

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// InAnotherCheckout reports whether folder lies in a second copy of the project in dir: a worktree or a clone of its
// repository, or a folder that has one of its journeys.
func InAnotherCheckout(ctx context.Context, dir, folder string) bool {
	ours, theirs := repositoryOf(dir), repositoryOf(folder)
	if ours != "" && theirs != "" && ours != theirs {
		for _, identity := range [][]string{
			{"rev-parse", "--path-format=absolute", "--git-common-dir"},
			{"rev-list", "--max-parents=0", "--first-parent", "HEAD"},
		} {
			a, errA := git(ctx, ours, identity...)
			b, errB := git(ctx, theirs, identity...)
			if errA == nil && errB == nil && strings.Join(a, "") == strings.Join(b, "") {
				return true
			}
		}
	}
	other := nearestWith(folder, filepath.Dir(ConfigFile))
	if other == "" || other == dir {
		return false
	}
	for _, name := range Match(dir, []string{filepath.Dir(ConfigFile) + "/journeys"}) {
		a, _ := os.ReadFile(filepath.Join(dir, name))
		if b, err := os.ReadFile(filepath.Join(other, name)); err == nil && len(a) > 0 && bytes.Equal(a, b) {
			return true
		}
	}
	return false
}

func repositoryOf(dir string) string { return nearestWith(dir, ".git") }

// nearestWith returns dir or the first folder above it that holds name, or "".
func nearestWith(dir, name string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}
