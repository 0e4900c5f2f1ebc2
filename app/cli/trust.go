package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"porthole/app/control"
	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/threads/agent"
	"porthole/app/workspace"
	"porthole/internal/text"
)

// agentVariables are set in the shells that agents start, some of which have a terminal.
var agentVariables = []string{agent.InChatVariable, "CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "OPENCODE", "CURSOR_AGENT"}

// needPerson refuses a command that is for the person alone. It guards against accidents: a program that may run any
// command could write Porthole's files itself.
func needPerson(std *streams) error {
	const advice = "only a person can answer this, in a terminal of their own"
	for _, name := range agentVariables {
		if os.Getenv(name) != "" {
			return cannotRun(fmt.Errorf("%s, and %s shows that this is an agent's shell", advice, name))
		}
	}
	if !isTerminal(std.stdin) {
		return cannotRun(errors.New(advice))
	}
	return nil
}

// confirm asks at the keyboard, and fails unless one of the words is typed.
func confirm(ctx context.Context, std *streams, question string, words ...string) error {
	fmt.Fprint(std.stdout, "\n", question, " ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(std.stdin).ReadString('\n')
		typed <- line
	}()
	select {
	case line := <-typed:
		if slices.Contains(words, strings.ToLower(strings.TrimSpace(line))) {
			return nil
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(std.stdout, "Nothing was changed.")
	return exitError{code: exitFailed}
}

func (f projectFlag) host() (dir string, host *workspace.Host, err error) {
	if dir, err = existingFolder(f.Project); err != nil {
		return "", nil, err
	}
	if f.Project == "" {
		dir = enclosingProject(dir)
	}
	dirs, err := home.Find()
	return dir, newHost(dirs, devserver.Options{}), cannotRun(err)
}

type trustCmd struct{ projectFlag }

func (c *trustCmd) Run(ctx context.Context, std *streams) error {
	dir, host, err := c.host()
	if err != nil {
		return err
	}
	config, err := project.Load(dir)
	if err != nil {
		return cannotRun(err)
	}
	commands := project.Commands(dir, append(config.Checks, config.Data.Snapshot, config.Data.Restore)...)
	commands = host.Untrusted(dir, append(commands, project.ServerCommands(dir, config.Servers)...))
	if len(commands) == 0 {
		fmt.Fprintf(std.stdout, "No command of %s waits to be trusted.\n", dir)
		return nil
	}
	if err := needPerson(std); err != nil {
		return err
	}
	fmt.Fprintf(std.stdout, "These come from %s in %s, and will run as you after each turn:\n\n", project.ConfigFile, dir)
	for _, command := range commands {
		fmt.Fprintln(std.stdout, " ", command)
	}
	if err := confirm(ctx, std, `Type "trust" to allow that:`, "trust"); err != nil {
		return err
	}
	if err := host.Trust.Grant(dir, commands); err != nil {
		return err
	}
	fmt.Fprintln(std.stdout, "Trusted. Porthole needs your word again if they change.")
	return nil
}

type turnAcceptCmd struct{ projectFlag }

func (c *turnAcceptCmd) Run(ctx context.Context, std *streams) error {
	dir, host, err := c.host()
	if err != nil {
		return err
	}
	if err := needPerson(std); err != nil {
		return err
	}
	keeper := host.Site(dir, nil, nil).Evidence(workspace.TurnBaseline, workspace.Walk{})
	standing := keeper.Standing()
	if len(standing) == 0 {
		fmt.Fprintf(std.stdout, "Nothing in %s is held to be broken.\n", dir)
		return nil
	}
	fmt.Fprintf(std.stdout, "These are broken in %s, and will no longer go back to the agent:\n\n", dir)
	for _, message := range slices.Sorted(maps.Values(standing)) {
		fmt.Fprintln(std.stdout, " ", text.OneLine(message))
	}
	if err := confirm(ctx, std, `Type "accept" if they are meant:`, "accept"); err != nil {
		return err
	}
	// A walk under way would save the old findings again.
	turnHostClient{control.Turns(host.Dirs.Runtime, dir), dir}.stop(ctx)
	if err := keeper.Accept(slices.Collect(maps.Keys(standing))...); err != nil {
		return err
	}
	fmt.Fprintln(std.stdout, "Accepted.")
	return nil
}
