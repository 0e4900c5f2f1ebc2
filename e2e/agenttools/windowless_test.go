package agenttools

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
	"porthole/e2e/harness"
	"porthole/e2e/shoptest"
)

// A machine has no display, no coding agent and an empty home. Nothing that is started there may outlive the test.
type machine struct {
	t             *testing.T
	home, project string
}

func newMachine(t *testing.T) machine {
	m := machine{t, t.TempDir(), t.TempDir()}
	t.Cleanup(func() { projecttest.Await(t, "every process has ended", func() bool { return !m.running() }) })
	return m
}

func (m machine) running() bool {
	all, err := process.Processes()
	projecttest.Must(m.t, err)
	// Only its working directory is read of any process: all that were started here have the project as theirs.
	return slices.ContainsFunc(all, func(p *process.Process) bool {
		dir, _ := p.Cwd()
		return dir == m.project
	})
}

func (m machine) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = m.project, harness.WindowlessEnv(m.t, m.home)
	return cmd
}

func (m machine) porthole(status int, args ...string) string {
	m.t.Helper()
	stdout, stderr := run(m.t, m.command(harness.Binary(m.t), args...), "", status)
	return stdout + stderr
}

func TestTypeScriptSDKsOverStdio(t *testing.T) {
	t.Parallel()
	m, cart := newMachine(t), serveCart(t)
	for sdk, args := range map[int][]string{1: {"mcp", "--headless"}, 2: {"mcp"}} {
		questions := useTypeScriptSDK(t, m.command, plan{SDK: sdk, Command: harness.Binary(t), Args: args}, cart)
		if len(questions) != 1 || !strings.Contains(questions[0], `Click "Add tea"`) {
			t.Errorf("SDK %d was asked %q", sdk, questions)
		}
	}
}

func TestPrivateBrowserFollowsAccessAndSettings(t *testing.T) {
	t.Parallel()
	m, cart := newMachine(t), serveCart(t)
	agent := startOutsider(t, m.command(harness.Binary(t), "mcp", "--access", "full"))
	agent.call("browser_open", `{"url":"`+cart+`"}`, "Your cart")
	agent.call("browser_click", `{"text":"Add tea"}`, "1 teas")
	agent.call("browser_inbox", `{}`, "empty")
	for _, settings := range []string{`{"gatewayOff": true}`, `{"gatewayOff": tr`} {
		projecttest.Write(t, m.home, projecttest.Files{"settings.json": settings})
		agent.call("browser_snapshot", `{}`, "switched Porthole's gateway off")
	}
	contains(t, m.porthole(2, "mcp"), "settings.json")
}

func TestShellContextsPersistApartAndUnderTheGuards(t *testing.T) {
	t.Parallel()
	m, cart := newMachine(t), serveCart(t)
	for _, context := range []string{"default", "other"} {
		t.Cleanup(func() { m.porthole(0, "browser", "--context", context, "close") })
	}
	contains(t, m.porthole(0, "browser", "open", cart), `button "Add tea" [e2]`)
	contains(t, m.porthole(0, "browser", "--access", "full", "click", "e2"), "1 teas")
	contains(t, m.porthole(1, "browser", "click", "e2"), "refused", "next: ")
	piped, _ := run(t, m.command(harness.Binary(t), "browser", "--access=full", "act", "-"), `[{"action":"fill","ref":"e1","value":"$(x)"}]`, 0)
	contains(t, piped, "[e1]: $(x)")
	_, complaint := run(t, m.command(harness.Binary(t), "browser", "act", "-"), strings.Repeat(" ", 5<<20), 2)
	contains(t, complaint, "over the limit of 4 MB")
	contains(t, m.porthole(1, "browser", "--context", "other", "snapshot"), "no page is open")
	contains(t, m.porthole(0, "browser", "snapshot"), "1 teas")
	contains(t, m.porthole(1, "browser", "open", "about:blank"), "not a local address")

	t.Log("at a terminal, the person is asked")
	terminal := m.command("script", "--quiet", "--return", "--command", `"$PORTHOLE" browser click e2`, "/dev/null")
	terminal.Env = append(terminal.Env, "PORTHOLE="+harness.Binary(t))
	typed, _ := run(t, terminal, "2\n", 0)
	contains(t, typed, `Click button "Add tea"`, "2  Allow once", "2 teas")

	m.porthole(0, "browser", "screenshot", "--out", "cart.png")
	picture, err := os.ReadFile(filepath.Join(m.project, "cart.png"))
	projecttest.Must(t, err)
	contains(t, string(picture[:4]), "PNG")
	contains(t, m.porthole(2, "browser", "clik"), `did you mean "click"`)
	contains(t, m.porthole(0, "browser", "tools"), "fill REF VALUE")
}

func TestCommandsWithNoApp(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	contains(t, m.porthole(0, "version"), "porthole 0.")
	if !browsertest.OnChromium() { // that build has no window
		contains(t, m.porthole(2), "no display")
		contains(t, m.porthole(2, "nowhere"), "there is no folder")
	}
	contains(t, m.porthole(2, "mcp", "--access", "all"), "--access")
	contains(t, m.porthole(0, "turn", "start")+m.porthole(0, "turn", "end"), "not running")
	m.porthole(1, "turn", "end", "--project", "nowhere")
	m.porthole(1, "turn", "end", "--misspelt")

	findings := m.porthole(0, "doctor")
	contains(t, findings, "ok    Chromium", "takes a click", "warn  Keyring", "PORTHOLE_SECRET_", "Claude Code: npm")
	if !browsertest.OnChromium() {
		contains(t, findings, "ok    WebKit", "warn  Display", "Sandbox")
	}
	projecttest.Write(t, m.home, projecttest.Files{"settings.json": "{"})
	contains(t, m.porthole(1, "doctor"), "FAIL  Settings", "Correct the file")
}

func TestAPathOpensTheProjectsServerAndInspectNamesTheSource(t *testing.T) {
	t.Parallel()
	shop := shoptest.StartDev(t)
	m := newMachine(t)
	agent := startOutsider(t, m.command(harness.Binary(t), "mcp", "--project", shop.Dir))
	agent.call("browser_open", `{"url":"/cart"}`, "url: http://")
	agent.call("browser_act", `{"steps":[{"action":"wait","role":"button","name":"Pay now","timeout":60000}]}`, "completed 1 of 1")
	agent.call("browser_inspect", `{"role":"button","name":"Pay now"}`, "source: <PayButton> ", "src/Cart.tsx:")
}
