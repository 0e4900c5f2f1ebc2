package project

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"porthole/internal/process"
)

// Survey returns the state of the project's source files, in a git repository or not. It leaves out what is ignored,
// and the database and logs, which change whenever the app is used.
func Survey(ctx context.Context, dir string) (Tree, error) {
	names, err := sourceFiles(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("cannot list the files of %s: %w", dir, err)
	}
	config, _ := Load(dir)
	tree := Stat(dir, names)
	for _, log := range config.LogFiles(dir) {
		delete(tree, log)
	}
	if db := config.Data.SQLite; db != "" {
		maps.DeleteFunc(tree, func(name string, _ stamp) bool { return name == db || strings.HasPrefix(name, db+"-") })
	}
	return tree, nil
}

// LogFiles returns the configured log files that exist inside dir, and Laravel's and Rails'.
func (c Config) LogFiles(dir string) []string {
	names := Match(dir, append([]string{"storage/logs/*.log", "log/development.log"}, c.Logs...))
	return slices.DeleteFunc(names, func(name string) bool { return !Contains(dir, filepath.Join(dir, name)) })
}

// generated names the folders that count as ignored where no repository says what is.
var generated = []string{".git", "node_modules", "vendor", ".venv", "__pycache__", ".next", ".nuxt", ".svelte-kit"}

func sourceFiles(ctx context.Context, dir string) ([]string, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return walk(dir)
	}
	list := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	if names, err := git(ctx, dir, list...); err == nil && len(names) > 0 {
		return withNestedRepositories(ctx, dir, names)
	}
	// An empty repository elsewhere lets git read the .gitignore files of a folder that is in none.
	scratch, err := os.MkdirTemp("", "porthole-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if _, err := git(ctx, scratch, "init", "--quiet", "--bare", "--template="); err != nil {
		return nil, err
	}
	for _, name := range generated {
		list = append(list, "--exclude="+name)
	}
	names, err := git(ctx, dir, append([]string{"--git-dir=" + scratch, "--work-tree=."}, list...)...)
	if err != nil {
		return nil, err
	}
	return withNestedRepositories(ctx, dir, names)
}

// withNestedRepositories adds the files of submodules and other repositories, of which git lists only the folder.
func withNestedRepositories(ctx context.Context, dir string, names []string) ([]string, error) {
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name, ".git")); err != nil {
			continue
		}
		if info, err := os.Lstat(filepath.Join(dir, name)); err != nil || !info.IsDir() {
			continue
		}
		nested, err := sourceFiles(ctx, filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		for _, file := range nested {
			names = append(names, filepath.Join(name, file))
		}
	}
	return names, nil
}

func git(ctx context.Context, dir string, args ...string) ([]string, error) {
	var out, complaint bytes.Buffer
	// A repository's fsmonitor setting is a command, and the person has not trusted it.
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &complaint
	if err := process.Run(ctx, cmd); err != nil {
		return nil, fmt.Errorf("git: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == 0 }), nil
}

func walk(dir string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return err
		case err != nil, entry.IsDir() && slices.Contains(generated, entry.Name()):
			return fs.SkipDir
		}
		names = append(names, name)
		return nil
	})
	return names, err
}
