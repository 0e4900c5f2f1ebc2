//go:build full

package e2e

import "testing"

func TestMainJobWithClaudeCode(t *testing.T) {
	t.Parallel()
	mainJobWithRealAgent(t, "claude")
}

func TestMainJobWithCodex(t *testing.T) {
	t.Parallel()
	mainJobWithRealAgent(t, "codex")
}

func TestMainJobWithGemini(t *testing.T) {
	t.Parallel()
	mainJobWithRealAgent(t, "gemini")
}
