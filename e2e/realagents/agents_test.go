//go:build full

// Package realagents runs real coding agents, set up with the lines that the docs give. Only their model is scripted.
package realagents

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"porthole/app/project/projecttest"
	"porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/internal/process"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A program is one of the agents, and how to give it a single prompt with nobody at the keyboard.
type program struct {
	id, name string
	command  []string
}

var programs = map[string]program{
	"claude": {"claude", "Claude Code", []string{"claude", "--allowedTools", "mcp__porthole", "--output-format", "stream-json", "--verbose", "-p"}},
	// At a keyboard, the person would trust the hooks once with /hooks.
	"codex":    {"codex", "Codex", []string{"codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"}},
	"gemini":   {"gemini", "Gemini CLI", []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "gemini", "-p"}},
	"opencode": {"opencode", "opencode", []string{"opencode", "run"}},
}

// forEachProgram runs a test for each agent, in a network namespace of its own.
func forEachProgram(t *testing.T, test func(*testing.T, program)) {
	t.Parallel()
	for _, each := range programs {
		t.Run(each.id, func(t *testing.T) {
			t.Parallel()
			scripted.Isolated(t, func(t *testing.T) { test(t, each) })
		})
	}
}

// A terminal has one agent and porthole on its PATH, and a home with that agent's recipes in it.
type terminal struct {
	*scripted.Model
	program
	t              *testing.T
	dir, home, bin string
	env            []string
}

// newTerminal sets an agent up in the project dir. edit may change each recipe's text first.
func newTerminal(t *testing.T, agent program, dir string, env []string, edit func(string) string) *terminal {
	term := newBareTerminal(t, agent, dir, env)
	scripted.FollowRecipes(t, agent.name, dir, term.env, edit)
	return term
}

// newBareTerminal has an agent that knows nothing of Porthole.
func newBareTerminal(t *testing.T, agent program, dir string, env []string) *terminal {
	model, home := scripted.NewModel(t), t.TempDir()
	bin, offline := model.Offline(agent.id, home)
	projecttest.Must(t, os.Symlink(harness.Binary(t), filepath.Join(bin, "porthole")))
	env = slices.Concat(env, offline, []string{"PATH=" + bin + ":/usr/bin:/bin"})
	return &terminal{model, agent, t, dir, home, bin, env}
}

func (term *terminal) cmd(ctx context.Context, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "env", words...) // env looks for the program on the terminal's PATH
	cmd.Dir, cmd.Env, cmd.WaitDelay = term.dir, term.env, time.Second
	return cmd
}

// prompt runs the agent until it stops, and returns what it printed.
func (term *terminal) prompt(text string, flags ...string) string {
	ctx, cancel := context.WithTimeout(term.t.Context(), 3*time.Minute)
	defer cancel()
	out, err := term.cmd(ctx, slices.Concat(term.command, flags, []string{text})...).CombinedOutput()
	if term.t.Logf("%s printed:\n%s", term.name, out); err != nil {
		term.t.Fatalf("%s ended with %v", term.name, err)
	}
	return string(out)
}

// promptUntil runs the agent until its script has ended, and reports whether it showed the notice.
func (term *terminal) promptUntil(text, notice string) bool {
	if term.id != "opencode" {
		return strings.Contains(term.prompt(text), notice) || term.id == "codex" // `codex exec` prints no hook's message
	}
	// `opencode run` ends without waiting for plugins, so this is its full-screen program.
	shown := filepath.Join(term.t.TempDir(), "screen")
	screen := term.cmd(context.Background(), "TERM=xterm", "script", "-qfc", "stty rows 40 cols 120; opencode --prompt '"+text+"'", shown)
	keyboard, err := screen.StdinPipe()
	projecttest.Must(term.t, err)
	defer keyboard.Close()
	running, err := process.Start(screen)
	projecttest.Must(term.t, err)
	defer running.Stop()
	term.AwaitLastStep()
	projecttest.Await(term.t, "the notice is shown", func() bool {
		out, _ := os.ReadFile(shown)
		return strings.Contains(string(out), notice)
	})
	return true
}

// after is the step that takes an action, once it has checked that the model was sent each text.
func (term *terminal) after(action scripted.Action, texts ...string) scripted.Step {
	return func(request scripted.Request) scripted.Action {
		for _, text := range texts {
			if !strings.Contains(request.Text, text) {
				term.t.Errorf("before %+v, the model was not sent %q", action, text)
			}
		}
		return action
	}
}

func tool(name, arguments string) scripted.Action {
	return scripted.Action{Tool: name, Arguments: arguments}
}

func say(text string) scripted.Action { return scripted.Action{Say: text} }
