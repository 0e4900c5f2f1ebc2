package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/app/core"
	"porthole/app/home"
	"porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/app/threads"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys"
)

func TestWindowFromItsFirstStart(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(projecttest.New(t, projecttest.Files{"docs-site/index.html": "Hello"}), "docs-site")
	agent := scripted.NewAgent(t, scripted.Reply("The header is now aubergine."))
	w := ui.Open(t, ui.Options{Prepare: func(dirs home.Dirs) {
		projecttest.Write(t, dirs.Data, projecttest.Files{"porthole.db": strings.Repeat("not a database\n", 100)})
	}})

	t.Log("a damaged database is reported")
	w.See("The damaged file is kept at")
	w.Screenshot("damaged-database")
	w.Click(ui.Button("Dismiss"))
	w.Await(ui.Button("Open a project"))
	w.Screenshot("first-start")
	w.CheckAccessibility()

	t.Log("with no agent, the composer says how to get one, and a message is kept for a retry")
	w.Click(ui.Button("Open a project"))
	w.ChooseFile("Open a project", dir)
	w.See("No coding agent was found", "npm install -g opencode-ai")
	w.Screenshot("no-agent")
	w.Send("Darken the header")
	w.See("No coding agent is installed")
	w.Keys("ctrl+comma")
	setting := agent.Setting()
	w.Fill(ui.Role("textbox", "Name"), "Mine")
	w.Fill(ui.Role("textbox", "Command"), `goose "acp`)
	w.Click(ui.Button("Add agent"))
	w.See("check its quotes")
	w.Fill(ui.Role("textbox", "Command"), fmt.Sprintf("'%s' %s", setting.Command, strings.Join(setting.Args, " ")))
	w.Click(ui.Button("Add agent"))
	w.Await(ui.Button("Remove Mine"))
	// It shows the new value only once that is saved, which a fill would not wait for.
	fixes := ui.Role("combobox", "Automatic fixes")
	w.Do(journeys.Step{Action: journeys.Press, Target: fixes, Keys: "ArrowUp"})
	w.AwaitValue(fixes, "One")
	w.Screenshot("settings-agents")
	pages, err := strconv.Atoi(w.Script(`return document.querySelectorAll(".settings [role=tab]").length`))
	projecttest.Must(t, err)
	for page := range pages {
		w.Click(ui.Target{Selector: ".settings [role=tab]", Nth: &page})
		w.Screenshot(fmt.Sprint("settings-", page))
		w.CheckAccessibility()
	}
	w.See("Ctrl+Shift+B")
	w.Keys("Escape")
	w.Gone(ui.Text("No coding agent was found"))
	w.Click(ui.Button("Retry"))
	w.See("The header is now aubergine.")

	t.Log("threads are made, renamed and searched from the keyboard, and each keeps its draft")
	w.Fill(ui.MessageBox, "And the footer")
	w.Keys("ctrl+n")
	w.Await(ui.Role("heading", "New thread"))
	w.AwaitValue(ui.MessageBox, "")
	w.Keys("F2")
	const title = `<b>Bold</b> & "quoted"`
	w.Fill(ui.Role("textbox", "Title"), title)
	w.Keys("Return")
	w.Await(ui.Role("heading", title))
	w.Keys("ctrl+k")
	w.Fill(ui.Role("textbox", "Search the threads"), "AUBERGINE")
	w.Gone(ui.Button(title))
	w.Keys("Return")
	w.AwaitValue(ui.MessageBox, "And the footer")

	t.Log("the window loads nothing from elsewhere, and runs no script but its own")
	var reached atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer elsewhere.Close()
	outcome := w.Script(`
		document.body.insertAdjacentHTML("beforeend", '<img id="probe" src="` + elsewhere.URL + `" onerror="this.alt = 1">');
		const probe = document.getElementById("probe");
		await new Promise((done) => probe.addEventListener("error", done));
		probe.remove();
		return probe.alt`)
	if outcome != "" || reached.Load() {
		t.Errorf("an inline script ran: %v; an image was fetched: %v", outcome != "", reached.Load())
	}

	t.Log("size, columns, selection and drafts survive a restart")
	size := image.Pt(1280, 720)
	w.Resize(size)
	sidebar, tools := ui.Role("navigation", "Projects and threads"), ui.Role("complementary", "Tools")
	for splitter, x := range map[string]int{"Sidebar width": 260, "Tools width": 800} {
		w.MoveTo(ui.Centre(w.Box(ui.Role("separator", splitter))))
		w.Xdotool("mousedown", 1, "mousemove", x, 300, "mouseup", 1)
		w.Await(ui.CSS(fmt.Sprintf(`[aria-label=%q][aria-valuenow="%d"]`, splitter, x)))
	}
	before := [2]image.Rectangle{w.Box(sidebar), w.Box(tools)}
	w.Keys("ctrl+shift+b")
	w.Gone(tools)
	w.Keys("ctrl+shift+b")
	w.Click(ui.Role("tab", "Context"))
	w.See("A failure goes back to the agent, once.")
	w.Screenshot("context-1280")
	w.CheckAccessibility()
	w.Restart()
	w.See("The header is now aubergine.")
	w.AwaitValue(ui.MessageBox, "And the footer")
	if after := [2]image.Rectangle{w.Box(sidebar), w.Box(tools)}; after != before || w.Size() != size {
		t.Errorf("the columns were %v and are %v, in a window of %v", before, after, w.Size())
	}

	t.Log("a worktree with uncommitted work is not removed unasked")
	commitAll(w, dir)
	worktree := make(chan string, 1)
	agent.Then(func(turn *scripted.Turn) {
		turn.Edit("index.html", "Changed")
		worktree <- turn.Dir
		turn.Say("Changed in the worktree")
	})
	w.Click(ui.Button("Actions for docs-site"))
	w.Click(ui.Role("menuitem", "New thread in a worktree"))
	w.Await(ui.Role("heading", "New thread"))
	w.Send("Try something")
	w.See("Changed in the worktree")
	w.Click(ui.Button("Thread actions"))
	w.Click(ui.Role("menuitem", "Delete…"))
	w.See("M index.html")
	w.Screenshot("delete-worktree")
	w.Click(ui.Button("Delete and discard the work"))
	w.Gone(ui.Button("Try something"))
	folder := <-worktree
	projecttest.Await(t, "the worktree is gone", func() bool { _, err := os.Stat(folder); return os.IsNotExist(err) })
}

func TestLongThreadHoldsOnlyWhatIsInView(t *testing.T) {
	t.Parallel()
	const messages = 10_000
	dir := t.TempDir()
	w := ui.Open(t, ui.Options{Project: dir, Prepare: func(dirs home.Dirs) { fillThread(t, dirs, dir, messages) }})
	w.See(fmt.Sprint("Entry ", messages))
	w.Gone(ui.Button("Go to the latest"))

	w.MoveTo(ui.Centre(w.Box(ui.Role("log", "Conversation"))))
	w.Xdotool("click", 4)
	w.Await(ui.Button("Go to the latest"))
	projecttest.Await(t, "scrolling has reached an earlier page", func() bool {
		w.Script(`document.querySelector("[role=log]").scrollTop -= 2000`)
		var first int
		_, _ = fmt.Sscanf(w.Script(`return document.querySelector(".entry").innerText`), "Entry %d", &first)
		return first > 0 && first < messages-250
	})
	w.Screenshot("long-thread")
	if held, err := strconv.Atoi(w.Script(`return document.querySelectorAll(".entry").length`)); err != nil || held > 150 {
		t.Errorf("the page holds %d entries (%v)", held, err)
	}
	jump := w.Script(`
		const log = document.querySelector("[role=log]");
		// An animation frame comes before the list has kept its place. An observer made later sees what is painted.
		const frame = () => new Promise((done) => new ResizeObserver((_, self) => done(self.disconnect())).observe(log));
		await frame();
		const { x, y, width, height } = log.getBoundingClientRect();
		let worst = 0;
		for (let i = 0; i < 12; i++) {
			const entry = document.elementFromPoint(x + width / 2, y + height / 4).closest(".entry");
			const before = entry.getBoundingClientRect().top;
			log.scrollTop -= 400;
			for (let settling = 0; settling < 4; settling++) {
				await new Promise(requestAnimationFrame);
				await frame();
			}
			worst = Math.max(worst, Math.abs(entry.getBoundingClientRect().top - before - 400));
		}
		return worst > 2 ? worst : ""`)
	if jump != "" {
		t.Errorf("the text jumped by %s pixels as earlier entries came in", jump)
	}
	w.Click(ui.Button("Go to the latest"))
	w.See(fmt.Sprint("Entry ", messages))
}

func fillThread(t testing.TB, dirs home.Dirs, dir string, messages int) {
	st, err := store.Open(dirs.Data)
	projecttest.Must(t, err)
	defer st.Close()
	project, err := st.AddProject(dir)
	projecttest.Must(t, err)
	thread := store.Thread{
		ID: store.NewID(), ProjectID: project.ID, Title: fmt.Sprint(messages, " messages"),
		Kind: store.Chat, Access: store.AccessAsk, Folder: dir,
	}
	projecttest.Must(t, st.SaveThread(thread))
	for i := 1; i <= messages; i++ {
		payload, _ := json.Marshal(store.Message{Text: fmt.Sprint("Entry ", i, strings.Repeat(" with `code` and more words", i%7))})
		_, err := st.AddEntry(thread.ID, []string{"reply", "message"}[i%2], payload)
		projecttest.Must(t, err)
	}
}

var complain = ui.InApp(func(_ context.Context, app *core.App, text string) (struct{}, error) {
	threads.Troubled.Publish(app.Bus, text)
	return struct{}{}, nil
})

var attach = ui.InApp(func(_ context.Context, app *core.App, label string) (struct{}, error) {
	return struct{}{}, app.Threads.Attach(app.Threads.List()[0].ID, store.Attachment{Kind: "file", Label: label})
})

func TestTheSmallestWindowHidesNothing(t *testing.T) {
	t.Parallel()
	w := ui.Open(t, ui.Options{Project: t.TempDir(), Agent: scripted.NewAgent(t), Size: image.Pt(800, 500)})
	if address := w.Box(addressBar); address.Dx() < 200 {
		t.Errorf("the address has %d pixels", address.Dx())
	}

	if tab, button := w.Box(ui.Role("tab", "Context")), w.Box(ui.Button("Fill the window")); tab.Overlaps(button) || button.Max.X > 800 {
		t.Errorf("the last tab is at %v, and the button beside it at %v", tab, button)
	}

	t.Log("the latest chip is in view")
	for i := range 8 {
		attach.Call(w, fmt.Sprint("A file with a long name, number ", i))
	}
	if chip, box := w.Box(ui.Target{Selector: ".chip", Text: "number 7"}), w.Box(ui.CSS(".composer .chips")); !chip.In(box.Inset(-1)) {
		t.Errorf("the chip is at %v, outside %v", chip, box)
	}

	t.Log("toasts leave the message box clear")
	for i := range 3 {
		complain.Call(w, fmt.Sprint(i, strings.Repeat(" A long complaint.", 40)))
		w.See(fmt.Sprint(i, " A long complaint."))
	}
	w.Screenshot("toasts")
	if toasts, box := w.Box(ui.CSS(".toasts")), w.Box(ui.CSS(".composer")); toasts.Overlaps(box) || toasts.Min.Y < 0 {
		t.Errorf("the toasts are at %v, and the message box at %v", toasts, box)
	}
}
