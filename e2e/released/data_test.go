//go:build full

package released

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"porthole/app/core"
	"porthole/app/home"
	pt "porthole/app/project/projecttest"
	"porthole/app/settings"
	"porthole/app/store"
	"porthole/browserpane"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys"
)

// The window of 0.1.0 wrote folders.tar.gz for a project in /mnt/notes, whose site had this address. Its local storage
// is kept by that address, and its trust by that path, so the test has to use both.
const notesAddress = "localhost:10417"

const notesPage = `<!doctype html><html lang="en"><title>Notes</title><p>Cookie of %s</p><p id="kept"></p>
<button onclick="said.textContent = 'Written'">Write</button><p id="said"></p><script>kept.textContent = "Storage of " + localStorage.who</script>`

func serveNotes(t *testing.T) {
	listener, err := net.Listen("tcp", strings.Replace(notesAddress, "localhost", "127.0.0.1", 1))
	pt.Must(t, err)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who := "nobody"
		if cookie, err := r.Cookie("who"); err == nil {
			who = cookie.Value
		}
		fmt.Fprintf(w, notesPage, who)
	})}
	go server.Serve(listener) //nolint:errcheck // it runs until it is closed
	t.Cleanup(func() { server.Close() })
}

func rows(t *testing.T, file, query string) (all []string) {
	t.Helper()
	db, err := sql.Open("sqlite", file+"?_pragma=busy_timeout(30000)")
	pt.Must(t, err)
	defer db.Close()
	found, err := db.Query(query)
	pt.Must(t, err)
	for found.Next() {
		var row string
		pt.Must(t, found.Scan(&row))
		all = append(all, row)
	}
	pt.Must(t, found.Err())
	return all
}

type stored struct {
	Settings settings.Settings
	Profiles []browserpane.ProfileInfo
	Threads  []string
}

var readStored = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (s stored, _ error) {
	pane, err := ui.SelectedPane(app)
	if err != nil {
		return s, err
	}
	s.Settings, s.Profiles = app.Settings.Get(), app.Shared.Browser.Profiles()
	for _, thread := range app.Threads.List() {
		s.Threads = append(s.Threads, fmt.Sprint(thread.Title, " ", thread.Kind == store.Chat))
	}
	return s, pane.UseProfile("admin")
})

func TestTheDataFolderOfTheFirstReleaseOpens(t *testing.T) {
	t.Parallel()
	serveNotes(t)
	folders := t.TempDir()
	unpack := func(into string, args ...string) {
		pt.Must(t, exec.Command("tar", append([]string{"-xf", "testdata/0.1.0/folders.tar.gz", "-C", into}, args...)...).Run())
	}
	unpack(folders)
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Expect("Not sent yet")
		if draft := turn.Tool("journey_draft", `{}`); len(turn.Images) != 1 || !strings.Contains(draft, `"hover"`) {
			turn.Fatalf("got %d pictures, and the journey's draft is %s", len(turn.Images), draft)
		}
		// Not turn.Edit, since only the app sees this folder at /mnt.
		if err := os.WriteFile(filepath.Join(folders, "notes/heading.txt"), []byte("Our notes"), 0o644); err != nil {
			turn.Fatalf("%v", err)
		}
	})
	w := ui.Open(t, ui.Options{
		Through: []string{"unshare", "--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" /mnt && exec "$@"`, folders},
		Prepare: func(dirs home.Dirs) {
			unpack(dirs.Data, "--strip-components=1", "data")
			ui.AddAgent(t, dirs, agent)
		},
	})

	t.Log("every card shows, with its pictures")
	w.See("Shell: script", "Thought", "1 of 1 done", "heading.txt", "Tried it in the browser: 4 steps", "Saved the journey “Write a note”",
		"Ann's notes", "抹茶", "This turn added the journey", "Checks passed", "Journey passed: Write a note", "1 region changed", "The model is away")
	pt.Await(t, "the pictures have loaded", func() bool {
		return w.Script(`return document.images.length >= 4 && [...document.images].every((i) => { i.loading = "eager"; return i.naturalWidth > 0 })`) == "true"
	})
	w.AwaitValue(ui.MessageBox, "Not sent yet")
	w.Screenshot("released-data")
	const entries = "SELECT thread_id || kind || payload FROM entries UNION ALL SELECT tool || summary FROM audit UNION ALL SELECT result FROM journey_results"
	then, now := rows(t, filepath.Join(folders, "data/porthole.db"), entries), rows(t, filepath.Join(w.Home, "porthole.db"), entries)
	if len(then) < 20 || !slices.Equal(then, now) {
		t.Errorf("the rows were\n%q\nand are\n%q", then, now)
	}

	t.Log("the snapshot of a replay that was killed is restored")
	w.See("A replay did not put your data back")
	w.Click(ui.Button("Restore"))
	pt.Await(t, "the killed replay's note has gone", func() bool {
		return slices.Equal(rows(t, filepath.Join(folders, "notes/notes.db"), "SELECT text FROM notes"), []string{"earlier", "replayed"})
	})

	t.Log("each profile is still signed in")
	w.PageBox(ui.Text("Cookie of Ann"))
	w.PageBox(ui.Text("Storage of Ann"))
	s := readStored.Call(w, struct{}{})
	w.PageBox(ui.Text("Cookie of Zoe"))
	w.PageBox(ui.Text("Storage of Zoe"))
	if got, want := fmt.Sprint(s.Settings.AllowedHosts, s.Settings.FixAttempts, s.Profiles, s.Threads),
		"[notes.internal] 1 [{admin The owner, Zoë false}] [Shell: script false Reword the heading true]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	t.Log("the thread goes on with its drafts, its switch and its trust")
	w.Click(ui.MessageBox)
	w.Press("Enter")
	for _, line := range []string{"Checks passed", "Journey passed: Write a note"} {
		w.Do(journeys.Step{Action: journeys.Expect, Target: ui.Target{Selector: ".turn-line", Text: line}, Count: new(2)})
	}
}
