package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"porthole/app/home"
	"porthole/app/setup"
	"porthole/app/threads/terminal/clients"
)

type setupCmd struct {
	Agent  []string `enum:"claude,codex,gemini,opencode,cursor,vscode" placeholder:"NAME" help:"Only these agents, found or not: ${enum}."`
	Remove bool     `help:"Take out what porthole setup has added."`
	Yes    bool     `short:"y" help:"Do not ask. It trusts no project's commands."`
}

const whatSetupDoes = `After each turn of an agent with these hooks, in any project, Porthole will replay the project's journeys and
compare its running app with how it was, even while the window is closed. A project's checks, servers and data commands run
only once you have allowed them with ` + "`porthole trust`."

func (c *setupCmd) Run(ctx context.Context, std *streams) error {
	dirs, err := home.Find()
	if err != nil {
		return cannotRun(err)
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return cannotRun(err)
	}
	plan, err := setup.New(setup.Options{
		ConfigDir: dirs.Config, Home: userHome, Getenv: os.Getenv, Command: clients.Command(), Agents: c.Agent, Remove: c.Remove,
	})
	if err != nil {
		return cannotRun(err)
	}
	c.show(std, plan)
	if plan.Empty() {
		fmt.Fprintln(std.stdout, "Nothing to change.")
		return plan.Faults()
	}
	if !c.Remove {
		fmt.Fprint(std.stdout, "\n", whatSetupDoes, "\n")
	}
	if !c.Yes {
		if !isTerminal(std.stdin) {
			return cannotRun(errors.New("nothing was changed, since there is no keyboard to ask at: pass --yes"))
		}
		if err := confirm(ctx, std, "Go ahead? [y/N]", "y", "yes"); err != nil {
			return err
		}
	}
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	if plan.Faults() == nil {
		fmt.Fprintln(std.stdout, "\nDone. Restart the agents that are running.")
	}
	for _, change := range plan.Changes {
		if change.Advice != "" && change.Err == nil && len(change.Added) > 0 {
			fmt.Fprintln(std.stdout, change.Advice)
		}
	}
	return plan.Faults()
}

func (c *setupCmd) show(std *streams, plan *setup.Plan) {
	if len(plan.Changes) == 0 && !c.Remove {
		fmt.Fprintln(std.stdout, "No coding agent was found. Name one with --agent, or call porthole turn from your own agent's hooks.")
	}
	for _, change := range plan.Changes {
		fmt.Fprintf(std.stdout, "%s: %s\n", change.Agent, change.File)
		list := func(mark string, texts []string) {
			for _, each := range texts {
				fmt.Fprintln(std.stdout, mark+strings.ReplaceAll(each, "\n", "\n"+mark))
			}
		}
		switch {
		case change.Err != nil:
			fmt.Fprintln(std.stdout, "  left alone: see below")
		case len(change.Added)+len(change.Removed) > 0:
			list("  - ", change.Removed)
			list("  + ", change.Added)
		case c.Remove:
			fmt.Fprintln(std.stdout, "  has none of it left")
		default:
			fmt.Fprintln(std.stdout, "  has Porthole already")
		}
	}
}
