package checkpoints

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// partial is the name under which a file is written before it takes its place.
const partial = ".porthole-undo"

const inTheWay reason = "another file or folder is in its way"

// present reads a path as it is now. A folder is no file, and nor is what lies behind a link.
func (s *session) present(name path) (version, []byte, error) {
	full := filepath.Join(s.Dir, string(name))
	if !s.isFolder(name.parent(), map[path]bool{}) {
		return version{}, nil, nil
	}
	info, err := os.Lstat(full)
	var content []byte
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.IsDir():
		return version{}, nil, nil
	case err != nil:
	case modeOf(info) == fs.ModeSymlink:
		var target string
		target, err = os.Readlink(full)
		content = []byte(target)
	case !info.Mode().IsRegular() || info.Size() > largestFile:
		return version{}, nil, reason("it is too large to keep, or no ordinary file")
	default:
		content, err = os.ReadFile(full)
	}
	if err != nil {
		return version{}, nil, reason("it cannot be read")
	}
	return version{blobID(content), modeOf(info)}, content, nil
}

// leaveObstructed leaves the files whose place is taken by something that the plan does not delete.
func (s *session) leaveObstructed(plan *Plan) {
	deleted := map[path]bool{}
	for _, write := range plan.Writes {
		deleted[write.Path] = write.To.Blob == ""
	}
	for _, write := range plan.Writes {
		if write.From.Blob == "" && write.To.Blob != "" && s.obstructed(write.Path, deleted) {
			plan.leave(write.Path, inTheWay)
		}
	}
}

func (s *session) obstructed(name path, deleted map[path]bool) (found bool) {
	var above []path
	for dir := name.parent(); dir != "."; dir = dir.parent() {
		above = append(above, dir)
	}
	for _, dir := range slices.Backward(above) {
		if info, err := os.Lstat(filepath.Join(s.Dir, string(dir))); err != nil || !info.IsDir() {
			return err == nil && !deleted[dir]
		}
	}
	_ = filepath.WalkDir(filepath.Join(s.Dir, string(name)), func(full string, entry fs.DirEntry, err error) error {
		inside, _ := filepath.Rel(s.Dir, full)
		found = found || err == nil && !entry.IsDir() && !deleted[path(inside)]
		return nil
	})
	return found
}

// write carries out a plan. What fails is moved to the files that are left. Files come before those that may import
// them and go after, so that a watching dev server meets no missing one; only what is in a file's way goes first.
func (s *session) write(plan *Plan) {
	var added, changed, deleted []Write
	places, folders := map[path]bool{}, map[path]bool{}
	for _, write := range plan.Writes {
		switch {
		case write.To.Blob == "":
			deleted = append(deleted, write)
		case write.From.Blob != "":
			changed = append(changed, write)
		default:
			added, places[write.Path] = append(added, write), true
			for dir := write.Path.parent(); dir != "."; dir = dir.parent() {
				folders[dir] = true
			}
		}
	}
	do := func(write Write, content []byte) {
		if err := s.replace(write.Edit, content); err != nil {
			plan.leave(write.Path, err)
		}
	}
	var last []Write
	for _, write := range deleted {
		first := folders[write.Path]
		for dir := write.Path.parent(); dir != "."; dir = dir.parent() {
			first = first || places[dir]
		}
		if first {
			do(write, nil)
		} else {
			last = append(last, write)
		}
	}
	puts, next := append(added, changed...), 0
	var ids []string
	for _, write := range puts {
		ids = append(ids, write.To.Blob)
	}
	err := s.eachBlob(ids, func(i int, content []byte) {
		do(puts[i], content)
		next = i + 1
	})
	// A rename must not lose its file to a damaged store.
	if err != nil {
		for _, write := range slices.Concat(puts[next:], last) {
			plan.leave(write.Path, err)
		}
		return
	}
	for _, write := range last {
		do(write, nil)
	}
}

// replace gives a path its new version at one stroke, and only if it still has the old one.
func (s *session) replace(edit Edit, content []byte) error {
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	name, next := string(edit.Path), filepath.Join(string(edit.Path.parent()), partial)
	if s.isFolder(edit.Path.parent(), map[path]bool{}) {
		_ = root.Remove(next) // a kill may have left one
	}
	expected := func() (done bool, err error) {
		now, _, err := s.present(edit.Path)
		if err == nil && now != edit.To && now != edit.From {
			err = changedSince
		}
		return now == edit.To, err
	}
	if done, err := expected(); done || err != nil {
		return err
	}
	if edit.To.Blob == "" {
		err := root.Remove(name)
		for dir := edit.Path.parent(); dir != "." && dir != edit.Folder && root.Remove(string(dir)) == nil; dir = dir.parent() {
		}
		return err
	}
	if edit.From.Blob == "" && s.obstructed(edit.Path, nil) {
		return inTheWay
	}
	defer root.Remove(next) //nolint:errcheck // it is there only after a failure
	if err := create(root, next, edit.To, content); err != nil {
		return err
	}
	// Writing takes a while, in which the person may have saved the file.
	if _, err := expected(); err != nil {
		return err
	}
	removeEmptyFolders(root, name)
	return root.Rename(next, name)
}

func create(root *os.Root, name string, v version, content []byte) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if v.Mode == fs.ModeSymlink {
		return root.Symlink(string(content), name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Chmod(v.Mode), file.Sync(), file.Close())
}

func removeEmptyFolders(root *os.Root, name string) {
	if info, err := root.Lstat(name); err != nil || !info.IsDir() {
		return
	}
	entries, _ := os.ReadDir(filepath.Join(root.Name(), name))
	for _, entry := range entries {
		removeEmptyFolders(root, filepath.Join(name, entry.Name()))
	}
	_ = root.Remove(name) // the rename says what is wrong
}
