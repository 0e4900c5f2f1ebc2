package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/threads"
	"porthole/internal/process"
)

var errNotTrusted = errors.New("the project's commands were not trusted")

// projectDir is the folder whose trust holds, which for a worktree is not its own.
func (t *Thread) projectDir() (string, error) {
	owner, err := t.threads.Project(t.ProjectID)
	return owner.Dir, err
}

func texts(commands []project.Command) []string {
	var list []string
	for _, command := range commands {
		list = append(list, command.String())
	}
	return list
}

// allowCommands asks the person, in the conversation, about those of a project's commands that they have not trusted.
// Full access does not answer for them: it concerns the agent, and these come from the project.
func (t *Thread) allowCommands(ctx context.Context, commands []project.Command) error {
	projectDir, err := t.projectDir()
	if err != nil {
		return err
	}
	t.shared.options.LoginPath()
	if commands = t.host.Trust.Untrusted(projectDir, commands); len(commands) == 0 {
		return nil
	}
	answer, err := t.threads.Ask(ctx, t.ID, threads.Question{
		Title:   "Run this project's commands?",
		Detail:  "They come from " + project.ConfigFile + " and run as you. Porthole asks again if they change.",
		Code:    strings.Join(texts(commands), "\n"),
		Options: []threads.Option{{ID: "no", Label: "Don't run"}, {ID: "trust", Label: "Trust and run", Primary: true}},
	})
	if err != nil {
		return err
	}
	if answer.Option != "trust" {
		return errNotTrusted
	}
	return t.host.Trust.Grant(projectDir, commands)
}

// SetUpWorktree copies the configured files into a new worktree, and runs the set-up command there.
func (t *Thread) SetUpWorktree(ctx context.Context, projectDir string) error {
	config, err := project.Load(projectDir)
	if err != nil {
		return err
	}
	setup := config.Worktree.Setup
	if err := config.Worktree.CopyFiles(projectDir, t.Dir); err != nil || setup == "" {
		return err
	}
	if err := t.allowCommands(ctx, project.Commands(t.Dir, setup)); err != nil {
		return err
	}
	t.threads.Notice(t.ID, "Setting up the worktree: "+setup)
	var output devserver.Output
	cmd := process.Shell(t.Dir, setup)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("%s: %w\n%s", setup, err, devserver.Redact(output.Tail(20)))
	}
	return nil
}
