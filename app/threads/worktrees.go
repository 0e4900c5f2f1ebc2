package threads

import (
	"context"
	"errors"
	"path/filepath"

	"porthole/app/project/worktree"
	"porthole/app/store"
	"porthole/app/threads/agent"
)

// CreateInWorktree adds a thread that works in a git worktree of its own. Messages queue until it is set up.
func (s *Service) CreateInWorktree(ctx context.Context, projectID string) (Thread, error) {
	project, err := s.store.Project(projectID)
	if err != nil {
		return Thread{}, err
	}
	saved := store.Thread{ID: store.NewID(), ProjectID: project.ID}
	saved.Branch = "porthole/" + saved.ID[:6]
	root := s.worktreeRoot(saved.ID)
	if saved.Folder, err = worktree.Add(ctx, project.Dir, root, saved.Branch); err != nil {
		return Thread{}, err
	}
	thread, err := s.add(saved)
	if err != nil {
		return Thread{}, errors.Join(err, worktree.Remove(ctx, project.Dir, root, saved.Branch))
	}
	return thread, s.change(thread.ID, func(l *liveThread) error {
		setUp := s.newTurn(l, Message{})
		l.turn = setUp
		s.startWorker(l, func() { s.setUpWorktree(setUp, project.Dir) })
		return nil
	})
}

func (s *Service) setUpWorktree(setUp *Turn, projectDir string) {
	defer s.finishTurn(setUp)
	for _, hook := range s.currentHooks().worktreeSetup {
		if err := hook(setUp.ctx, projectDir, setUp.Thread); err != nil && setUp.ctx.Err() == nil {
			s.postProblem(setUp.Thread.ID, Problem{Failure: agent.Failure{
				Title: "The worktree's set-up failed", Output: err.Error(),
				Advice: "The thread still works. Finish the set-up in " + setUp.Thread.Folder + ", or ask the agent to.",
			}})
		}
	}
}

func (s *Service) worktreeRoot(threadID string) string {
	return filepath.Join(s.options.WorktreeDir, threadID)
}

// UnsavedWork lists what removing a thread's worktree would lose.
func (s *Service) UnsavedWork(ctx context.Context, id string) ([]string, error) {
	thread, err := s.Get(id)
	if err != nil || thread.Branch == "" {
		return nil, err
	}
	return worktree.Unsaved(ctx, s.worktreeRoot(id))
}

// removeWorktree keeps one that has unsaved work, or of which that cannot be told, unless the person said to discard it.
func (s *Service) removeWorktree(thread Thread, discard bool) error {
	if thread.Branch == "" {
		return nil
	}
	root := s.worktreeRoot(thread.ID)
	if unsaved, err := worktree.Unsaved(s.ctx, root); !discard && (err != nil || len(unsaved) > 0) {
		return nil
	}
	project, err := s.store.Project(thread.ProjectID)
	if err != nil {
		return err
	}
	return worktree.Remove(s.ctx, project.Dir, root, thread.Branch)
}
