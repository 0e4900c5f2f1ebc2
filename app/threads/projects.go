package threads

import (
	"fmt"
	"os"
	"path/filepath"

	"porthole/app/events"
	"porthole/app/store"
)

// ProjectsChanged carries the whole list of projects.
var ProjectsChanged = events.NewTopic[[]store.Project]("projects.changed")

// Projects lists the projects.
func (s *Service) Projects() ([]store.Project, error) { return s.store.Projects() }

// Project returns one project.
func (s *Service) Project(id string) (store.Project, error) { return s.store.Project(id) }

// AddProject returns the project in dir, adding it if it is new. Links to one folder are one project.
func (s *Service) AddProject(dir string) (store.Project, error) {
	folder, err := filepath.Abs(dir)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return store.Project{}, fmt.Errorf("cannot open the project: %w", err)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return store.Project{}, fmt.Errorf("cannot open the project: %s is not a folder", dir)
	}
	project, err := s.store.AddProject(folder)
	if err != nil {
		return store.Project{}, err
	}
	return project, s.announceProjects()
}

// OpenProject adds the project in dir and shows its latest chat thread, creating one if it has none.
func (s *Service) OpenProject(dir string) (Thread, error) {
	project, err := s.AddProject(dir)
	if err != nil {
		return Thread{}, err
	}
	for _, thread := range s.List() {
		if thread.ProjectID == project.ID && thread.Kind == store.Chat {
			s.Show(thread.ID)
			return thread, nil
		}
	}
	thread, err := s.Create(NewThread{ProjectID: project.ID})
	if err == nil {
		s.Show(thread.ID)
	}
	return thread, err
}

// RemoveProject deletes a project's threads and forgets it. Its folder is left alone.
func (s *Service) RemoveProject(id string) error {
	for _, thread := range s.List() {
		if thread.ProjectID != id {
			continue
		}
		if err := s.Delete(thread.ID); err != nil {
			return err
		}
	}
	if err := s.store.DeleteProject(id); err != nil {
		return err
	}
	return s.announceProjects()
}

func (s *Service) announceProjects() error {
	projects, err := s.store.Projects()
	if err == nil {
		ProjectsChanged.Publish(s.bus, projects)
	}
	return err
}
