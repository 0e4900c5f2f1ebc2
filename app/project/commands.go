package project

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"porthole/internal/jsonc"
)

// A Command is something that a project asks Porthole to run, with all that the person must see to judge it.
type Command struct {
	Line    string   `json:"line"`
	Dir     string   `json:"dir,omitempty"`
	Env     []string `json:"env,omitempty"`     // NAME=value
	Scripts []string `json:"scripts,omitempty"` // "name: body" of each package.json script that Line reaches
}

// String gives the command as it would be typed, and under it the scripts that it runs.
func (c Command) String() string {
	text := strings.Join(append(slices.Clone(c.Env), c.Line), " ")
	if c.Dir != "" && c.Dir != "." {
		text = "cd " + c.Dir + " && " + text
	}
	return strings.Join(append([]string{text}, c.Scripts...), "\n    ")
}

// Commands describes lines that run in the project's folder, dir. Empty lines are left out.
func Commands(dir string, lines ...string) []Command {
	var commands []Command
	for _, line := range lines {
		if line != "" {
			commands = append(commands, Command{Line: line, Scripts: scriptsBehind(dir, line)})
		}
	}
	return commands
}

// ServerCommands describes what starting the servers of the project in dir would run.
func ServerCommands(dir string, servers []Server) []Command {
	var commands []Command
	for _, s := range servers {
		for _, command := range Commands(filepath.Join(dir, s.Dir), s.Command) {
			command.Dir, command.Env = s.Dir, s.Variables()
			commands = append(commands, command)
		}
	}
	return commands
}

// Variables returns the server's own environment as NAME=value, sorted.
func (s Server) Variables() []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		list = append(list, name+"="+s.Env[name])
	}
	return list
}

// PackageServer returns the server that the package.json in dir offers, or nil. Its address is found once it listens.
func PackageServer(dir string) (*Server, error) {
	manifest, err := readManifest(dir)
	for _, script := range []string{"dev", "start", "serve"} {
		if manifest.Get("scripts").Get(script).Scalar() != "" {
			return &Server{Name: script, Command: packageManager(dir, manifest) + " run " + script}, nil
		}
	}
	return nil, err
}

// readManifest returns nil for a package.json that is missing, and an error too if it is broken.
func readManifest(dir string) (*jsonc.Value, error) {
	data, err := jsonc.ReadFile(filepath.Join(dir, "package.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return jsonc.Parse("package.json", data)
}

func packageManager(dir string, manifest *jsonc.Value) string {
	named, _, _ := strings.Cut(manifest.Get("packageManager").Scalar(), "@")
	if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, named) {
		return named
	}
	locked := ""
	for _, m := range [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}} {
		if _, err := os.Stat(filepath.Join(dir, m[0])); err == nil {
			locked = cmp.Or(locked, m[1])
		}
	}
	return cmp.Or(locked, "npm")
}

var scriptCall = regexp.MustCompile(`\b(?:npm|pnpm|yarn|bun)(?::|(?:\s+(?:run-script|run|-\S+))*\s+)([\w:.-]+)`)

// scriptsBehind lists the scripts that line runs, so that editing one of them counts as changing the command.
func scriptsBehind(dir, line string) []string {
	if !scriptCall.MatchString(line) {
		return nil
	}
	manifest, _ := readManifest(dir) // a broken one runs no script
	scripts := manifest.Get("scripts")
	var found []string
	for queue := []string{line}; len(queue) > 0; queue = queue[1:] {
		for _, call := range scriptCall.FindAllStringSubmatch(queue[0], -1) {
			for _, name := range []string{"pre" + call[1], call[1], "post" + call[1]} {
				if body := scripts.Get(name).Scalar(); body != "" && !slices.Contains(found, name+": "+body) {
					found, queue = append(found, name+": "+body), append(queue, body)
				}
			}
		}
	}
	return found
}
