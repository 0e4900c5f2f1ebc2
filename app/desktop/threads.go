package desktop

import (
	"context"
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/project/worktree"
	"porthole/app/store"
	"porthole/app/threads"
)

// ThreadsAPI is the sidebar and the conversation.
type ThreadsAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &ThreadsAPI{s} }) }

// ChooseProject asks for a folder and opens it.
func (t *ThreadsAPI) ChooseProject() error {
	// Without a folder to start in, GTK shows Recent, where it will not open a path that is typed.
	start, _ := os.UserHomeDir()
	if projects, _ := t.app.Threads.Projects(); len(projects) > 0 {
		start = filepath.Dir(projects[len(projects)-1].Dir)
	}
	if _, err := os.Stat(start); err != nil {
		start = "/"
	}
	dir, err := runtime.OpenDirectoryDialog(t.ctx, runtime.OpenDialogOptions{Title: "Open a project", DefaultDirectory: start})
	if err != nil || dir == "" {
		return err
	}
	_, err = t.app.Threads.OpenProject(dir)
	return err
}

// RemoveProject deletes a project's threads and takes it off the list.
func (t *ThreadsAPI) RemoveProject(id string) error { return t.app.Threads.RemoveProject(id) }

// Create adds a thread, in the project's folder or in a worktree of its own.
func (t *ThreadsAPI) Create(ctx context.Context, projectID string, inWorktree bool) (threads.Thread, error) {
	if inWorktree {
		return t.app.Threads.CreateInWorktree(ctx, projectID)
	}
	return t.app.Threads.Create(threads.NewThread{ProjectID: projectID})
}

// Rename gives a thread a title.
func (t *ThreadsAPI) Rename(id, title string) error { return t.app.Threads.Rename(id, title) }

// Delete deletes a thread.
func (t *ThreadsAPI) Delete(id string) error { return t.app.Threads.Delete(id) }

// Discard deletes a thread and its worktree, unsaved work too.
func (t *ThreadsAPI) Discard(id string) error { return t.app.Threads.Discard(id) }

// UnsavedWork lists what removing a thread's worktree would lose.
func (t *ThreadsAPI) UnsavedWork(ctx context.Context, id string) ([]string, error) {
	return t.app.Threads.UnsavedWork(ctx, id)
}

// Branch names the git branch that a thread works on, or is "".
func (t *ThreadsAPI) Branch(ctx context.Context, id string) (string, error) {
	thread, err := t.app.Threads.Get(id)
	if err != nil {
		return "", err
	}
	return worktree.Branch(ctx, thread.Folder), nil
}

// Retry sends a thread's last message again.
func (t *ThreadsAPI) Retry(id string) error { return t.app.Threads.Retry(id) }

// Search lists the threads that mention text.
func (t *ThreadsAPI) Search(text string) ([]string, error) { return t.app.Threads.Search(text) }

// SetAccess changes what a thread's agent may do without asking.
func (t *ThreadsAPI) SetAccess(id string, access store.Access) error {
	return t.app.Threads.SetAccess(id, access)
}

// Entries returns one page of a conversation.
func (t *ThreadsAPI) Entries(id string, before int64, limit int) ([]store.Entry, error) {
	return t.app.Threads.Entries(id, before, limit)
}

// Answer answers a question.
func (t *ThreadsAPI) Answer(id string, questionID int64, answer threads.Answer) error {
	return t.app.Threads.Answer(id, questionID, answer)
}

// Stop ends a thread's turn.
func (t *ThreadsAPI) Stop(id string) { t.app.Threads.Stop(id) }
