package clients

import (
	_ "embed" // for the opencode plugin
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// Recipe is something to paste so that an outside agent uses Porthole.
type Recipe struct {
	Client string `json:"client"`
	// Purpose is what the lines give the agent: tools, or hooks.
	Purpose string `json:"purpose"`
	// File is where the lines go, from the project's folder or ~. It is "" for a command to run in that folder.
	File string `json:"file"`
	Text string `json:"text"`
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

//go:embed opencode.js
var opencodePlugin string

// Recipes gives the lines for each agent, starting Porthole as command.
func Recipes(command string) []Recipe {
	word := shellWord(command)
	fill := strings.NewReplacer(
		`"porthole";`, jsonString(command)+";", "COMMAND", jsonString(command),
		"START", jsonString(word+" turn start"), "END", jsonString(word+" turn end"),
	).Replace
	return []Recipe{
		{"Claude Code", "tools", "", "claude mcp add porthole -- " + word + " mcp"},
		{"Claude Code", "hooks", ".claude/settings.json", fill(claudeHooks)},
		{"Codex", "tools", "~/.codex/config.toml", fill(codexServer)},
		{"Codex", "hooks", "~/.codex/hooks.json", fill(claudeHooks)},
		{"Gemini CLI", "tools", ".gemini/settings.json", fill(geminiServer)},
		{"Gemini CLI", "hooks", ".gemini/settings.json", fill(geminiHooks)},
		{"opencode", "tools", "opencode.json", fill(opencodeServer)},
		{"opencode", "hooks", ".opencode/plugins/porthole.js", fill(strings.TrimSpace(opencodePlugin))},
		{"Cursor", "tools", ".cursor/mcp.json", fill(cursorServer)},
		{"Cursor", "hooks", ".cursor/hooks.json", fill(cursorHooks)},
		{"VS Code", "tools", ".vscode/mcp.json", fill(vscodeServer)},
	}
}

const claudeHooks = `{"hooks": {
  "UserPromptSubmit": [{"hooks": [{"type": "command", "command": START}]}],
  "Stop": [{"hooks": [{"type": "command", "command": END, "timeout": 900}]}]
}}`

// Codex may begin without a server that is not required, and gives it almost no environment. Here and for Gemini CLI,
// the agent's own question about each tool is switched off, since Porthole asks.
const codexServer = `[mcp_servers.porthole]
command = COMMAND
args = ["mcp"]
required = true
default_tools_approval_mode = "approve"
env_vars = [
  "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
  "XDG_STATE_HOME", "PORTHOLE_HOME", "PORTHOLE_IN_CHAT", "PORTHOLE_SECRET_PASSWORD",
]`

const geminiServer = `{"mcpServers": {"porthole": {
  "command": COMMAND, "args": ["mcp"], "trust": true,
  "env": {"PORTHOLE_SECRET_PASSWORD": "$PORTHOLE_SECRET_PASSWORD"}
}}}`

// Gemini CLI counts in milliseconds.
const geminiHooks = `{"hooks": {
  "BeforeAgent": [{"hooks": [{"type": "command", "command": START}]}],
  "AfterAgent": [{"hooks": [{"type": "command", "command": END, "timeout": 900000}]}]
}}`

const opencodeServer = `{"mcp": {"porthole": {"type": "local", "command": [COMMAND, "mcp"]}}}`

const cursorServer = `{"mcpServers": {"porthole": {
  "command": COMMAND, "args": ["mcp", "--project", "${workspaceFolder}"]
}}}`

const cursorHooks = `{"version": 1, "hooks": {
  "beforeSubmitPrompt": [{"command": START}],
  "stop": [{"command": END, "timeout": 900}]
}}`

const vscodeServer = `{"servers": {"porthole": {
  "type": "stdio", "command": COMMAND, "args": ["mcp", "--project", "${workspaceFolder}"]
}}}`

var plainWord = regexp.MustCompile(`^[\w./+-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
