package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"porthole/app/project/checkpoints"
	"porthole/app/project/diffs"
	"porthole/app/project/worktree"
	"porthole/internal/text"
)

// hookLimit is how long a commit or a merge may take, with the person's hooks.
const hookLimit = 10 * time.Minute

func (t *Thread) forPersonsGit(ctx context.Context) (context.Context, func()) {
	t.shared.options.LoginPath()
	ctx, cancel := context.WithTimeoutCause(ctx, hookLimit, errors.New("still running after 10 minutes"))
	stop := context.AfterFunc(t.ctx, cancel)
	return ctx, func() { stop(); cancel() }
}

// A CommitDraft is what could be committed. Its files have no hunks.
type CommitDraft struct {
	Branch  string       `json:"branch"`
	Message string       `json:"message"`
	Files   []diffs.File `json:"files"`
}

// DraftCommit suggests a message from what the person asked for in the turns that are not yet committed.
func (t *Thread) DraftCommit(ctx context.Context) (CommitDraft, error) {
	files, err := worktree.Uncommitted(ctx, t.Dir)
	if err != nil {
		return CommitDraft{}, err
	}
	var paths, requests []string
	for i, file := range files {
		files[i].Hunks, paths = "", append(paths, file.Path)
	}
	state, _ := t.history().Read() // the files' names will do
	for _, turn := range state.Turns {
		undone := state.Undone(turn.Number)
		stands := func(e checkpoints.Edit) bool {
			return undone[string(e.Path)] == 0 && slices.Contains(paths, string(e.Path))
		}
		if i := slices.IndexFunc(turn.Edits, stands); i >= 0 && turn.Title != automaticTitle && worktree.LastCommit(ctx, t.Dir, string(turn.Edits[i].Path)).Unix() < turn.Ended.Unix() {
			requests = append(requests, turn.Title)
		}
	}
	return CommitDraft{worktree.Branch(ctx, t.Dir), suggestMessage(requests, paths), files}, nil
}

var politeness = regexp.MustCompile(`(?i)^(?:(?:please|now|ok|okay|(?:can|could|would) you|let's)[ ,]+)+|(?:[ ,]+(?:please|thanks))?[.!?: ]*$`)

func suggestMessage(requests, paths []string) string {
	var lines []string
	for _, request := range requests {
		if line := politeness.ReplaceAllString(request, ""); line != "" {
			first, size := utf8.DecodeRuneInString(line)
			lines = append(lines, string(unicode.ToUpper(first))+line[size:])
		}
	}
	if lines = slices.Compact(lines); len(lines) == 0 {
		switch len(paths) {
		case 0:
			return ""
		case 1:
			return "Update " + path.Base(paths[0])
		}
		return fmt.Sprintf("Update %s and %s", path.Base(paths[0]), text.Plural(len(paths)-1, "other file"))
	}
	subject, _, _ := strings.Cut(lines[0], ". ")
	if cut := text.Cut(subject, 72); cut != subject && strings.Contains(cut, " ") {
		subject = cut[:strings.LastIndex(cut, " ")]
	}
	if subject == lines[0] {
		lines = lines[1:]
	}
	if len(lines) == 0 {
		return subject
	}
	return subject + "\n\n- " + strings.Join(lines, "\n- ")
}

// Commit commits some of the uncommitted files with the person's own git, and so through their hooks.
func (t *Thread) Commit(ctx context.Context, message string, paths []string) error {
	if err := t.shared.takeFolder(ctx, t.Dir); err != nil {
		return err
	}
	ctx, done := t.forPersonsGit(ctx)
	defer done()
	defer ChangesChanged.Publish(t.shared.options.Bus, t.Dir)
	id, err := worktree.Commit(ctx, t.Dir, message, paths)
	if err == nil {
		subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
		t.threads.Notice(t.ID, fmt.Sprintf("Committed %s: %s", id, subject))
	}
	return err
}
