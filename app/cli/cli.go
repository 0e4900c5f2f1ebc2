// Package cli is the porthole command: it reads the arguments and starts the window or a windowless job.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"porthole/app/version"
	"porthole/internal/text"
)

// Exit statuses shared by all commands.
const (
	exitFailed    = 1 // the job ran and failed
	exitCannotRun = 2 // the job could not start: bad arguments, a bad file, no server
)

type commands struct {
	Open    openCmd    `cmd:"" default:"withargs" help:"Open the app, on that project. This is the default: porthole [DIR]."`
	MCP     mcpCmd     `cmd:"" name:"mcp" help:"Serve the tools over MCP, on standard input and output."`
	Run     runCmd     `cmd:"" help:"Replay journeys without a window."`
	Verify  verifyCmd  `cmd:"" help:"Compare what the app does with what it did before a change."`
	Flow    flowCmd    `cmd:"" help:"List, forget and save the flows that verify remembers."`
	Journey journeyCmd `cmd:"" help:"List, check, import and export journeys."`
	Browser browserCmd `cmd:"" help:"Use the tools from a shell."`
	Turn    turnCmd    `cmd:"" help:"Mark an outside agent's turn, from its hooks."`
	Setup   setupCmd   `cmd:"" help:"Add Porthole's tools and hooks to the coding agents that are installed."`
	Trust   trustCmd   `cmd:"" help:"Let a project's checks and data commands run after each turn. It asks you, at the keyboard."`
	Doctor  doctorCmd  `cmd:"" help:"Check the engines, display, sandbox, keyring and agents, and say how to mend each."`
	Version versionCmd `cmd:"" help:"Print the version."`

	ShellHost   shellHostCmd     `cmd:"" name:"browser-host" hidden:""`
	TurnHost    turnHostCmd      `cmd:"" name:"turn-host" hidden:""`
	Complete    completeCmd      `cmd:"" name:"__complete" hidden:""`
	VersionFlag kong.VersionFlag `name:"version" hidden:""`
}

// streams are a command's standard input and outputs.
type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

// exitError ends the process with a status. A nil err prints nothing, for a command that has already reported.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit status %d", e.code)
	}
	return e.err.Error()
}

func (e exitError) Unwrap() error { return e.err }

// Main runs the command that args name and returns its exit status.
func Main(args []string) int {
	// Pages, servers and files all have a say in what is printed.
	std := &streams{stdin: os.Stdin, stdout: text.PrintableWriter{To: os.Stdout}, stderr: text.PrintableWriter{To: os.Stderr}}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The first signal asks the command to tidy up; a second one ends the process at once.
	context.AfterFunc(ctx, stop)

	parser := kong.Must(&commands{},
		kong.Name("porthole"),
		kong.Description("A browser beside each coding-agent thread."),
		kong.Vars{"version": versionLine},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(std),
	)
	if _, err := os.Stat("help"); err != nil && slices.Equal(args, []string{"help"}) { // and not a project's folder
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(std.stderr, "porthole: %v\nSee porthole --help.\n", err)
		if len(args) > 0 && args[0] == "turn" {
			return exitFailed // to a hook, the other status means "keep working"
		}
		return exitCannotRun
	}
	return report(command.Run(), std.stderr)
}

func report(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	exit := exitError{code: exitFailed, err: err}
	errors.As(err, &exit)
	if exit.err != nil {
		fmt.Fprintf(stderr, "porthole: %v\n", exit.err)
	}
	return exit.code
}

const versionLine = "porthole " + version.Number

type versionCmd struct{}

func (versionCmd) Run(std *streams) error {
	_, err := fmt.Fprintln(std.stdout, versionLine)
	return err
}

// cannotRun gives an error the status exitCannotRun. It leaves nil as it is.
func cannotRun(err error) error {
	if err == nil {
		return nil
	}
	return exitError{exitCannotRun, err}
}
