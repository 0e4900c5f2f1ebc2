//go:build full

package realagents

import (
	"strings"
	"testing"

	"porthole/app/project/projecttest"
	"porthole/e2e/harness"
	"porthole/e2e/scripted"
)

func TestWithoutTheAppAnUnattendedAgentIsToldHowToGetAccess(t *testing.T) {
	forEachProgram(t, func(t *testing.T, agent program) {
		term := newTerminal(t, agent, t.TempDir(), harness.WindowlessEnv(t, t.TempDir()), nil)
		term.Then(
			scripted.Do(openCart(t)),
			term.after(tool("browser_click", `{"text": "Add tea"}`), "No tea"),
			func(request scripted.Request) scripted.Action {
				if strings.Contains(request.Text, "the person did not allow") || strings.Contains(request.Text, "One tea") {
					t.Error("nobody was asked, yet the click was denied by the person, or done")
				}
				return term.after(say("I may not click."), "--access full")(request)
			},
		)
		if agent.id == "codex" { // with this, it answers questions by itself
			term.prompt("Add a tea", "--dangerously-bypass-approvals-and-sandbox")
		} else {
			term.prompt("Add a tea")
		}
	})
}

const signIn = `{"version": 1, "name": "Sign in", "steps": [
	{"action": "open", "url": "URL"},
	{"action": "fill", "label": "Password", "value": "{{secret.PASSWORD}}"},
	{"action": "expect", "text": "Signed in"}]}`

func TestWithoutTheAppFullAccessSignsInWithASecret(t *testing.T) {
	withFullAccess := strings.NewReplacer(`"mcp"]`, `"mcp", "--access", "full"]`, "porthole mcp", "porthole mcp --access full")
	forEachProgram(t, func(t *testing.T, agent program) {
		env := append(harness.WindowlessEnv(t, t.TempDir()), "PORTHOLE_SECRET_PASSWORD=sencha-9")
		dir := projecttest.New(t, projecttest.Files{".porthole/journeys/sign-in.json": strings.Replace(signIn, "URL", serveCart(t), 1)})
		term := newTerminal(t, agent, dir, env, withFullAccess.Replace)
		term.Then(
			scripted.Do(tool("journey_run", `{"name": "sign-in"}`)),
			term.after(say("I am in."), "passed: Sign in"),
		)
		term.prompt("Sign in")
	})
}

func TestInCodexsSandboxTheCommandSaysWhatToUseInstead(t *testing.T) {
	t.Parallel()
	scripted.Isolated(t, func(t *testing.T) {
		term := newTerminal(t, programs["codex"], t.TempDir(), harness.WindowlessEnv(t, t.TempDir()), nil)
		term.Then(
			scripted.Do(tool("exec_command", `{"cmd": "porthole browser snapshot", "login": false}`)),
			term.after(say("I will use the tools."), "Use Porthole's MCP tools"),
		)
		term.prompt("Look at the page", "--sandbox", "workspace-write")
	})
}
