package project

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"porthole/internal/files"
	"porthole/internal/jsonc"
)

// Verify holds the settings of `porthole verify`.
type Verify struct {
	Ignore []Ignored `json:"ignore,omitempty"`
}

// An Ignored is something that keeps raising false alarms. In both patterns * stands for anything.
type Ignored struct {
	Element string `json:"element"`
	Page    string `json:"page,omitempty"`
}

// Ignore adds to the settings of the project in dir, and keeps their comments and layout.
func Ignore(dir string, ignored Ignored) error {
	item, _ := json.Marshal(ignored)
	return editConfig(dir, func(data []byte) ([]byte, error) {
		return jsonc.Prepend(ConfigFile, data, string(item), "verify", "ignore")
	})
}

// CreateConfig gives the project in dir an empty settings file, unless it has one.
func CreateConfig(dir string) error {
	if _, err := os.Lstat(filepath.Join(dir, ConfigFile)); err == nil {
		return nil
	}
	return editConfig(dir, func(data []byte) ([]byte, error) { return data, nil })
}

func editConfig(dir string, edit func([]byte) ([]byte, error)) error {
	data, err := jsonc.ReadFile(filepath.Join(dir, ConfigFile))
	if errors.Is(err, fs.ErrNotExist) {
		data, err = []byte("{}\n"), nil
	}
	if err == nil {
		data, err = edit(data)
	}
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(ConfigFile), 0o755); err != nil {
		return err
	}
	return files.WriteIn(root, ConfigFile, data)
}
