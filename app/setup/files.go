package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"porthole/internal/jsonc"
)

// read gives "" for a file that does not exist.
func read(file string) (string, error) {
	data, err := jsonc.ReadFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case len(data) > jsonc.MaxSize:
		return "", jsonc.Errorf(file, 0, "the file is larger than the limit of %d MB", jsonc.MaxSize>>20)
	}
	return string(data), err
}

// writable respects a file that is marked read-only, which a rename would replace all the same.
func writable(file string) error {
	if info, err := os.Stat(file); err == nil && (info.Mode()&0o200 == 0 || unix.Access(file, unix.W_OK) != nil) {
		return jsonc.Errorf(file, 0, "the file is read-only")
	}
	return nil
}

// missing lists a path and the folders above it, as far as they do not exist.
func missing(path string) (paths []string) {
	for ; ; path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return paths
		}
		paths = append(paths, path)
	}
}

// removeEmpty removes those of the files and folders that hold nothing.
func removeEmpty(paths []string) {
	for _, path := range slices.Backward(slices.Sorted(slices.Values(paths))) {
		if content, err := read(path); err == nil && (content == "" || content == emptyJSON) {
			_ = os.Remove(path) // it may be gone
		} else {
			_ = syscall.Rmdir(path) // which fails for a file, and for a folder that is in use
		}
	}
}

// write keeps a file's links, mode and owner. A new one is private, since agents go on to put keys in these files.
func write(file, content string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(file)
	var stat syscall.Stat_t
	if err == nil && syscall.Stat(target, &stat) == nil && stat.Nlink == 1 && int(stat.Uid) == os.Getuid() && int(stat.Gid) == os.Getgid() {
		// This fails for a file that is mounted into a container.
		if err := renameio.WriteFile(target, []byte(content), 0o600); !errors.Is(err, syscall.EBUSY) {
			return err
		}
	}
	return os.WriteFile(file, []byte(content), 0o600)
}

// sameWords compares two texts without their layout.
func sameWords(a, b string) bool {
	return strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
}

// wholeFile is the format of a plugin, which has a file to itself.
type wholeFile struct{}

func (wholeFile) entries(recipe string) []entry { return []entry{{Text: recipe}} }

func (wholeFile) add(_, content string, e *entry) (string, error) {
	if content != "" {
		return content, nil
	}
	return e.Text + "\n", nil
}

func (wholeFile) remove(file, content string, e entry) (string, string, error) {
	if content != "" && !sameWords(content, e.Text) {
		return "", "", jsonc.Errorf(file, 0, "the file has been edited, so it is for you to delete")
	}
	return "", content, nil
}

func (wholeFile) show(e entry) string { return e.Text }
