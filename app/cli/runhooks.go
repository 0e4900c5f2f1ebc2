package cli

import (
	"context"
	"fmt"
	"io"

	"porthole/app/devserver"
	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/samedata"
)

// startServers starts the project's configured servers that are not up, and returns the address of its app, if it
// has one. Typing `porthole run` in a project is trusting it, as typing `make test` is; each command is printed.
func startServers(ctx context.Context, dir string, progress io.Writer) (baseURL string, stop func(), err error) {
	servers := devserver.New(devserver.Options{Progress: progress})
	if err := servers.Ensure(ctx, dir); err != nil {
		servers.Close()
		return "", nil, err
	}
	baseURL, _ = servers.Base(ctx, dir)
	return baseURL, servers.Close, nil
}

// onSameData returns what surrounds each replay on the app at baseURL, and warns of data that an earlier one left.
func onSameData(dir, baseURL string, progress io.Writer) func(context.Context, func(context.Context) error) error {
	dirs, err := home.Find()
	if err != nil {
		return func(context.Context, func(context.Context) error) error { return err }
	}
	keeper := samedata.New(dirs.Data)
	for _, round := range keeper.Rounds() {
		if round.State == samedata.CutShort && round.Dir == project.RealPath(dir) {
			fmt.Fprintln(progress, "An earlier replay did not put this project's data back. Open Porthole to restore it.")
			break
		}
	}
	return func(ctx context.Context, run func(context.Context) error) error {
		return keeper.Round(ctx, dir, baseURL, samedata.Trusted, run)
	}
}
