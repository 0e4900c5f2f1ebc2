package desktop

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/example"
)

// ExampleFolder suggests where to copy the example shop.
func (s *ServersAPI) ExampleFolder() (string, error) {
	home, err := os.UserHomeDir()
	return example.FreeFolder(home), err
}

// TryExample copies the example shop to a new folder, opens it as a project and starts it.
func (s *ServersAPI) TryExample(dir string) error {
	dir = strings.TrimSpace(dir)
	if inHome, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = filepath.Join(os.Getenv("HOME"), inHome)
	}
	if !filepath.IsAbs(dir) {
		return errors.New("Give the folder's whole path, such as ~/tea-shop.")
	}
	s.app.LoginPath()
	if err := example.Copy(dir, example.BestForm()); err != nil {
		return err
	}
	if err := example.Commit(s.ctx, dir); err != nil {
		return fmt.Errorf("The shop is in %s, but could not be made a git repository: %w", dir, err)
	}
	// These commands are Porthole's own, and the person has just asked for them. Any change to them is asked about.
	plan, err := devserver.PlanFor(dir)
	if err != nil {
		return err
	}
	config, _ := project.Load(dir)
	if err := s.app.Shared.Trust.Grant(dir, append(plan.Commands(), project.Commands(dir, config.Checks...)...)); err != nil {
		return err
	}
	thread, err := s.app.Threads.OpenProject(dir)
	if err != nil {
		return err
	}
	t, err := s.app.Workspace(thread.ID)
	if err == nil {
		err = t.SetTourStep("point")
	}
	if err == nil {
		_, err = t.StartServers(nil)
	}
	return err
}
