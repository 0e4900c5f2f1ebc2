//go:build full

package realagents

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/core"
	"porthole/app/project"
	"porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/e2e/harness"
	"porthole/e2e/scripted"
)

// check fails at length, with its cause at the end.
const check = "test ! -e broken || (seq -f 'compiling module %g of the tea shop, which has a great many' 500; echo the total is wrong; exit 1)"

// prepareThread does what a person has done before: it makes an idle terminal thread with Full access and a full
// inbox, in a project whose check is trusted and runs after each turn.
var prepareThread = harness.InApp(func(_ context.Context, app *core.App, dir string) (string, error) {
	added, err := app.Threads.AddProject(dir)
	if err != nil {
		return "", err
	}
	thread, err := app.Threads.Create(threads.NewThread{ProjectID: added.ID, Title: "Terminal agent", Kind: store.Terminal})
	if err != nil {
		return "", err
	}
	parts, err := app.Workspace(thread.ID)
	if err != nil {
		return "", err
	}
	filler := strings.Repeat("Some more about the button. ", 250)
	return thread.ID, errors.Join(
		app.Threads.SetAccess(thread.ID, store.AccessFull),
		parts.SetReplaysAfterTurns(true),
		project.NewTrust(app.Dirs.Data).Grant(dir, project.Commands(dir, check)),
		app.Store.AddToInbox(thread.ID, store.Message{Text: "Make it green"}),
		app.Store.AddToInbox(thread.ID, store.Message{Text: filler + "Keep it round. " + filler}),
	)
})

// finishedTurns counts the cards with a turn's results in a thread. It is -1 while any thread is busy.
var finishedTurns = harness.InApp(func(_ context.Context, app *core.App, threadID string) (count int, _ error) {
	for _, thread := range app.Threads.List() {
		if thread.Status != threads.Idle {
			return -1, nil
		}
	}
	entries, err := app.Threads.Entries(threadID, 0, 100)
	for _, entry := range entries {
		if entry.Kind == "turn" {
			count++
		}
	}
	return count, err
})

// serveCart returns the address of a page with a counter and a password field.
func serveCart(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="out.textContent = 'One tea'">Add tea</button><p id=out>No tea</p>
			<label>Password <input type=password oninput="out.textContent = value === 'sencha-9' ? 'Signed in' : 'Wrong'"></label>`)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func openCart(t *testing.T) scripted.Action {
	return tool("browser_open", fmt.Sprintf(`{"url": %q}`, serveCart(t)))
}

func TestWithTheAppAFailureComesBackUntilTheFixesRunOut(t *testing.T) {
	forEachProgram(t, func(t *testing.T, agent program) {
		dir := projecttest.New(t, projecttest.Files{".porthole/config.json": fmt.Sprintf(`{"checks": [%q]}`, check)})
		w := harness.Open(t, harness.Options{})
		thread := prepareThread.Call(w, dir)
		term := newTerminal(t, agent, dir, harness.WindowlessEnv(t, w.Home), nil)
		term.Then(
			term.after(tool("browser_inbox", `{}`), "Make it green", "call browser_inbox"),
			term.after(openCart(t), "Keep it round"),
			term.after(tool("browser_click", `{"text": "Add tea"}`), "No tea"),
			func(request scripted.Request) scripted.Action {
				if err := os.WriteFile(filepath.Join(dir, "broken"), nil, 0o644); err != nil {
					t.Error(err)
				}
				return term.after(say("Done."), "One tea")(request)
			},
			term.after(say("Fixed."), "fix 1 of 2", "the total is wrong"),
			term.after(say("Fixed again."), "fix 2 of 2"),
		)
		const notice = "left)" // from "(no automatic fixes left)", which a screen may wrap
		if !term.promptUntil("Change the total", notice) {
			t.Error("the person is not told that the check still fails")
		}
		projecttest.Await(t, "the turn and both fixes have been tested", func() bool { return finishedTurns.Call(w, thread) == 3 })
	})
}
