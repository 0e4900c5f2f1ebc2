package cli

import (
	"errors"
)

type openCmd struct {
	Dir string `arg:"" optional:"" help:"The project's folder."`
}

func (c *openCmd) Run() error {
	if _, err := existingFolder(c.Dir); err != nil {
		return err
	}
	return errors.New("this build has no window")
}
