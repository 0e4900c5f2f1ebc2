package agenttools

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/core"
	"porthole/app/project/projecttest"
	"porthole/app/store"
	ui "porthole/e2e/harness"
)

var terminalThreads = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (titles []string, _ error) {
	for _, thread := range app.Threads.List() {
		if thread.Kind == store.Terminal {
			titles = append(titles, thread.Title)
		}
	}
	return titles, nil
})

func TestAnAgentInATerminal(t *testing.T) {
	t.Parallel()
	cart := serveCart(t)
	root := projecttest.New(t, projecttest.Files{
		"docs-site/README.md":            "Docs",
		"tea-shop/total.txt":             "18",
		"tea-shop/.porthole/config.json": `{"checks": ["grep -x 18 total.txt || (echo the total is wrong; exit 1)"]}`,
	})
	dir := filepath.Join(root, "tea-shop")
	w := ui.Open(t, ui.Options{Project: dir})
	porthole := func(stdin string, status int, args ...string) (stdout, stderr string) {
		t.Helper()
		cmd := w.Command(ui.Binary(t), args...)
		cmd.Dir = dir
		return run(t, cmd, stdin, status)
	}

	t.Log("it starts with no app, and joins the one that comes")
	w.Quit()
	agent := startOutsider(t, w.Command(ui.Binary(t), "mcp", "--project", dir, "--access", "full"))
	open := fmt.Sprintf(`{"url":%q}`, cart)
	agent.call("browser_open", open, "No tea")
	agent.call("browser_click", `{"ref":"e2"}`, "1 teas")
	w.Restart()
	w.Click(ui.Text("Terminal agent"))
	w.See("Outsider connected")
	agent.call("browser_click", `{"ref":"e2"}`, "another browser", "next: browser_open")
	agent.call("browser_open", open, "No tea")

	t.Log("there --access full counts for nothing")
	click := agent.start("browser_click", `{"text":"Add tea"}`)
	w.Click(ui.Button("Allow for this thread"))
	click("1 teas")
	w.See(agentBar)

	t.Log("the inbox arrives by tool, and with a prompt")
	button := ui.Centre(w.PageBox(ui.Button("Add tea")))
	w.Click(ui.Button("Point at an element"))
	w.See("Click an element")
	w.ClickAt(button)
	w.Await(ui.CSS(".chip img"))
	w.Screenshot("terminal-thread")
	if inbox := agent.call("browser_inbox", `{}`, "Add tea"); len(inbox.Content) != 2 {
		t.Fatal("the pick came without its picture")
	}
	w.Send("Make it green")
	w.Await(ui.In(ui.Role("log", ""), ui.Text("Make it green")))
	w.Click(ui.Role("tab", "Context"))
	w.Click(ui.Role("switch", "Replay after each turn"))
	w.Await(ui.CSS(`[role=switch][aria-checked=true]`))
	const hook = `{"session_id": "s1", "prompt": "Change the total"}`
	prompt, _ := porthole(hook, 0, "turn", "start")
	contains(t, prompt, "Make it green")
	w.See("Change the total")

	t.Log("a failed check goes back twice, and then lets the agent stop")
	projecttest.Write(t, dir, projecttest.Files{"total.txt": "20"})
	var failures strings.Builder
	end := w.Command(ui.Binary(t), "turn", "end", "--project", dir, "--session", "s1")
	end.Stderr = &failures
	projecttest.Must(t, end.Start())
	w.Click(ui.Button("Trust and run"))
	if err := end.Wait(); end.ProcessState.ExitCode() != 2 {
		t.Fatalf("turn end: %v\n%s", err, &failures)
	}
	contains(t, failures.String(), "the total is wrong")
	porthole(hook, 2, "turn", "end") // the agent has changed nothing
	projecttest.Write(t, dir, projecttest.Files{"total.txt": "21"})
	porthole(hook, 0, "turn", "end")
	w.AwaitIdle()
	w.Screenshot("terminal-turn")

	t.Log("it comes back to its thread after a restart, and a shell has its own")
	w.Restart()
	projecttest.Await(t, "the agent has joined again", func() bool { return connected.Call(w, struct{}{}) })
	agent.call("browser_snapshot", `{}`, "Your cart")
	porthole("", 0, "browser", "--context", "ci", "open", cart)
	page, _ := porthole("", 0, "browser", "--context", "ci", "snapshot")
	contains(t, page, "Your cart")
	if titles := terminalThreads.Call(w, struct{}{}); len(titles) != 2 {
		t.Fatalf("the terminal threads are %q", titles)
	}
	porthole("", 0, "browser", "--context", "ci", "close")
	porthole("", 1, "browser", "--context", "ci", "snapshot")

	t.Log("a second start raises this window, on its project")
	window := w.AwaitWindow()
	w.Xdotool("windowminimize", "--sync", window)
	porthole("", 0, filepath.Join(root, "docs-site"))
	if raised := w.AwaitWindow(); raised != window {
		t.Fatalf("the window %s came up, not %s", raised, window)
	}
	w.See("docs-site")
}

var connected = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (bool, error) {
	for _, w := range app.OpenWorkspaces() {
		if w.Access().Connected {
			return true, nil
		}
	}
	return false, nil
})
