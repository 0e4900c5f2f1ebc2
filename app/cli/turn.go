package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"porthole/app/control"
	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/setup"
	"porthole/app/threads/agent"
	"porthole/app/threads/terminal/clients"
)

type turnCmd struct {
	Start  turnStartCmd  `cmd:"" help:"Begin a turn, and print the inbox for the agent's prompt."`
	End    turnEndCmd    `cmd:"" help:"End the turn, run its checks, verify and journeys, and send failures back to the agent."`
	Accept turnAcceptCmd `cmd:"" help:"Accept what verify calls broken after each turn. It asks you, at the keyboard."`
}

type turnFlags struct {
	Project string `placeholder:"DIR" help:"The project's folder. By default, the one that the agent names, or the working directory."`
	Session string `placeholder:"ID" help:"Tells two agents in one folder apart. By default, the session id that the agent sends to its hooks."`
}

type turnStartCmd struct{ turnFlags }

func (c *turnStartCmd) Run(ctx context.Context, std *streams) error {
	hook := readHook(std)
	response, err := c.send(ctx, std, control.OpTurnStart, hook)
	if err != nil {
		return err
	}
	return answerHook(std, hook.Start(response.Text))
}

type turnEndCmd struct{ turnFlags }

func (c *turnEndCmd) Run(ctx context.Context, std *streams) error {
	hook := readHook(std)
	response, err := c.send(ctx, std, control.OpTurnEnd, hook)
	if err != nil {
		return err
	}
	return answerHook(std, hook.End(response.Text, response.Notice))
}

// send does nothing in one of the app's chat threads. Its errors have status 1, since 2 would make the agent keep working.
func (f turnFlags) send(ctx context.Context, std *streams, op control.Op, hook clients.Hook) (control.Response, error) {
	if os.Getenv(agent.InChatVariable) != "" {
		return control.Response{}, nil
	}
	dir, err := existingFolder(cmp.Or(f.Project, os.Getenv("CLAUDE_PROJECT_DIR"), hook.Dir))
	if err != nil {
		return control.Response{}, exitError{exitFailed, err}
	}
	dirs, err := home.Find()
	if err != nil {
		return control.Response{}, err
	}
	request := control.Request{
		Op: op, Dir: dir, Ancestors: control.Ancestors(), Session: cmp.Or(f.Session, hook.Session),
		Prompt: hook.Prompt, Event: hook.Event, Aborted: hook.Aborted, KeepInbox: hook.MayDropContext(),
	}
	host := turnHostClient{control.Turns(dirs.Runtime, dir), dir}
	if response, taken, err := host.continueTurn(ctx, request); taken {
		return response, err
	}
	response, err := control.App(dirs.Runtime).Call(ctx, request)
	switch {
	case !errors.Is(err, control.ErrNotRunning):
		return response, err
	case !setup.Done(dirs.Config):
		fmt.Fprintln(std.stderr, "porthole: the app is not running, so this turn is not followed; open it, or run porthole setup")
		return response, nil
	case holdsHome(dir):
		return response, nil
	}
	return host.send(ctx, dirs, request)
}

// holdsHome reports whether dir is no project, and has far too many files to look through before each message.
func holdsHome(dir string) bool {
	userHome, _ := os.UserHomeDir()
	_, err := os.Stat(filepath.Join(dir, project.ConfigFile))
	return err != nil && userHome != "" && project.Contains(dir, userHome)
}

func answerHook(std *streams, answer clients.Answer) error {
	fmt.Fprint(std.stdout, answer.Stdout)
	fmt.Fprint(std.stderr, answer.Stderr)
	if answer.Status != 0 {
		return exitError{code: answer.Status}
	}
	return nil
}

// hookInputLimit bounds the wait on a pipe that the caller holds open but never writes to.
const hookInputLimit = 2 * time.Second

func readHook(std *streams) clients.Hook {
	if isTerminal(std.stdin) {
		return clients.Hook{}
	}
	var hook clients.Hook
	read := make(chan error, 1)
	go func() {
		var err error
		hook, err = clients.ReadHook(std.stdin)
		read <- err
	}()
	select {
	case err := <-read:
		if err != nil {
			fmt.Fprintln(std.stderr, "porthole: the hook's input should be one JSON object of up to 8 MB, or nothing; going on without it:", err)
		}
		return hook
	case <-time.After(hookInputLimit):
		return clients.Hook{}
	}
}
