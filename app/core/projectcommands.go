package core

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"porthole/app/devserver"
	"porthole/app/project"
	"porthole/app/threads"
	"porthole/internal/process"
)

var errNotTrusted = errors.New("the project's commands were not trusted")

func (a *App) threadAndProject(threadID string) (thread threads.Thread, projectDir string, err error) {
	if thread, err = a.Threads.Get(threadID); err != nil {
		return thread, "", err
	}
	owner, err := a.Threads.Project(thread.ProjectID)
	return thread, owner.Dir, err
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
func (a *App) allowCommands(ctx context.Context, threadID string, commands []project.Command) error {
	_, projectDir, err := a.threadAndProject(threadID)
	if err != nil {
		return err
	}
	a.LoginPath()
	if commands = a.Trust.Untrusted(projectDir, commands); len(commands) == 0 {
		return nil
	}
	answer, err := a.Threads.Ask(ctx, threadID, threads.Question{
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
	return a.Trust.Grant(projectDir, commands)
}

func (a *App) setUpWorktree(ctx context.Context, projectDir string, thread threads.Thread) error {
	config, err := project.Load(projectDir)
	if err != nil {
		return err
	}
	setup := config.Worktree.Setup
	if err := config.Worktree.CopyFiles(projectDir, thread.Folder); err != nil || setup == "" {
		return err
	}
	if err := a.allowCommands(ctx, thread.ID, project.Commands(thread.Folder, setup)); err != nil {
		return err
	}
	a.Threads.Notice(thread.ID, "Setting up the worktree: "+setup)
	var output devserver.Output
	cmd := process.Shell(thread.Folder, setup)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("%s: %w\n%s", setup, err, output.Tail(20))
	}
	return nil
}
