package threads_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project/projecttest"
	"porthole/app/threads"
	"porthole/e2e/scripted"
)

func git(t *testing.T, dir, line string) string {
	t.Helper()
	cmd := exec.Command("git", strings.Fields("-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false "+line)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", line, err, out)
	}
	return string(out)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// inWorktree makes the fixture's thread one in a worktree of a project that lies below its repository's root.
func (f *fixture) inWorktree() (repository string) {
	repository = projecttest.New(f.t, projecttest.Files{"web/a.txt": "a"})
	for _, line := range []string{"init -q", "add .", "commit -qm First"} {
		git(f.t, repository, line)
	}
	project, err := f.AddProject(filepath.Join(repository, "web"))
	must(f.t, err)
	f.thread, err = f.CreateInWorktree(f.t.Context(), project.ID)
	must(f.t, err)
	f.id = f.thread.ID
	return repository
}

func TestAgentWorksInTheWorktreeOnceItIsSetUp(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) {
		want(t, "set up first", exists(filepath.Join(turn.Dir, ".env")), true)
		turn.Edit("a.txt", "changed")
	})
	sent := make(chan struct{})
	f.OnWorktreeSetup(func(_ context.Context, _ string, thread threads.Thread) error {
		<-sent
		return os.WriteFile(filepath.Join(thread.Folder, ".env"), nil, 0o600)
	})
	repository := f.inWorktree()
	must(t, f.Send(f.id, "Go"))
	close(sent)
	f.awaitStatus(threads.Idle)
	want(t, "the project's own changes", git(t, repository, "status --porcelain"), "")
	unsaved, err := f.UnsavedWork(t.Context(), f.id)
	must(t, err)
	want(t, "unsaved", strings.Join(unsaved, ","), " M web/a.txt,?? web/.env")
}

func TestDeletingKeepsWork(t *testing.T) {
	for name, c := range map[string]struct {
		work                 []string
		discard              bool
		keptFolder, keptWork bool
	}{
		"untouched":           {},
		"uncommitted":         {work: []string{"mv a.txt b.txt"}, keptFolder: true, keptWork: true},
		"discarded":           {work: []string{"mv a.txt b.txt"}, discard: true},
		"committed":           {work: []string{"commit --allow-empty -qm Second"}, keptWork: true},
		"commit on no branch": {work: []string{"checkout -q --detach", "commit --allow-empty -qm Second"}, keptFolder: true, keptWork: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			repository := f.inWorktree()
			for _, line := range c.work {
				git(t, f.thread.Folder, line)
			}
			if c.discard {
				must(t, f.Discard(f.id))
			} else {
				must(t, f.Delete(f.id))
			}
			want(t, "folder kept", exists(f.thread.Folder), c.keptFolder)
			want(t, "branch kept", strings.Contains(git(t, repository, "branch"), f.thread.Branch), c.keptWork)
		})
	}
}

func TestWorktreeNeedsACommit(t *testing.T) {
	f := start(t)
	git(t, f.thread.Folder, "init -q")
	if _, err := f.CreateInWorktree(t.Context(), f.thread.ProjectID); err == nil || !strings.Contains(err.Error(), "Commit it first") {
		t.Errorf("error: %v", err)
	}
}
