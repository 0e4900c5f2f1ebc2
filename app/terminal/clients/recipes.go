package clients

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// Recipe is something to paste so that an outside agent uses Porthole.
type Recipe struct {
	Title string `json:"title"`
	Place string `json:"place"`
	Text  string `json:"text"`
}

// Command is how another program starts this Porthole: by name if that finds it, else by its path.
func Command() string {
	self, err := os.Executable()
	if err != nil {
		return "porthole"
	}
	onPath, _ := exec.LookPath("porthole")
	found, foundErr := os.Stat(onPath)
	running, runningErr := os.Stat(self)
	if foundErr == nil && runningErr == nil && os.SameFile(found, running) {
		return "porthole"
	}
	return self
}

// Recipes gives the lines for each agent, starting Porthole as command.
func Recipes(command string) []Recipe {
	word := shellWord(command)
	editorServer := fmt.Sprintf(`"command": %s, "args": ["mcp", "--project", "${workspaceFolder}"]`, jsonString(command))
	return []Recipe{
		{"Claude Code", "Run in the project's folder", "claude mcp add porthole -- " + word + " mcp"},
		{"Claude Code hooks", "Add to .claude/settings.json", fmt.Sprintf(`{"hooks": {
  "UserPromptSubmit": [{"hooks": [{"type": "command", "command": %s}]}],
  "Stop": [{"hooks": [{"type": "command", "command": %s, "timeout": 900}]}]
}}`, jsonString(word+" turn start"), jsonString(word+" turn end"))},
		{"Codex", "Run once", "codex mcp add porthole -- " + word + " mcp"},
		{"Cursor", "Add to .cursor/mcp.json", "{\"mcpServers\": {\"porthole\": {\n  " + editorServer + "\n}}}"},
		{"VS Code", "Add to .vscode/mcp.json", "{\"servers\": {\"porthole\": {\n  \"type\": \"stdio\", " + editorServer + "\n}}}"},
	}
}

var plainWord = regexp.MustCompile(`^[\w./+-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func jsonString(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}
