// Package project reads what a project's folder says about itself: its settings in .porthole/config.json, the commands
// that it asks Porthole to run, and the state of its files. Nothing in a project grants access: its commands run only
// once the person has trusted them, and the files that it names lie inside it.
package project

import (
	"errors"
	"io/fs"
	"path/filepath"

	"porthole/internal/jsonc"
)

// ConfigFile is where a project keeps its settings.
const ConfigFile = ".porthole/config.json"

// Config is a project's settings. docs/configuration.md describes each.
type Config struct {
	Schema   string   `json:"$schema,omitempty"`
	Version  int      `json:"version,omitempty"`
	Servers  []Server `json:"servers,omitempty"`
	Checks   []string `json:"checks,omitempty"`
	Logs     []string `json:"logs,omitempty"`
	Mailpit  string   `json:"mailpit,omitempty"`
	Engines  []string `json:"engines,omitempty"`
	Data     Data     `json:"data,omitzero"`
	Worktree Worktree `json:"worktree,omitzero"`
	Verify   Verify   `json:"verify,omitzero"`
}

// A Server is one process of the running app. The first that has a URL is the site.
type Server struct {
	Name    string            `json:"name,omitempty"`
	Command string            `json:"command,omitempty"` // none for a server that something else starts
	Dir     string            `json:"dir,omitempty"`
	URL     string            `json:"url,omitempty"` // answers once the server is ready; none for a worker
	Env     map[string]string `json:"env,omitempty"`
	Watch   []string          `json:"watch,omitempty"`   // a change to these files restarts it
	Timeout int               `json:"timeout,omitempty"` // ms that it may take to become ready
}

// Data says how to save the app's data and put it back: by its SQLite file, or by two commands.
type Data struct {
	SQLite   string `json:"sqlite,omitempty"`
	Snapshot string `json:"snapshot,omitempty"`
	Restore  string `json:"restore,omitempty"`
}

// Worktree says how to make a new git worktree ready to run.
type Worktree struct {
	Copy  []string `json:"copy,omitempty"`
	Setup string   `json:"setup,omitempty"`
}

// Load reads the settings of the project in dir. A project without the file has none, which is no error.
func Load(dir string) (Config, error) {
	data, err := jsonc.ReadFile(filepath.Join(dir, ConfigFile))
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	if err != nil {
		return Config{}, err
	}
	return parse(data)
}

func parse(data []byte) (Config, error) {
	root, err := jsonc.Parse(ConfigFile, data)
	if err != nil {
		return Config{}, err
	}
	// The version comes first: a newer file would otherwise be blamed for its unknown fields.
	if v := root.Get("version"); v != nil && v.Kind != jsonc.Null && v.Scalar() != "1" {
		return Config{}, fault(v, `"version" is %q, and this Porthole reads version 1; correct it, or update Porthole`, v.Scalar())
	}
	var config Config
	if err := jsonc.Decode(ConfigFile, root, &config); err != nil {
		return Config{}, err
	}
	if err := config.validate(root); err != nil {
		return Config{}, err
	}
	return config, nil
}
