package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"porthole/app/afterturn/evidence"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/samedata"
	"porthole/app/project/worktree"
	"porthole/app/workspace"
	"porthole/internal/process"
	"porthole/journeys/verify"
)

// baselineAt starts a commit in a temporary worktree, and records it with today's flows, journeys and data.
func baselineAt(ctx context.Context, ref string, now evidence.Keeper, servers *runServers, walk workspace.Walk) (*verify.Baseline, error) {
	today, err := now.Options(ctx)
	if err != nil {
		return nil, err
	}
	then, commit, remove, err := worktree.AddTemporary(ctx, now.Dir, ref)
	if err != nil {
		return nil, err
	}
	defer remove()
	if err := prepareWorktree(ctx, now.Dir, then, servers); err != nil {
		return nil, err
	}
	host := servers.host
	plan, err := devserver.PlanFor(then)
	if err == nil && len(plan.Commands()) == 0 {
		err = cmp.Or(plan.Unread, errors.New(`Porthole does not know how to start it; give its command under "servers" in `+project.ConfigFile))
	}
	defer host.Servers.Stop(then)
	if err == nil {
		err = host.Servers.Start(plan)
	}
	if err == nil {
		err = host.Servers.Settle(ctx, then)
	}
	if err != nil {
		return nil, err
	}
	walk.Base = ""
	walk.Adjust = func(o *verify.Options) {
		o.AllowWrites, o.Flows, o.Replay.Login, o.Replay.Library = today.AllowWrites, today.Flows, today.Replay.Login, today.Replay.Library
		o.Progress = func(flow string) { showProgress("Walking " + flow + " at " + ref) }
	}
	site := host.Site(then, func() string { return "" }, samedata.Trusted)
	options, err := site.Evidence(workspace.CommandBaseline, walk).Options(ctx)
	if err != nil {
		return nil, err
	}
	b := verify.NewBaseline(nil)
	if b.Files = commit; now.Engine.Covers {
		b.Sources = evidence.Sources(ctx, then)
	}
	return b, b.Extend(ctx, options)
}

// prepareWorktree gives a worktree what the project has and git does not: its settings, packages and data.
func prepareWorktree(ctx context.Context, dir, worktreeDir string, servers *runServers) error {
	config, err := project.Load(dir)
	if err != nil {
		return err
	}
	config.Worktree.Copy = append(config.Worktree.Copy, project.ConfigFile, ".env", ".env.local")
	if err := config.Worktree.CopyFiles(dir, worktreeDir); err != nil {
		return err
	}
	if setup := config.Worktree.Setup; setup == "" {
		err = project.LinkPackages(dir, worktreeDir)
	} else {
		fmt.Fprintln(servers.log, "Setting up the worktree:", setup)
		cmd := process.Shell(worktreeDir, setup)
		cmd.Stdout, cmd.Stderr = servers.log, servers.log
		err = process.Run(ctx, cmd)
	}
	if err != nil || config.Data.SQLite == "" {
		return err
	}
	return samedata.CopySQLite(ctx, dir, worktreeDir, config.Data)
}
