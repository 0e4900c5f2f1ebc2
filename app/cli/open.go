package cli

import (
	"context"
	"errors"
	"os"

	"porthole/app/control"
	"porthole/app/desktop"
	"porthole/app/home"
)

type openCmd struct {
	Dir string `arg:"" optional:"" help:"The project's folder."`
}

func (c *openCmd) Run(ctx context.Context) (err error) {
	var projectDir string
	if c.Dir != "" {
		if projectDir, err = existingFolder(c.Dir); err != nil {
			return err
		}
	}
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	// Holding the socket is what makes this the one instance, so it comes before the database is opened.
	commands, err := control.App(dirs.Runtime).ListenOrCall(ctx, control.Request{Op: control.OpOpen, Dir: projectDir})
	if commands == nil {
		return err
	}
	defer commands.Close()
	if !hasDisplay() {
		return cannotRun(errors.New("there is no display for the window; porthole mcp, browser and run work without one"))
	}
	return desktop.Run(ctx, projectDir, commands)
}

func hasDisplay() bool { return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" }
