package cli

import (
	"context"

	"porthole/app/desktop"
)

type openCmd struct {
	Dir string `arg:"" optional:"" help:"The project's folder."`
}

func (c *openCmd) Run() error {
	var projectDir string
	if c.Dir != "" {
		var err error
		if projectDir, err = existingFolder(c.Dir); err != nil {
			return err
		}
	}
	return desktop.Run(context.Background(), projectDir, nil)
}
