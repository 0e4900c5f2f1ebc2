//go:build full

package agenttools

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"porthole/app/control"
	"porthole/app/project/projecttest"
	"porthole/browserpane/chromium"
	"porthole/e2e/harness"
)

func TestATurnIsTestedInBothEngines(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	site := httptest.NewServer(http.FileServer(http.Dir(m.project)))
	t.Cleanup(site.Close)
	projecttest.Write(t, m.project, projecttest.Files{
		"index.html":                   `<!doctype html><title>Cart</title><h1>Cart</h1><script src="cart.js"></script>`,
		"cart.js":                      "let items = 0;\n",
		".porthole/config.json":        `{"engines": ["webkit", "chromium"]}`,
		".porthole/journeys/home.json": fmt.Sprintf(homeJourney, site.URL),
	})
	t.Cleanup(func() {
		_, _ = control.Turns(filepath.Join(m.home, "run"), m.project).Call(context.Background(), control.Request{Op: control.OpClose})
	})
	var prompt string
	turn := func(script string) string {
		hook := func(edge, event string) string {
			stdout, _ := run(t, m.command(harness.Binary(t), "turn", edge), fmt.Sprintf(`{"session_id": "s", "hook_event_name": %q}`, event), 0)
			return stdout
		}
		prompt = hook("start", "BeforeAgent")
		_, err := control.Turns(filepath.Join(m.home, "run"), m.project).Call(t.Context(), control.Request{Op: control.OpBaseline})
		projecttest.Must(t, err)
		projecttest.Write(t, m.project, projecttest.Files{"cart.js": script})
		return hook("end", "AfterAgent")
	}
	m.atKeyboard(0, harness.Binary(t)+" setup --agent gemini", "y")
	turn("let items = 1;\nfunction add() {\n  items++;\n}\n")

	report := turn("if (navigator.userAgentData) shippingCost();\nfunction empty() {\n  items = 0;\n}\n")
	contains(t, report, `"deny"`, "(only in Chromium)", "(fails only in Chromium)", "nothing reached cart.js lines 2–3")
	contains(t, prompt, "after your last turn", "nothing reached cart.js lines 2–3")
}

func TestACrashedChromiumSaysWhatWasLostAndStartsAgain(t *testing.T) {
	t.Parallel()
	m, cart := newMachine(t), serveCart(t)
	path, err := chromium.Find("")
	projecttest.Must(t, err)
	wrapper, pidFile := filepath.Join(m.home, "browser"), filepath.Join(m.home, "pid")
	projecttest.Must(t, os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\necho $$ > %q\nexec %q \"$@\"\n", pidFile, path), 0o700))
	projecttest.Write(t, m.home, projecttest.Files{"settings.json": fmt.Sprintf(`{"chromium": %q}`, wrapper)})
	agent := startOutsider(t, m.command(harness.Binary(t), "mcp", "--engine", "chromium"))
	agent.call("browser_open", `{"url":"`+cart+`"}`, "Your cart")

	written, err := os.ReadFile(pidFile)
	projecttest.Must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	projecttest.Must(t, err)
	projecttest.Must(t, syscall.Kill(pid, syscall.SIGKILL))
	projecttest.Await(t, "the loss is told", func() bool {
		said, _ := agent.call("browser_snapshot", `{}`).Content[0].MarshalJSON()
		return strings.Contains(string(said), "cookies and storage are lost")
	})
	agent.call("browser_open", `{"url":"`+cart+`"}`, "Your cart")
}
