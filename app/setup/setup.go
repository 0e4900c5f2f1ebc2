// Package setup adds Porthole's MCP server and hooks to the settings of the coding agents that are installed, and takes
// them out again. It keeps a record of what it added, so that it never removes anything else.
package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"porthole/internal/files"
	"porthole/internal/jsonc"
)

const recordFile = "setup.json"

// Done reports whether the person has set Porthole up, and so wants turns followed without the app.
func Done(configDir string) bool { return exists(filepath.Join(configDir, recordFile)) }

// A record holds what was added to each file, by its path.
type record struct {
	Files map[string]added `json:"files"`
}

type added struct {
	Agent string `json:"agent"`
	// Created lists the file and its folders, as far as they had to be made.
	Created []string `json:"created,omitempty"`
	Entries []entry  `json:"entries"`
}

// An entry is one thing in a file: a server, a hook, or the whole of a plugin.
type entry struct {
	// Path names a member, or the list that holds a hook.
	Path []string `json:"path,omitempty"`
	Text string   `json:"text"`
	// Hook is the command of a hook.
	Hook string `json:"hook,omitempty"`
	// Found counts the names of Path that the file had before.
	Found int `json:"found,omitempty"`
}

// A format edits one kind of file. Its errors name the file.
type format interface {
	entries(recipe string) []entry
	// add returns the content as it is if it has such an entry, whoever wrote that. It sets Found.
	add(file, content string, e *entry) (string, error)
	// remove also returns what it took out, or "".
	remove(file, content string, e entry) (rest, removed string, err error)
	show(e entry) string
}

func formatOf(file string) format {
	switch filepath.Ext(file) {
	case ".toml":
		return tomlFormat{}
	case ".js":
		return wholeFile{}
	}
	return jsonFormat{}
}

// Options say whose settings to change, and how.
type Options struct {
	// ConfigDir is Porthole's, and Home the person's.
	ConfigDir, Home string
	Getenv          func(string) string
	// Command is how an agent starts Porthole.
	Command string
	// Agents holds the ids of those to change. Without any, all that are installed are.
	Agents []string
	Remove bool
}

// A Change is what happens to one file.
type Change struct {
	Agent, File    string
	Added, Removed []string
	// Advice is what the person still has to do.
	Advice string
	// Err says why the file is left alone.
	Err error

	id     string
	wanted []entry
}

// A Plan has changed nothing until it is applied.
type Plan struct {
	Changes []*Change

	options Options
	record  record
}

// New works out what would change.
func New(o Options) (*Plan, error) {
	p := &Plan{options: o}
	if err := p.load(); err != nil {
		return nil, err
	}
	for _, a := range agents(o) {
		switch named := slices.Contains(o.Agents, a.id); {
		case len(o.Agents) > 0 && !named:
		case o.Remove:
			for _, file := range slices.Sorted(maps.Keys(p.record.Files)) {
				if p.record.Files[file].Agent == a.id {
					p.Changes = append(p.Changes, &Change{Agent: a.name, File: file, id: a.id})
				}
			}
		case named || a.installed(o.Getenv("PATH")):
			p.Changes = append(p.Changes, a.changes(o.Command)...)
		}
	}
	for _, change := range p.Changes {
		_, _, change.Err = change.workOut(p.record.Files[change.File])
	}
	return p, nil
}

func (p *Plan) recordPath() string { return filepath.Join(p.options.ConfigDir, recordFile) }

func (p *Plan) load() error {
	p.record = record{}
	data, err := jsonc.ReadFile(p.recordPath())
	if err == nil {
		err = json.Unmarshal(data, &p.record)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s, the record of what was set up (delete it to start again): %w", p.recordPath(), err)
	}
	if p.record.Files == nil {
		p.record.Files = map[string]added{}
	}
	return nil
}

// Empty reports whether Apply would do nothing.
func (p *Plan) Empty() bool {
	if p.options.Remove {
		return !Done(p.options.ConfigDir) || len(p.Changes) == 0 && len(p.options.Agents) > 0
	}
	return Done(p.options.ConfigDir) && !slices.ContainsFunc(p.Changes, func(c *Change) bool { return c.Err == nil && len(c.Added) > 0 })
}

// Faults names the files that are left alone, and why.
func (p *Plan) Faults() (err error) {
	for _, change := range p.Changes {
		err = errors.Join(err, change.Err)
	}
	if err != nil {
		return fmt.Errorf("some settings were left alone; correct them and run this again:\n%w", err)
	}
	return nil
}

// Apply makes the changes. It reads each file again, since its agent may have written it while the person was reading.
func (p *Plan) Apply(ctx context.Context) error {
	if err := errors.Join(ctx.Err(), os.MkdirAll(p.options.ConfigDir, 0o700)); err != nil {
		return err
	}
	defer files.LockFolder(p.options.ConfigDir)()
	if err := p.load(); err != nil {
		return err
	}
	var made []string
	for _, change := range p.Changes {
		made = append(made, p.record.Files[change.File].Created...)
		if change.Err == nil {
			change.Err = p.apply(change)
		}
	}
	if p.options.Remove {
		removeEmpty(made)
	}
	if p.options.Remove && len(p.record.Files) == 0 {
		return os.RemoveAll(p.recordPath())
	}
	return p.save()
}

func (p *Plan) save() error {
	data, _ := json.MarshalIndent(p.record, "", "  ") // it holds only text and numbers
	return files.WritePrivate(p.recordPath(), data)
}

func (p *Plan) apply(c *Change) error {
	content, ours, err := c.workOut(p.record.Files[c.File])
	if err != nil {
		return err
	}
	if len(c.Added) > 0 {
		// The record comes first, so that a kill leaves nothing that cannot be removed.
		ours.Agent, ours.Created = c.id, append(missing(c.File), ours.Created...)
		p.record.Files[c.File] = ours
		if err := p.save(); err != nil {
			return err
		}
	}
	if len(c.Added)+len(c.Removed) > 0 {
		if err := write(c.File, content); err != nil {
			return err
		}
	}
	if p.options.Remove {
		delete(p.record.Files, c.File)
	}
	return nil
}

// workOut returns the file's new content and what in it is ours, and lists the difference.
func (c *Change) workOut(ours added) (content string, _ added, err error) {
	c.Added, c.Removed = nil, nil
	if content, err = read(c.File); err != nil {
		return "", ours, err
	}
	format := formatOf(c.File)
	ours.Entries = slices.Clone(ours.Entries)
	for i, old := range slices.Backward(ours.Entries) {
		if slices.ContainsFunc(c.wanted, func(e entry) bool { return e.Text == old.Text }) {
			continue
		}
		// Setting up again replaces what is out of date, such as the path of a Porthole that has moved.
		rest, removed, err := format.remove(c.File, content, old)
		if err != nil {
			return "", ours, err
		}
		if removed != "" && len(c.wanted) > 0 && !sameWords(removed, old.Text) {
			continue // the person has edited it
		}
		if content, ours.Entries = rest, slices.Delete(ours.Entries, i, i+1); removed != "" {
			c.Removed = slices.Insert(c.Removed, 0, format.show(old))
		}
	}
	for _, e := range c.wanted {
		with, err := format.add(c.File, content, &e)
		if err != nil {
			return "", ours, err
		}
		if with != content {
			ours.Entries = append(slices.DeleteFunc(ours.Entries, func(old entry) bool { return slices.Equal(old.Path, e.Path) }), e)
			content, c.Added = with, append(c.Added, format.show(e))
		}
	}
	if len(c.Added)+len(c.Removed) > 0 {
		err = writable(c.File)
	}
	return content, ours, err
}
