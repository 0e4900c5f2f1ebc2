package core

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"porthole/app/devserver"
	"porthole/app/example"
	"porthole/app/project"
)

// TryExample copies the example shop to a new folder, opens it as a project and starts it.
func (a *App) TryExample(dir string) error {
	dir = strings.TrimSpace(dir)
	if inHome, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = filepath.Join(os.Getenv("HOME"), inHome)
	}
	if !filepath.IsAbs(dir) {
		return errors.New("Give the folder's whole path, such as ~/tea-shop.")
	}
	a.LoginPath()
	if err := example.Copy(dir, example.BestForm()); err != nil {
		return err
	}
	// These commands are Porthole's own, and the person has just asked for them. Any change to them is asked about.
	plan, err := devserver.PlanFor(dir)
	if err != nil {
		return err
	}
	config, _ := project.Load(dir)
	if err := a.Trust.Grant(dir, append(plan.Commands(), project.Commands(dir, config.Checks...)...)); err != nil {
		return err
	}
	thread, err := a.Threads.OpenProject(dir)
	if err == nil {
		_, err = a.StartServers(thread.ID, nil)
	}
	return err
}
