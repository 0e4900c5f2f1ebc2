//go:build full

package e2e

import "testing"

func TestMainJobWithClaudeCode(t *testing.T) { mainJobWithRealAgent(t, "claude") }
func TestMainJobWithCodex(t *testing.T)      { mainJobWithRealAgent(t, "codex") }
func TestMainJobWithGemini(t *testing.T)     { mainJobWithRealAgent(t, "gemini") }
