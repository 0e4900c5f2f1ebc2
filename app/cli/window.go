//go:build linux && cgo

package cli

import (
	"context"
	"errors"

	"porthole/app/control"
	"porthole/app/desktop"
	"porthole/app/engines"
)

func init() {
	openWindow = func(ctx context.Context, projectDir string, commands *control.Listener) error {
		if !engines.HasDisplay() {
			return cannotRun(errors.New("there is no display for the window; Porthole's other commands work without one"))
		}
		return desktop.Run(ctx, projectDir, commands)
	}
}
