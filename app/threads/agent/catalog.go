// Package agent runs coding agents over the Agent Client Protocol, one process for each thread.
package agent

import (
	"os/exec"
	"slices"

	"porthole/app/settings"
)

// Program is a coding agent that a thread can use.
type Program struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Installed bool   `json:"installed"`
	// Install is the command that installs it. It is empty for an agent that the person added.
	Install string   `json:"install"`
	Command string   `json:"command"`
	Args    []string `json:"args"`

	// signIn is the command with which the person signs in. Install must provide it: an adapter does not put the
	// agent's own command on PATH.
	signIn string
	// trustArg lets the agent load the project's own settings. Without it, Gemini silently drops every MCP server.
	trustArg string
	// env holds settings that a thread needs, such as making the agent ask. The person's own values come first.
	env []string
}

// NeedsTrust says whether the agent gets the browser tools only in a project that the person trusts.
func (p Program) NeedsTrust() bool { return p.trustArg != "" }

var known = []Program{
	{
		ID: "claude", Name: "Claude Code", Command: "claude-agent-acp", signIn: "claude-agent-acp --cli auth login",
		Install: "npm install -g @agentclientprotocol/claude-agent-acp",
	},
	{
		ID: "codex", Name: "Codex", Command: "codex-acp", signIn: "codex-acp login",
		Install: "npm install -g @agentclientprotocol/codex-acp",
		env:     []string{`CODEX_CONFIG={"mcp_servers":{"porthole":{"command":"porthole","enabled":false}}}`}, // see codexGatewayName
	},
	{
		ID: "gemini", Name: "Gemini CLI", Command: "gemini", Args: []string{"--acp"}, signIn: "gemini",
		Install: "npm install -g @google/gemini-cli", trustArg: "--skip-trust",
	},
	{
		ID: "opencode", Name: "opencode", Command: "opencode", Args: []string{"acp"}, signIn: "opencode auth login",
		Install: "npm install -g opencode-ai",
		env:     []string{`OPENCODE_PERMISSION={"edit":"ask","bash":"ask","webfetch":"ask"}`},
	},
}

// Catalog lists the agents that the person added and the known ones, looking for each on PATH.
func Catalog(added []settings.Agent) []Program {
	var programs []Program
	for _, each := range added {
		programs = append(programs, Program{ID: "custom:" + each.Name, Name: each.Name, Command: each.Command, Args: each.Args})
	}
	programs = slices.Concat(programs, known)
	for i, program := range programs {
		_, err := exec.LookPath(program.Command)
		programs[i].Installed = err == nil
	}
	return programs
}
