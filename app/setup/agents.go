package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"porthole/app/threads/terminal/clients"
)

// An agent is a program that people run themselves, and the files of its settings that hold for all their projects.
type agent struct {
	id, name string
	programs []string
	// dir shows that it is installed, if no program is on PATH.
	dir          string
	tools, hooks string
	hooksAdvice  string
}

func agents(o Options) []agent {
	folder := func(variable, name string) string { return cmp.Or(o.Getenv(variable), filepath.Join(o.Home, name)) }
	claude, codex, config := folder("CLAUDE_CONFIG_DIR", ".claude"), folder("CODEX_HOME", ".codex"), folder("XDG_CONFIG_HOME", ".config")
	gemini, opencode, cursor := folder("GEMINI_CLI_HOME", "")+"/.gemini", config+"/opencode", filepath.Join(o.Home, ".cursor")
	vscode := config + "/Code/User"
	if runtime.GOOS == "darwin" {
		vscode = filepath.Join(o.Home, "Library/Application Support/Code/User")
	}
	opencodeFile := opencode + "/opencode.json"
	if exists(opencodeFile + "c") {
		opencodeFile += "c"
	}
	return []agent{
		{"claude", "Claude Code", []string{"claude"}, claude, folder("CLAUDE_CONFIG_DIR", "") + "/.claude.json", claude + "/settings.json", ""},
		{"codex", "Codex", []string{"codex"}, codex, codex + "/config.toml", codex + "/hooks.json", "Codex runs the hooks only once you have trusted them there, with /hooks."},
		{"gemini", "Gemini CLI", []string{"gemini"}, gemini, gemini + "/settings.json", gemini + "/settings.json", "Gemini CLI starts MCP servers only in a folder that you trust there."},
		{"opencode", "opencode", []string{"opencode"}, opencode, opencodeFile, opencode + "/plugins/porthole.js", ""},
		{"cursor", "Cursor", []string{"cursor", "cursor-agent"}, cursor, cursor + "/mcp.json", cursor + "/hooks.json", ""},
		{"vscode", "VS Code", []string{"code"}, vscode, vscode + "/mcp.json", "", ""},
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (a agent) installed(path string) bool {
	for _, dir := range filepath.SplitList(path) {
		if slices.ContainsFunc(a.programs, func(program string) bool {
			_, err := exec.LookPath(filepath.Join(dir, program))
			return err == nil && filepath.IsAbs(dir)
		}) {
			return true
		}
	}
	return exists(a.dir)
}

// changes gives what the agent's recipes put in each of its files.
func (a agent) changes(command string) (changes []*Change) {
	for _, recipe := range clients.Recipes(command) {
		if recipe.Client != a.name {
			continue
		}
		file, advice := a.tools, ""
		if recipe.Purpose == "hooks" {
			file, advice = a.hooks, a.hooksAdvice
		}
		if recipe.File == "" { // this is what that command writes
			quoted, _ := json.Marshal(command) // a string always encodes
			recipe.Text = fmt.Sprintf(`{"mcpServers": {"porthole": {"type": "stdio", "command": %s, "args": ["mcp"]}}}`, quoted)
		}
		file, _ = filepath.Abs(file) // it fails only without a working directory
		if len(changes) == 0 || changes[len(changes)-1].File != file {
			changes = append(changes, &Change{Agent: a.name, File: file, id: a.id})
		}
		change := changes[len(changes)-1]
		change.Advice, change.wanted = advice, append(change.wanted, formatOf(file).entries(recipe.Text)...)
	}
	return changes
}
