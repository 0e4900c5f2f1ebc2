package e2e

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/app/core"
	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys"
)

var (
	toolsPanel = ui.CSS("aside.tools")
	diffList   = ui.Role("region", "Diff")
	anyDialog  = ui.CSS("[role=dialog]")
)

// A review is a window of 1280×720 on a repository, with an editor that only notes what it is asked to open.
type review struct {
	*ui.Window
	t              *testing.T
	agent          *scripted.Agent
	dir, bin, look string
}

func openReview(t *testing.T, look string, files pt.Files) review {
	r := review{t: t, agent: scripted.NewAgent(t), dir: filepath.Join(t.TempDir(), "shop"), bin: t.TempDir(), look: look}
	pt.Write(t, r.dir, files)
	for name, script := range map[string]string{"code": `echo "$@" > ` + r.bin + "/opened", "npm": `mkdir node_modules; echo "$@" > node_modules/by`} {
		pt.Must(t, os.WriteFile(filepath.Join(r.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	}
	r.Window = ui.Open(t, ui.Options{Project: r.dir, Agent: r.agent, Path: r.bin, Dark: look == "dark", Size: image.Pt(1280, 720)})
	r.sh("git init -qb main; git config user.name Ann; git config user.email ann@example.com; git add .; git commit -qm First")
	return r
}

func (r review) sh(script string) string { return r.Run("sh", "-ec", `cd "$0"; `+script, r.dir) }

// expect waits until a script prints this.
func (r review) expect(script, want string) {
	r.t.Helper()
	pt.Await(r.t, fmt.Sprintf("%s prints %q", script, want), func() bool { return r.sh(script+" || true") == want })
}

func (r review) turn(message string, script func(*scripted.Turn)) {
	r.agent.Then(func(turn *scripted.Turn) {
		script(turn)
		turn.Say("Done with " + message + " in `src/cart.ts`.")
	})
	r.Send(message)
	r.See("Done with " + message)
	r.AwaitIdle()
}

func (r review) shot(name string) {
	r.Screenshot(name + "-" + r.look)
	r.CheckAccessibility()
}

func (r review) choose(button ui.Target, role, item string) {
	r.Click(button)
	r.Click(ui.Role(role, item))
}

func fileOnCard(path string) ui.Target { return ui.CSS(`[title="Review ` + path + `"]`) }

func turnCard(n int) ui.Target {
	card := ui.Role("group", "Results of the turn")
	card.Nth = &n
	return card
}

var trustDataCommands = ui.InApp(func(_ context.Context, app *core.App, dir string) (bool, error) {
	config, _ := project.Load(dir)
	return true, app.Shared.Trust.Grant(dir, project.Commands(dir, config.Data.Snapshot, config.Data.Restore))
})

const cartSource = `import { price } from "./price";

/** The sum of a cart, in cents. */
export function total(lines: Line[]): number {
  const rate = 0;
  return lines.reduce((sum, line) => sum + price(line), 0) * (1 - rate);
}

export const currency = "USD";
`

func TestReviewUndoAndCommit(t *testing.T) {
	t.Parallel()
	reviewUndoAndCommit(t, "light")
}

func reviewUndoAndCommit(t *testing.T, look string) {
	r := openReview(t, look, pt.Files{
		"src/cart.ts": cartSource, "old.css": "a { color: red }\n", ".gitignore": "rows\nnode_modules\n", "rows": "1\n",
		"package.json": `{"dependencies": {"vite": "8"}}`, "package-lock.json": "{}",
	})
	if loaded := r.Script(`return document.querySelectorAll("link[href*=ChangesTab], link[href*=TerminalTab], link[href*=session]").length`); loaded != "0" {
		t.Errorf("%s parts of the diff view and the terminal load at the start", loaded)
	}
	r.Click(ui.Role("tab", "Changes"))
	r.See("Everything is committed")
	r.shot("changes-empty")

	t.Log("a turn's card lists its files, whatever wrote them, and a comment on a line goes into the message")
	discounted := strings.Replace(cartSource, "rate = 0", "rate = 0.1", 1)
	r.turn("Please add a discount", func(turn *scripted.Turn) {
		turn.Edit("src/cart.ts", discounted)
		r.sh(`mv old.css new.css; seq 6000 | sed 's/.*/export const tea& = "Tea &";/' > src/teas.ts`)
	})
	r.Click(fileOnCard("src/teas.ts"))
	r.Await(ui.In(diffList, ui.Text(`export const tea1 =`)))
	pt.Await(t, "the diff's end is drawn", func() bool {
		return r.Script(`const list = document.querySelector(".diff-list"); list.scrollTop = 1e9; return list.textContent.includes("Tea 6000")`) == "true"
	})
	if r.Script(`return document.querySelectorAll(".diff-line").length < 300 && !!document.querySelector(".diff-line .hljs-keyword")`) != "true" {
		t.Error("a long diff is drawn whole, or without colours")
	}
	r.Click(fileOnCard("src/cart.ts"))
	r.Click(ui.Button("Open src/cart.ts in your editor"))
	r.expect("cat "+r.bin+"/opened", "--goto "+r.dir+"/src/cart.ts:5:1\n")
	r.Click(ui.Button("Comment on removed line 5"))
	r.Fill(ui.Role("textbox", "Comment"), "Keep this for guests")
	r.shot("changes-comment")
	r.Press("Enter")
	r.Await(ui.Button("Remove Keep this for guests"))
	r.turn("Use euros", func(turn *scripted.Turn) {
		turn.Expect("a removed line of src/cart.ts (it was line 5)", "-  const rate = 0;\n\nKeep this for guests")
		turn.Edit("src/cart.ts", strings.Replace(discounted, "USD", "EUR", 1))
	})

	t.Log("an earlier turn is undone around later edits, and what cannot be is named")
	r.sh("echo // mine >> src/teas.ts")
	r.Click(ui.In(turnCard(0), ui.Button("Undo")))
	r.See("since it was edited later")
	r.shot("undo-dialog")
	r.Click(ui.Button("Undo the rest"))
	r.See("Partly undone")
	r.expect("cat src/cart.ts; ls *.css; tail -1 src/teas.ts", strings.Replace(cartSource, "USD", "EUR", 1)+"old.css\n// mine\n")
	r.choose(ui.In(turnCard(0), ui.Button("More for this turn")), "menuitem", "Redo its last undo")
	r.expect("grep -c -e 0.1 -e EUR src/cart.ts; ls *.css", "2\nnew.css\n")
	r.Click(ui.In(toolsPanel, ui.Button("Undo src/cart.ts")))
	r.Await(ui.In(toolsPanel, ui.Button("Redo src/cart.ts")))
	r.expect("cat src/cart.ts", discounted)
	r.shot("undone")

	t.Log("the agent is told, and with data set that goes back too")
	pt.Write(t, r.dir, pt.Files{".porthole/config.json": `{"checks": "true", "data": {"snapshot": "cp rows $PORTHOLE_SNAPSHOT", "restore": "cp $PORTHOLE_SNAPSHOT rows"}}`})
	trustDataCommands.Call(r.Window, r.dir)
	r.turn("Add a column", func(turn *scripted.Turn) {
		turn.Expect(`I undid a part of your turn for my message "Use euros". Those changes are gone from: src/cart.ts.`)
		turn.Edit("schema.sql", "ALTER TABLE teas ADD size;\n")
		turn.Edit("rows", "2\n")
	})
	r.turn("Add another", func(turn *scripted.Turn) {
		if strings.Contains(turn.Text, "I undid") {
			t.Error("the agent is told twice")
		}
		turn.Edit("schema.sql", "ALTER TABLE teas ADD size, ADD weight;\n")
	})
	r.choose(ui.In(turnCard(2), ui.Button("More for this turn")), "menuitem", "Go back to before this turn…")
	r.Click(ui.In(anyDialog, ui.CSS("[name=data]")))
	r.See("From “Add a column” to “Add another”")
	r.shot("go-back-dialog")
	r.Click(ui.In(anyDialog, ui.Button("Undo")))
	r.See("Went back to before “Add a column”: schema.sql and the data.")
	r.expect("cat rows; ls *.sql", "1\n")
	r.Click(ui.In(turnCard(3), ui.Button("Redo")))
	r.Click(ui.In(anyDialog, ui.CSS("[name=data]")))
	r.Click(ui.In(anyDialog, ui.Button("Redo")))
	r.expect("cat rows; grep -c weight schema.sql", "2\n1\n")

	t.Log("the evidence claims no more than was tested")
	r.Gone(anyDialog)
	r.choose(ui.Button("More for these changes"), "menuitem", "Copy the evidence")
	r.See("Copied")
	if evidence := r.Clipboard(); !strings.Contains(evidence, "**Please add a discount (3 files)**\n\n- Not tested.") || strings.Contains(evidence, "Use euros") {
		t.Errorf("the evidence is:\n%s", evidence)
	}

	t.Log("a commit goes through the person's hook")
	r.choose(ui.CSS(".changes-scope"), "menuitemradio", "Not committed")
	r.Await(ui.Button("Open .porthole/config.json in your editor"))
	r.sh("echo mine > notes.txt")
	r.Await(ui.Button("Open notes.txt in your editor"))
	r.sh("rm notes.txt")
	r.Gone(ui.Button("Open notes.txt in your editor"))
	r.sh(`printf '#!/bin/sh\necho "src/cart.ts:5:9 no magic numbers"; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	r.Click(ui.Button("Commit…"))
	r.AwaitValue(ui.Role("textbox", "Commit message"), "Add a discount\n\n- Add a column\n- Add another")
	r.Click(ui.Role("checkbox", ".porthole/config.json"))
	r.Click(ui.Button("Commit 4 files"))
	r.Click(ui.Button("src/cart.ts:5:9"))
	r.expect("cat "+r.bin+"/opened", "--goto "+r.dir+"/src/cart.ts:5:9\n")
	r.shot("commit-dialog")
	r.sh("rm .git/hooks/pre-commit")
	r.Click(ui.Button("Commit 4 files"))
	r.expect("git log -1 --format='%an: %s'; git --no-optional-locks status --short", "Ann: Add a discount\n?? .porthole/\n")

	r.worktreeAndTerminal()
	r.closeInMidTurn()

	t.Log("a turn that changes no file leaves the page alone")
	var loads atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet && request.URL.Path == "/" {
			fmt.Fprintf(w, "<title>Load %d</title><h1>Load %[1]d</h1>", loads.Add(1))
		}
	}))
	defer site.Close()
	r.Click(ui.Role("tab", "Browser"))
	browseTo(r.Window, site.URL)
	awaitTitleInPane(t, r.Window, "Load 1")
	r.turn("Only talk", func(turn *scripted.Turn) { turn.Edit("new.css", "a { color: green }\n") })
	if r.Gone(ui.Text("Before and after")); loads.Load() != 1 {
		t.Error("the page was loaded again")
	}
}

func (r review) worktreeAndTerminal() {
	r.t.Log("a worktree offers what it lacks, and has a terminal")
	r.choose(ui.Button("Actions for shop"), "menuitem", "New thread in a worktree")
	r.See("Get this worktree ready?")
	r.shot("worktree-offer")
	r.Click(ui.Button("Do both"))
	r.See("Setting up the worktree: npm ci")
	r.AwaitIdle()
	r.ClickAt(ui.Centre(r.Box(ui.Role("tab", "Terminal"))))
	r.Await(ui.CSS(".xterm.focus"))
	r.TypeKeys("clear; cat node_modules/by; ls .porthole; git branch --color\n")
	r.Await(ui.In(toolsPanel, ui.Text("* porthole/")))
	r.Click(ui.Role("tab", "Changes"))
	r.Keys("ctrl+grave")
	r.Await(ui.CSS(".xterm.focus"))
	screen := r.Box(ui.CSS(".xterm-screen"))
	r.Xdotool("mousemove", screen.Min.X+1, screen.Min.Y+4, "mousedown", 1, "mousemove", screen.Min.X+200, screen.Min.Y+30, "mousemove", screen.Min.X+300, screen.Min.Y+80, "mouseup", 1)
	r.Await(ui.Button("Add to message"))
	r.shot("terminal")
	r.Click(ui.Button("Add to message"))
	r.Await(ui.Button("Remove Terminal"))
	r.turn("Use pounds", func(turn *scripted.Turn) {
		turn.Expect("Attached: Terminal\nci\nconfig.json\n")
		turn.Edit("new.css", "a { color: green }\n")
	})

	r.t.Log("a conflict is named and changes nothing; without it the branch goes back")
	r.Click(ui.Role("tab", "Changes"))
	r.Click(ui.Button("Commit…"))
	r.Click(ui.Button("Commit 2 files"))
	r.See("Committed ")
	r.sh("echo 'a { color: blue }' > new.css; git commit -qm Blue new.css")
	r.choose(ui.Button("More for these changes"), "menuitem", "Merge back…")
	r.Await(ui.In(ui.Role("list", "Conflicts"), ui.Text("new.css")))
	r.shot("merge-conflict")
	r.agent.Then(func(turn *scripted.Turn) {
		turn.Expect("Merge the branch main into this one", "These files conflict: new.css")
		r.sh("cd " + turn.Dir + "; git merge -q -X ours main")
		turn.Say("Resolved.")
	})
	r.Click(ui.Button("Have the agent resolve them"))
	r.See("Resolved.")
	r.AwaitIdle()
	r.choose(ui.Button("More for these changes"), "menuitem", "Merge back…")
	r.Await(ui.Role("list", "Commits"))
	r.shot("merge-dialog")
	r.Click(ui.In(anyDialog, ui.Button("Merge")))
	r.See(" into main.")
	r.expect("cat new.css; git --no-optional-locks status --short", "a { color: green }\n")
}

func (r review) closeInMidTurn() {
	r.t.Log("closing in mid-turn asks, and the turn can be undone after that, or after a kill")
	var folder string
	halfway := func(name string) {
		r.agent.Then(func(turn *scripted.Turn) {
			folder = turn.Dir
			turn.Edit(name, "half\n")
			turn.Say("Halfway through " + name)
			turn.Await(nil)
		})
		r.Send("Write " + name)
		r.See("Halfway through " + name)
	}
	undo := func(name string) {
		r.Restart()
		r.Await(fileOnCard(name))
		r.Click(ui.In(toolsPanel, ui.Button("Undo "+name)))
	}
	halfway("closed.txt")
	r.RequestClose()
	r.See("Stop the work and close?")
	r.shot("quit-dialog")
	r.Click(ui.Button("Keep working"))
	r.Gone(anyDialog)
	r.RequestClose()
	r.ClickAt(ui.Centre(r.Box(ui.Button("Stop and close"))))
	r.AwaitEnd()
	undo("closed.txt")
	r.See("Undid from “Write closed.txt”")

	halfway("killed.txt")
	r.Kill()
	undo("killed.txt")
	r.See("Porthole closed during this turn.")
	r.Click(ui.In(anyDialog, ui.Button("Undo")))
	r.Do(journeys.Step{Action: journeys.Expect, Target: ui.Text("Undid from"), Count: new(2)})
	if left, _ := filepath.Glob(folder + "/*.txt"); len(left) > 0 {
		r.t.Errorf("%q were not undone", left)
	}
}
