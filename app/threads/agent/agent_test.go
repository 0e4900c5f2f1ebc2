package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

func TestGatewayCallsAreRecognisedInEachDialect(t *testing.T) {
	for _, c := range []struct {
		dialect string
		updates []string
		gateway bool
	}{
		{"claude", []string{`{"name": "mcp__porthole__browser_click"}`}, true},
		{"claude", []string{`{"name": "Bash", "title": "mcp__porthole__browser_click", "rawInput": {"server": "porthole"}}`}, false},
		{"codex", []string{`{"rawInput": {"server": "porthole_chat"}, "_meta": {"is_mcp_tool_call": true}}`, `{"status": "pending"}`}, true},
		{"codex", []string{`{"rawInput": {"server": "porthole_chat", "command": "make"}}`}, false},
		{"codex", []string{`{"rawInput": {"server": "other"}, "_meta": {"is_mcp_tool_call": true}}`}, false},
		{"gemini", []string{`{"_meta": {"gemini-cli": {"mcp": {"server_name": "porthole"}}}}`, `{"status": "completed"}`}, true},
		{"gemini", []string{`{"toolCallId": "mcp_porthole_browser_click__1"}`}, true},
		{"gemini", []string{
			`{"toolCallId": "mcp_porthole_browser_click__1"}`,
			`{"toolCallId": "mcp_porthole_browser_click__1", "_meta": {"gemini-cli": {"mcp": {"server_name": "porthole_browser"}}}}`,
		}, false},
		{"opencode", []string{`{"title": "porthole_browser_click", "kind": "other"}`, `{"title": "Clicked"}`}, true},
		{"opencode", []string{`{"title": "porthole_browser_click", "kind": "execute"}`}, false},
	} {
		s := &Session{dialect: dialects[c.dialect], calls: map[string]*rawCall{}}
		var call ToolCall
		for _, update := range c.updates {
			call = s.mergeCall(json.RawMessage(update))
		}
		if call.Gateway != c.gateway {
			t.Errorf("%s %s: gateway = %v", c.dialect, c.updates, call.Gateway)
		}
	}
}

func TestDiffCountsLinesThatLookLikeHeaders(t *testing.T) {
	got := diff("/app", "/app/q.sql", "-- old\nSELECT 1", "++ new\nSELECT 1\n")
	want := Diff{Path: "q.sql", Added: 1, Removed: 1, Patch: "@@ -1,2 +1,2 @@\n--- old\n+++ new\n SELECT 1\n"}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLoginPathIsMergedDespiteAChattyShell(t *testing.T) {
	shell := filepath.Join(t.TempDir(), "shell")
	script := "#!/bin/sh\nprintf 'Welcome!'\nPATH=/opt/nvm/bin:/usr/bin:/bin:.\neval \"$4\"\necho Bye\n"
	if err := os.WriteFile(shell, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "/usr/bin:/opt/venv/bin")
	for shell, want := range map[string]string{
		shell:          "/opt/venv/bin:/opt/nvm/bin:/usr/bin:/bin",
		"/nonexistent": "/usr/bin:/opt/venv/bin",
	} {
		t.Setenv("SHELL", shell)
		if got := LoginPath(t.Context()); got != want {
			t.Errorf("with %s, PATH = %s, want %s", shell, got, want)
		}
	}
}
