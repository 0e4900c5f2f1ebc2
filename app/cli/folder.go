package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// existingFolder gives dir as an absolute path without links. An empty dir is the working directory.
func existingFolder(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", exitError{exitCannotRun, err}
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", exitError{exitCannotRun, fmt.Errorf("there is no folder %s", path)}
	case err != nil:
		return "", exitError{exitCannotRun, err}
	case !info.IsDir():
		return "", exitError{exitCannotRun, fmt.Errorf("%s is a file, not a folder", path)}
	}
	return filepath.EvalSymlinks(path)
}
