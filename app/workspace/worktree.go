package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/worktree"
	"porthole/app/threads"
	"porthole/internal/process"
)

// SetUpWorktree makes a new worktree ready to run: as the project's settings say, or else as the person agrees to.
func (t *Thread) SetUpWorktree(ctx context.Context, projectDir string) error {
	config, err := project.Load(projectDir)
	if err != nil {
		return err
	}
	if err := config.Worktree.CopyFiles(projectDir, t.Dir); err != nil {
		return err
	}
	var installs []project.Command
	if config.Worktree.Setup == "" {
		installs = project.Installs(projectDir, t.Dir)
	}
	uncommitted, installs, err := t.offer(ctx, worktree.UncommittedIn(ctx, projectDir, filepath.Dir(project.ConfigFile)), installs)
	if err == nil {
		err = project.Bring(projectDir, t.Dir, uncommitted)
	}
	setup := project.Commands(t.Dir, config.Worktree.Setup)
	if err == nil && len(setup) > 0 {
		err = t.allowCommands(ctx, setup)
	}
	if err != nil {
		return err
	}
	for _, command := range append(installs, setup...) {
		t.shared.options.LoginPath()
		t.threads.Notice(t.ID, "Setting up the worktree: "+project.Command{Line: command.Line, Dir: command.Dir}.String())
		var output devserver.Output
		cmd := process.Shell(filepath.Join(t.Dir, command.Dir), command.Line)
		cmd.Stdout, cmd.Stderr = &output, &output
		if err := process.Run(ctx, cmd); err != nil {
			return fmt.Errorf("%s: %w\n%s", command.Line, err, devserver.Redact(output.Tail(20)))
		}
	}
	ServersChanged.Publish(t.shared.options.Bus, t.Dir)
	return nil
}

// offer asks about both with one question, and returns what the person wants.
func (t *Thread) offer(ctx context.Context, files []string, installs []project.Command) ([]string, []project.Command, error) {
	question := threads.Question{Code: strings.TrimSpace(strings.Join(texts(installs), "\n") + "\n\n" + strings.Join(files, "\n"))}
	skip := threads.Option{ID: "skip", Label: "Skip"}
	switch {
	case len(files) == 0 && len(installs) == 0:
		return nil, nil, nil
	case len(files) == 0:
		question.Title, question.Detail = "Install this worktree's dependencies?", "It starts from the last commit, so it has none yet."
		question.Options = []threads.Option{skip, {ID: "install", Label: "Install", Primary: true}}
	case len(installs) == 0:
		question.Title, question.Detail = "Bring your uncommitted journeys and settings?", "A worktree starts from the last commit, so it lacks these."
		question.Options = []threads.Option{skip, {ID: "bring", Label: "Bring them", Primary: true}}
	default:
		question.Title = "Get this worktree ready?"
		question.Detail = "It starts from the last commit, so it lacks your dependencies, and your uncommitted journeys and settings."
		question.Options = []threads.Option{skip, {ID: "install", Label: "Only install"}, {ID: "bring", Label: "Only bring the files"}, {ID: "install bring", Label: "Do both", Primary: true}}
	}
	answer, err := t.threads.Ask(ctx, t.ID, question)
	if !strings.Contains(answer.Option, "bring") {
		files = nil
	}
	if !strings.Contains(answer.Option, "install") {
		installs = nil
	}
	return files, installs, err
}

// PlanMerge says what merging the thread's branch back would do.
func (t *Thread) PlanMerge(ctx context.Context) (worktree.Merge, error) {
	projectDir, err := t.projectDir()
	if err != nil {
		return worktree.Merge{}, err
	}
	return worktree.PlanMerge(ctx, projectDir, t.Dir)
}

// MergeBack merges the thread's branch into that of the project's own folder.
func (t *Thread) MergeBack(ctx context.Context) error {
	projectDir, err := t.projectDir()
	if err == nil {
		err = t.shared.takeFolder(ctx, projectDir)
	}
	if err != nil {
		return err
	}
	ctx, done := t.forPersonsGit(ctx)
	defer done()
	merge, err := worktree.MergeBack(ctx, projectDir, t.Dir)
	if err == nil {
		t.threads.Notice(t.ID, fmt.Sprintf("Merged %s into %s.", merge.Branch, merge.Into))
		ChangesChanged.Publish(t.shared.options.Bus, projectDir)
	}
	return err
}

// AskToResolve has the agent settle a merge's conflicts in its own worktree.
func (t *Thread) AskToResolve(ctx context.Context) error {
	merge, err := t.PlanMerge(ctx)
	if err != nil {
		return err
	}
	if len(merge.Conflicts) == 0 {
		return errors.New("There are no conflicts any more.")
	}
	return t.threads.SendReadyMade(t.ID, fmt.Sprintf("Merge the branch %s into this one, resolve the conflicts so that both sides' changes work, and commit the merge. These files conflict: %s",
		merge.Into, strings.Join(merge.Conflicts, ", ")))
}
