package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"porthole/app/control"
	"porthole/app/home"
)

// exitKeepWorking is the status with which a hook makes Claude Code and Codex read its stderr and go on.
const exitKeepWorking = 2

type turnCmd struct {
	Start turnStartCmd `cmd:"" help:"Begin a turn, and print the inbox for the agent's prompt."`
	End   turnEndCmd   `cmd:"" help:"End the turn and run its checks and journeys. Failures go to stderr, with exit status 2."`
}

type turnFlags struct {
	Project string `placeholder:"DIR" help:"The project's folder. By default, the one that the agent names, or the working directory."`
	Session string `placeholder:"ID" help:"Tells two agents in one folder apart. By default, the session id that the agent sends to its hooks."`
}

type turnStartCmd struct{ turnFlags }

func (c *turnStartCmd) Run(ctx context.Context, std *streams) error {
	inbox, err := c.send(ctx, std, control.OpTurnStart)
	if inbox != "" {
		fmt.Fprintln(std.stdout, inbox)
	}
	return err
}

type turnEndCmd struct{ turnFlags }

func (c *turnEndCmd) Run(ctx context.Context, std *streams) error {
	failures, err := c.send(ctx, std, control.OpTurnEnd)
	if failures == "" {
		return err
	}
	fmt.Fprintln(std.stderr, failures)
	return exitError{code: exitKeepWorking}
}

// send does nothing without the app, and never fails with exitKeepWorking: a hook must not hold its agent up.
func (f turnFlags) send(ctx context.Context, std *streams, op control.Op) (string, error) {
	hook := readHookInput(std.stdin)
	dir, err := existingFolder(cmp.Or(f.Project, os.Getenv("CLAUDE_PROJECT_DIR"), hook.Cwd))
	if err != nil {
		return "", exitError{exitFailed, err}
	}
	dirs, err := home.Find()
	if err != nil {
		return "", err
	}
	response, err := control.App(dirs.Runtime).Call(ctx, control.Request{
		Op: op, Dir: dir, Prompt: hook.Prompt, Ancestors: control.Ancestors(),
		Session: cmp.Or(f.Session, hook.SessionID, hook.ConversationID),
	})
	if errors.Is(err, control.ErrNotRunning) {
		fmt.Fprintln(std.stderr, "porthole: the app is not running, so this turn is not followed")
		return "", nil
	}
	return response.Text, err
}

// hookInput is what agents send their hooks on standard input.
type hookInput struct {
	SessionID      string `json:"session_id"`
	ConversationID string `json:"conversation_id"`
	Cwd            string `json:"cwd"`
	Prompt         string `json:"prompt"`
}

// hookInputLimit bounds the wait on a pipe that the caller holds open but never writes to.
const hookInputLimit = 2 * time.Second

// readHookInput treats anything but such an object as no input, since the command can be run without one.
func readHookInput(stdin io.Reader) hookInput {
	if isTerminal(stdin) {
		return hookInput{}
	}
	read := make(chan hookInput, 1)
	go func() {
		var input hookInput
		_ = json.NewDecoder(io.LimitReader(stdin, 8<<20)).Decode(&input)
		read <- input
	}()
	select {
	case input := <-read:
		return input
	case <-time.After(hookInputLimit):
		return hookInput{}
	}
}
