package cli

import (
	"context"
	"errors"
	"fmt"

	"porthole/app/control"
	"porthole/app/home"
)

type openCmd struct {
	Dir string `arg:"" optional:"" help:"The project's folder."`
}

// openWindow is nil in a build without the window.
var openWindow func(ctx context.Context, projectDir string, commands *control.Listener) error

const windowAdvice = "The window needs a Linux build with cgo, such as a release."

func (c *openCmd) Run(ctx context.Context) (err error) {
	if openWindow == nil {
		return cannotRun(errors.New("this build of Porthole has no window. " + windowAdvice))
	}
	var projectDir string
	if c.Dir != "" {
		if projectDir, err = existingFolder(c.Dir); err != nil {
			// A mistyped command ends up here.
			return cannotRun(fmt.Errorf("%w; porthole --help lists the commands", err))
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
	return openWindow(ctx, projectDir, commands)
}
