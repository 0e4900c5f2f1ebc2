package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

func writeFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// existingFolder gives dir as an absolute path without links. An empty dir is the working directory.
func existingFolder(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", cannotRun(err)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", cannotRun(fmt.Errorf("there is no folder %s", path))
	case err != nil:
		return "", cannotRun(err)
	case !info.IsDir():
		return "", cannotRun(fmt.Errorf("%s is a file, not a folder", path))
	}
	return filepath.EvalSymlinks(path)
}
