package workspace

import (
	"context"
	"errors"
	"strings"

	"porthole/app/project"
	"porthole/app/threads"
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
