// Package agenttools tests the gateway as agents and the person meet it: in the window, and through the commands.
package agenttools

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
	"porthole/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func serveCart(t *testing.T) string {
	return browsertest.Serve(t, `<title>Cart</title><body style="font: 16px sans-serif; margin: 32px"><h1>Your cart</h1>
		<label>Coupon <input></label> <button onclick="document.title = out.textContent = ++n + ' teas'">Add tea</button><p id=out>No tea</p>
		<script>let n = 0</script>`)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// run runs a command to its end, and requires that exit status.
func run(t *testing.T, cmd *exec.Cmd, stdin string, status int) (stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &log
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v did not end with status %d: %v\n%s%s", cmd.Args[1:], status, err, &out, &log)
	}
	return out.String(), log.String()
}

// An outsider is an agent that has started `porthole mcp`.
type outsider struct {
	t *testing.T
	*mcp.ClientSession
}

func startOutsider(t *testing.T, cmd *exec.Cmd) outsider {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "Outsider"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	projecttest.Must(t, err)
	t.Cleanup(func() { session.Close() })
	return outsider{t, session}
}

// start makes a call, and returns the function that waits for its text.
func (o outsider) start(tool, arguments string) func(wanted ...string) *mcp.CallToolResult {
	var result *mcp.CallToolResult
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = o.CallTool(o.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		done <- err
	}()
	return func(wanted ...string) *mcp.CallToolResult {
		o.t.Helper()
		projecttest.Must(o.t, <-done)
		contains(o.t, result.Content[0].(*mcp.TextContent).Text, wanted...)
		return result
	}
}

func (o outsider) call(tool, arguments string, wanted ...string) *mcp.CallToolResult {
	o.t.Helper()
	return o.start(tool, arguments)(wanted...)
}

// A plan is the input of e2e/fixtures/mcpclient/client.js.
type plan struct {
	SDK     int      `json:"sdk"`
	Command string   `json:"command,omitempty"`
	Args    []string `json:"args,omitempty"`
	URL     string   `json:"url,omitempty"`
	Token   string   `json:"token,omitempty"`
}

// useTypeScriptSDK opens the cart, clicks, fails a check and takes a picture. It returns the questions that came.
func useTypeScriptSDK(t *testing.T, command func(name string, args ...string) *exec.Cmd, how plan, cart string) []string {
	t.Helper()
	input, err := json.Marshal(struct {
		plan
		Answer string          `json:"answer"`
		Calls  json.RawMessage `json:"calls"`
	}{how, "Allow once", json.RawMessage(`[
		{"name": "browser_open", "arguments": {"url": "` + cart + `"}},
		{"name": "browser_click", "arguments": {"text": "Add tea"}},
		{"name": "browser_act", "arguments": {"steps": [{"action": "expect", "text": "9 teas", "timeout": 50}]}},
		{"name": "browser_screenshot"}]`)})
	projecttest.Must(t, err)
	out, _ := run(t, command("node", harness.Checkout(t, "e2e/fixtures/mcpclient/client.js")), string(input), 0)
	var seen struct {
		Instructions     string
		Tools, Questions []string
		Results          []mcp.CallToolResult
	}
	projecttest.Must(t, json.Unmarshal([]byte(out), &seen))
	contains(t, seen.Instructions+strings.Join(seen.Tools, " "), "ten failed tries", "browser_act", "journey_run")
	for i, want := range []string{`heading "Your cart"`, `* text "1 teas"`, "next: ", "untrusted"} {
		if contains(t, seen.Results[i].Content[0].(*mcp.TextContent).Text, want); seen.Results[i].IsError != (i == 2) {
			t.Fatalf("call %d has isError %v", i+1, seen.Results[i].IsError)
		}
	}
	if picture := seen.Results[3].Content[1].(*mcp.ImageContent); !bytes.HasPrefix(picture.Data, []byte("\x89PNG")) {
		t.Fatal("the picture is no PNG")
	}
	return seen.Questions
}
