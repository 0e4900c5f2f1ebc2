// Package faults does to the running app what the world will: it kills it, fills its disk and shows it bad pages.
package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/app/core"
	pt "porthole/app/project/projecttest"
	"porthole/app/store"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
)

func TestMain(m *testing.M) { ui.Main(m) }

// An agent calls the tools through `porthole mcp`.
type agent struct {
	*mcp.ClientSession
	t *testing.T
}

func connect(t *testing.T, cmd *exec.Cmd) agent {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "Test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	pt.Must(t, err)
	t.Cleanup(func() { session.Close() })
	return agent{session, t}
}

// admitAgents gives every terminal thread Full access, and shows the newest.
var admitAgents = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (shown string, _ error) {
	for _, thread := range app.Threads.List() {
		if thread.Kind != store.Terminal {
			continue
		}
		if err := app.Threads.SetAccess(thread.ID, store.AccessFull); err != nil {
			return "", err
		}
		if shown == "" {
			shown = thread.ID
			app.Threads.Show(shown)
		}
	}
	return shown, nil
})

// join gives the window an agent, in a thread of its own.
func join(t *testing.T, w *ui.Window, project string) agent {
	t.Helper()
	a := connect(t, w.Command(ui.Binary(t), "mcp", "--project", project))
	a.call("journey_list", `{}`)
	if admitAgents.Call(w, struct{}{}) == "" {
		t.Fatal("the agent did not join the app")
	}
	return a
}

// try returns a tool's answer. err is set when there was none.
func (a agent) try(tool, arguments string) (text string, failed bool, err error) {
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*time.Minute)
	defer cancel()
	result, err := a.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", true, err
	}
	for _, content := range result.Content {
		if words, ok := content.(*mcp.TextContent); ok {
			text += words.Text
		}
	}
	return text, result.IsError, nil
}

func (a agent) call(tool, arguments string) string {
	a.t.Helper()
	text, failed, err := a.try(tool, arguments)
	if failed {
		a.t.Fatalf("%s %s: %v\n%s", tool, arguments, err, text)
	}
	return text
}

// fails wants an error that has these words and names the way out.
func (a agent) fails(tool, arguments string, words ...string) {
	a.t.Helper()
	text, failed, err := a.try(tool, arguments)
	if err != nil || !failed {
		a.t.Fatalf("%s %s should give an error: %v\n%s", tool, arguments, err, text)
	}
	journeytest.WantText(a.t, text, append(words, "next:")...)
}

const echoPage = `<label>Word <input oninput="out.value = 'Heard ' + value"></label> <output id="out"></output>`

// startSite serves a page at /echo that repeats what is typed into it.
func startSite(t *testing.T) *journeytest.App {
	site := journeytest.StartApp(t)
	site.Page("/echo", echoPage)
	return site
}

func opening(url string) string { return fmt.Sprintf(`{"url": %q}`, url) }

// echo proves that the agent's page works, and leaves its steps in the draft.
func (a agent) echo(site *journeytest.App, word string) {
	a.t.Helper()
	a.call("browser_open", opening(site.URL+"/echo"))
	a.call("browser_act", strings.ReplaceAll(`{"steps": [{"action": "fill", "label": "Word", "value": "WORD", "timeout": 30000},
		{"action": "expect", "text": "Heard WORD", "timeout": 30000}]}`, "WORD", word))
}

const (
	saveEcho = `{"name": "Echo", "description": "It repeats a word.", "overwrite": true}`
	echoFile = ".porthole/journeys/echo.json"
)
