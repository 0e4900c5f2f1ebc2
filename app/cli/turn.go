package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"porthole/app/control"
	"porthole/app/home"
	"porthole/app/threads/agent"
	"porthole/app/threads/terminal/clients"
)

type turnCmd struct {
	Start turnStartCmd `cmd:"" help:"Begin a turn, and print the inbox for the agent's prompt."`
	End   turnEndCmd   `cmd:"" help:"End the turn, run its checks and journeys, and send failures back to the agent."`
}

type turnFlags struct {
	Project string `placeholder:"DIR" help:"The project's folder. By default, the one that the agent names, or the working directory."`
	Session string `placeholder:"ID" help:"Tells two agents in one folder apart. By default, the session id that the agent sends to its hooks."`
}

type turnStartCmd struct{ turnFlags }

func (c *turnStartCmd) Run(ctx context.Context, std *streams) error {
	hook := readHook(std.stdin)
	response, err := c.send(ctx, std, control.OpTurnStart, hook)
	if err != nil {
		return err
	}
	return answerHook(std, hook.Start(response.Text))
}

type turnEndCmd struct{ turnFlags }

func (c *turnEndCmd) Run(ctx context.Context, std *streams) error {
	hook := readHook(std.stdin)
	response, err := c.send(ctx, std, control.OpTurnEnd, hook)
	if err != nil {
		return err
	}
	return answerHook(std, hook.End(response.Text, response.Notice))
}

// send does nothing without the app, or in one of its chat threads. Its errors have status 1, since 2 would make the agent keep working.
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
	response, err := control.App(dirs.Runtime).Call(ctx, control.Request{
		Op: op, Dir: dir, Ancestors: control.Ancestors(), Session: cmp.Or(f.Session, hook.Session),
		Prompt: hook.Prompt, Event: hook.Event, Aborted: hook.Aborted, KeepInbox: hook.MayDropContext(),
	})
	if errors.Is(err, control.ErrNotRunning) {
		fmt.Fprintln(std.stderr, "porthole: the app is not running, so this turn is not followed")
		return response, nil
	}
	return response, err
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

func readHook(stdin io.Reader) clients.Hook {
	if isTerminal(stdin) {
		return clients.Hook{}
	}
	read := make(chan clients.Hook, 1)
	go func() { read <- clients.ReadHook(stdin) }()
	select {
	case hook := <-read:
		return hook
	case <-time.After(hookInputLimit):
		return clients.Hook{}
	}
}
