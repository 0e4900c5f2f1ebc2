package checkpoints

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A reason is why a file is left as it is. It reads after "since".
type reason string

func (r reason) Error() string { return string(r) }

const (
	changedSince reason = "it was edited later"
	sameLines    reason = "later edits touch the same lines"
)

// blobs holds contents by their ids.
type blobs map[string][]byte

// revert takes an edit out of the present version of its file. New contents go into fresh.
func (s *session) revert(edit Edit, present version, fresh blobs) (version, error) {
	switch {
	case edit.Unkept != "":
		return present, reason(edit.Unkept)
	case present == edit.To, present == edit.From:
		return edit.From, nil
	case present.Blob == "":
		return present, reason("it has been deleted or moved")
	case !present.isFile() || !edit.From.isFile() || !edit.To.isFile():
		return present, changedSince
	}
	// Each permission that the edit changed goes back, and the others stay as they are now.
	changed := edit.From.Mode ^ edit.To.Mode
	result := version{present.Blob, present.Mode&^changed | edit.From.Mode&changed}
	switch {
	case present.Blob == edit.To.Blob:
		result.Blob = edit.From.Blob
	case present.Blob != edit.From.Blob && edit.From.Blob != edit.To.Blob:
		content, err := s.merge(fresh, present.Blob, edit.To.Blob, edit.From.Blob)
		if err != nil {
			return present, err
		}
		result.Blob = blobID(content)
		fresh[result.Blob] = content
	}
	return result, nil
}

// merge is git's three-way merge of ours, their base and theirs.
func (s *session) merge(fresh blobs, ids ...string) ([]byte, error) {
	contents := make([][]byte, len(ids))
	for i, id := range ids {
		var found bool
		if contents[i], found = fresh[id]; !found {
			if err := s.eachBlob([]string{id}, func(_ int, content []byte) { contents[i] = content }); err != nil {
				return nil, err
			}
		}
		if bytes.IndexByte(contents[i], 0) >= 0 {
			return nil, changedSince
		}
	}
	args := []string{"merge-file", "--stdout"}
	for i, content := range contents {
		file := filepath.Join(s.folder(), fmt.Sprint("merge-", i))
		defer os.Remove(file)
		if err := os.WriteFile(file, content, 0o600); err != nil {
			return nil, err
		}
		args = append(args, file)
	}
	merged, err := s.git(s.ctx, "", args...)
	// It exits with the number of conflicts.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() < 128 {
		return nil, sameLines
	}
	return []byte(merged), err
}

// keep stores all that a plan replaces and writes, before any file is touched.
func (s *session) keep(plan Plan, fresh blobs) error {
	held := map[path]version{}
	for _, write := range plan.Writes {
		for _, v := range []version{write.From, write.To} {
			content, isFresh := fresh[v.Blob]
			if !isFresh {
				continue
			}
			if _, err := s.git(s.ctx, string(content), "hash-object", "-w", "--no-filters", "--stdin"); err != nil {
				return err
			}
			held[path(v.Blob)] = version{Blob: v.Blob}
		}
	}
	if len(held) == 0 {
		return nil
	}
	tree, err := s.treeOf(held)
	if err != nil {
		return err
	}
	return s.hold(tree, tree)
}
