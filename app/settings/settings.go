// Package settings keeps the person's settings in one JSON file.
package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"porthole/internal/files"
	"porthole/internal/jsonc"
)

// MaxFixAttempts bounds Settings.FixAttempts.
const MaxFixAttempts = 10

// Settings are the person's own. Nothing in a project can change them.
type Settings struct {
	// AllowedHosts count as local, besides the ones that always do.
	AllowedHosts []string `json:"allowedHosts"`
	// GatewayOff keeps every agent away from the browser.
	GatewayOff bool `json:"gatewayOff"`
	// FixAttempts is how often a failure goes back to the agent after a turn; 0 only reports it.
	FixAttempts int `json:"fixAttempts"`
	// Agents are ACP programs besides the ones that Porthole knows.
	Agents []Agent `json:"agents"`
	// Editor is the command that opens a file, with {file}, {line} and {column} in it. Without it one is looked for.
	Editor string `json:"editor,omitempty"`
	// Chromium is the path of Chrome, Chromium or Edge. Without it one is looked for.
	Chromium string `json:"chromium,omitempty"`
}

// Agent is an ACP program that the person added.
type Agent struct {
	Name    string   `json:"name"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func (s Settings) clone() Settings {
	s.AllowedHosts = append([]string{}, s.AllowedHosts...)
	s.Agents = append([]Agent{}, s.Agents...)
	for i := range s.Agents {
		s.Agents[i].Args = append([]string{}, s.Agents[i].Args...)
	}
	return s
}

func (s Settings) validate() error {
	if s.FixAttempts < 0 || s.FixAttempts > MaxFixAttempts {
		return fmt.Errorf("fixAttempts must be between 0 and %d, not %d", MaxFixAttempts, s.FixAttempts)
	}
	for i, agent := range s.Agents {
		if agent.Name == "" || agent.Command == "" {
			return errors.New("an agent needs a name and a command")
		}
		if slices.ContainsFunc(s.Agents[:i], func(a Agent) bool { return a.Name == agent.Name }) {
			return fmt.Errorf("there is already an agent named %q", agent.Name)
		}
	}
	return nil
}

// File is the settings file. It is safe for concurrent use.
type File struct {
	path string

	mu        sync.Mutex
	current   Settings
	listeners []func(Settings)
}

// Open reads settings.json in dir. A missing file gives the defaults; one that cannot be read is an error, since
// falling back could undo a security setting.
func Open(dir string) (*File, error) {
	f := &File{path: filepath.Join(dir, "settings.json"), current: Settings{FixAttempts: 2}}
	data, err := jsonc.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err == nil {
		err = jsonc.Unmarshal(f.path, data, &f.current)
	}
	if err == nil {
		if err = f.current.validate(); err != nil {
			err = fmt.Errorf("%s: %w", f.path, err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nCorrect the file, or delete it to start from the default settings", err)
	}
	return f, nil
}

// Get returns a copy of the current settings.
func (f *File) Get() Settings {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current.clone()
}

// OnChange calls listener after each successful Update.
func (f *File) OnChange(listener func(Settings)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listeners = append(f.listeners, listener)
}

// Update applies change and saves the result. If it fails, nothing has changed.
func (f *File) Update(change func(*Settings)) error {
	f.mu.Lock()
	next := f.current.clone()
	change(&next)
	err := f.save(next.clone())
	listeners := f.listeners
	f.mu.Unlock()
	if err != nil {
		return err
	}
	for _, listener := range listeners {
		listener(f.Get())
	}
	return nil
}

func (f *File) save(next Settings) error {
	if err := next.validate(); err != nil {
		return err
	}
	data, err := json.MarshalIndent(next, "", "  ")
	if err != nil {
		return err
	}
	if err := files.WritePrivate(f.path, append(data, '\n')); err != nil {
		return fmt.Errorf("cannot save the settings: %w", err)
	}
	f.current = next
	return nil
}
