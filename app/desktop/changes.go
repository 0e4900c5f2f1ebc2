package desktop

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/project"
	"porthole/app/project/checkpoints"
	"porthole/app/project/diffs"
	"porthole/app/project/worktree"
	"porthole/app/store"
	"porthole/app/workspace"
	"porthole/internal/text"
)

// ChangesAPI is the reviewing, undoing and committing of a thread's work.
type ChangesAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &ChangesAPI{s} }) }

// Turns lists those that changed files.
func (c *ChangesAPI) Turns(t *workspace.Thread) ([]workspace.ChangedTurn, error) {
	return t.ChangedTurns()
}

// Diff returns what a turn changed, or with 0 what the whole thread has.
func (c *ChangesAPI) Diff(ctx context.Context, t *workspace.Thread, turn int) ([]workspace.ChangedFile, error) {
	return t.Diff(ctx, turn)
}

// InRepository reports whether there is anything to commit to.
func (c *ChangesAPI) InRepository(ctx context.Context, t *workspace.Thread) bool {
	return worktree.InRepository(ctx, t.Dir)
}

// Uncommitted returns how the folder differs from the last commit.
func (c *ChangesAPI) Uncommitted(ctx context.Context, t *workspace.Thread) ([]diffs.File, error) {
	return worktree.Uncommitted(ctx, t.Dir)
}

// Fingerprint changes whenever Uncommitted may have. It is cheap enough to poll.
func (c *ChangesAPI) Fingerprint(ctx context.Context, t *workspace.Thread) (string, error) {
	files, err := project.Survey(ctx, t.Dir)
	return files.Fingerprint() + worktree.Head(ctx, t.Dir), err
}

// A Comment is the person's words about a line of a diff.
type Comment struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Removed is set for a line that is gone, whose number is of the file as it was.
	Removed bool `json:"removed"`
	// Lines are those of the diff that end with it.
	Lines []string `json:"lines"`
	Text  string   `json:"text"`
}

// Comment adds one to the message.
func (c *ChangesAPI) Comment(threadID string, comment Comment) error {
	if comment.Text = strings.TrimSpace(comment.Text); comment.Text == "" {
		return errors.New("Write the comment first.")
	}
	place := fmt.Sprintf("%s:%d", comment.Path, comment.Line)
	if comment.Removed {
		place = fmt.Sprintf("a removed line of %s (it was line %d)", comment.Path, comment.Line)
	}
	for i, line := range comment.Lines {
		comment.Lines[i] = text.ClipRunes(line, 400)
	}
	return c.app.Threads.Attach(threadID, store.Attachment{
		Kind: "comment", Label: text.FirstLine(comment.Text, 60), Detail: fmt.Sprintf("%s:%d", path.Base(comment.Path), comment.Line),
		Text: fmt.Sprintf("My comment on %s, the last line of this diff:\n%s\n\n%s", place, strings.Join(comment.Lines, "\n"), comment.Text),
	})
}

// PreviewUndo says what Undo would do.
func (c *ChangesAPI) PreviewUndo(ctx context.Context, t *workspace.Thread, request checkpoints.Request) (workspace.UndoPreview, error) {
	return t.PreviewUndo(ctx, request)
}

// Undo takes back a turn, a file, several turns or an undo.
func (c *ChangesAPI) Undo(ctx context.Context, t *workspace.Thread, request checkpoints.Request, withData bool) error {
	return t.Undo(ctx, request, withData)
}

// AskToUndo gives the agent what Undo cannot do.
func (c *ChangesAPI) AskToUndo(ctx context.Context, t *workspace.Thread, request checkpoints.Request) error {
	return t.AskToUndo(ctx, request)
}

// DraftCommit lists what could be committed, and suggests a message.
func (c *ChangesAPI) DraftCommit(ctx context.Context, t *workspace.Thread) (workspace.CommitDraft, error) {
	return t.DraftCommit(ctx)
}

// Commit commits files.
func (c *ChangesAPI) Commit(ctx context.Context, t *workspace.Thread, message string, paths []string) error {
	return t.Commit(ctx, message, paths)
}

// PlanMerge says what Merge would do.
func (c *ChangesAPI) PlanMerge(ctx context.Context, t *workspace.Thread) (worktree.Merge, error) {
	return t.PlanMerge(ctx)
}

// Merge brings a worktree's branch back.
func (c *ChangesAPI) Merge(ctx context.Context, t *workspace.Thread) error { return t.MergeBack(ctx) }

// AskToResolve gives a merge's conflicts to the agent.
func (c *ChangesAPI) AskToResolve(ctx context.Context, t *workspace.Thread) error {
	return t.AskToResolve(ctx)
}

// CopyEvidence puts the thread's results on the clipboard, for a pull request.
func (c *ChangesAPI) CopyEvidence(ctx context.Context, t *workspace.Thread) error {
	evidence, err := t.PullRequestEvidence(ctx)
	if err != nil {
		return err
	}
	return runtime.ClipboardSetText(c.ctx, evidence)
}
