package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"porthole/app/project/diffs"
	"porthole/internal/process"
	"porthole/internal/text"
)

// ErrNoRepository means that there is nothing to commit to.
var ErrNoRepository = errors.New("This folder is in no git repository. Make one with git init.")

// InRepository reports whether dir has one.
func InRepository(ctx context.Context, dir string) bool {
	inside, _ := git(ctx, dir, "rev-parse", "--is-inside-work-tree")
	return inside == "true"
}

// Uncommitted returns how the files in dir differ from the last commit, staged or not, new ones too.
func Uncommitted(ctx context.Context, dir string) ([]diffs.File, error) {
	index, err := git(ctx, dir, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return nil, ErrNoRepository
	}
	base := "HEAD"
	if !exists(ctx, dir, base) {
		if base, err = git(ctx, dir, "hash-object", "-t", "tree", os.DevNull); err != nil {
			return nil, err
		}
	}
	// New files are announced in a copy of the index, whose time tells git which entries it can trust.
	scratch, err := os.MkdirTemp("", "porthole-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	copied := filepath.Join(scratch, "index")
	if info, err := os.Stat(index); err == nil {
		content, err := os.ReadFile(index)
		if err := errors.Join(err, os.WriteFile(copied, content, 0o600), os.Chtimes(copied, info.ModTime(), info.ModTime())); err != nil {
			return nil, err
		}
	}
	settings := append(withoutOwnFilters(ctx, dir), "-c", "core.splitIndex=false", "-c", "core.safecrlf=false")
	onCopy := func(args ...string) (string, error) {
		cmd := command(dir, slices.Concat(settings, args)...)
		cmd.Env = append(os.Environ(), "GIT_INDEX_FILE="+copied)
		return output(ctx, cmd)
	}
	// It fails for a nested repository that has no commit, and adds the rest.
	_, _ = onCopy("add", "--intent-to-add", "--ignore-errors", "--ignore-removal", ".")
	printed, err := onCopy(diffs.Command("--relative", base, "--")...)
	if err != nil {
		return nil, err
	}
	return diffs.Parse(printed)
}

// withoutOwnFilters switches off the filters in a repository's own settings, which are commands too.
func withoutOwnFilters(ctx context.Context, dir string) (settings []string) {
	names, _ := git(ctx, dir, "config", "--local", "--includes", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	for _, name := range fields(names) {
		settings = append(settings, "-c", name+"=")
	}
	return settings
}

func fields(listed string) []string {
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
}

func exists(ctx context.Context, dir, ref string) bool {
	_, err := git(ctx, dir, "rev-parse", "--verify", "--quiet", ref)
	return err == nil
}

// asPerson runs git as the person would in a terminal, with their hooks. Its error is all that git and they printed.
func asPerson(ctx context.Context, dir, input string, args ...string) error {
	var printed bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(input), &printed, &printed
	cmd.Env = append(cmd.Environ(), "GIT_TERMINAL_PROMPT=0", "NO_COLOR=1")
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("git %s: %w\n%s", args[0], err, text.ClipMiddle(strings.TrimSpace(printed.String()), 16<<10))
	}
	return nil
}

var conflictMarker = regexp.MustCompile(`(?m)^\+<{7} `)

// Commit commits the present state of some of the [Uncommitted] files, and returns the commit's short id.
// Whatever else is staged stays so.
func Commit(ctx context.Context, dir, message string, paths []string) (string, error) {
	if strings.TrimSpace(message) == "" {
		return "", errors.New("A commit needs a message.")
	}
	uncommitted, err := Uncommitted(ctx, dir)
	if err != nil {
		return "", err
	}
	merging := exists(ctx, dir, "MERGE_HEAD")
	var present, gone []string
	for _, file := range uncommitted {
		switch {
		case !slices.Contains(paths, file.Path):
		case merging && conflictMarker.MatchString(file.Hunks):
			return "", fmt.Errorf("%s still has conflict markers.", file.Path)
		case file.Status == diffs.Deleted:
			gone = append(gone, file.Path)
		default:
			present, gone = append(present, file.Path), append(gone, file.Paths()[1:]...)
		}
	}
	chosen := slices.Concat(gone, present)
	if len(chosen) == 0 {
		return "", errors.New("Choose at least one file that has changes.")
	}
	err = asPerson(ctx, dir, strings.Join(gone, "\x00"), "update-index", "--force-remove", "-z", "--stdin")
	if err == nil {
		err = asPerson(ctx, dir, strings.Join(present, "\x00"), "update-index", "--add", "--replace", "-z", "--stdin")
	}
	if err != nil {
		return "", err
	}
	staged, err := git(ctx, dir, "diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z")
	if err != nil {
		return "", err
	}
	prefix, _ := git(ctx, dir, "rev-parse", "--show-prefix")
	args, only := []string{"commit", "--cleanup=whitespace", "--message", message}, ""
	if slices.ContainsFunc(fields(staged), func(name string) bool {
		inside, ok := strings.CutPrefix(name, prefix)
		return !ok || !slices.Contains(chosen, inside)
	}) {
		args, only = append(args, "--only", "--pathspec-from-file=-", "--pathspec-file-nul"), ":(literal)"+strings.Join(chosen, "\x00:(literal)")
	}
	if err := asPerson(ctx, dir, only, args...); err != nil {
		return "", err
	}
	return git(ctx, dir, "rev-parse", "--short", "HEAD")
}

// LastCommit returns when a file of dir was last committed, or the zero time.
func LastCommit(ctx context.Context, dir, name string) time.Time {
	printed, _ := git(ctx, dir, "--literal-pathspecs", "log", "-1", "--no-show-signature", "--format=%cI", "--", name)
	at, _ := time.Parse(time.RFC3339, printed)
	return at
}

// Head returns the id of the commit that is checked out, or "".
func Head(ctx context.Context, dir string) string {
	id, _ := git(ctx, dir, "rev-parse", "--verify", "--quiet", "HEAD")
	return id
}
