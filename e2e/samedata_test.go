package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/journeys"
)

// The journey writes a note, then waits for something that never comes.
const endlessJourney = `{"version": 1, "name": "Endless", "description": "Writes and waits.", "steps": [
	{"action": "open", "url": "/note?by=replay"}, {"action": "expect", "text": "Never", "timeout": 120000}]}`

func TestReplayNeverCostsThePersonTheirData(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "notes.db")
	db, err := sql.Open("sqlite", file+"?_pragma=busy_timeout(30000)&_pragma=journal_mode(wal)")
	pt.Must(t, err)
	defer db.Close()
	_, err = db.Exec("CREATE TABLE notes (author); INSERT INTO notes VALUES ('earlier')")
	pt.Must(t, err)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/note" {
			if _, err := db.Exec("INSERT INTO notes VALUES (?)", r.FormValue("by")); err != nil {
				t.Error(err)
			}
		}
		_, _ = io.WriteString(w, `<title>Notes</title><button style="position: fixed; inset: 0; width: 100%"
			onmousedown="fetch('/note?by=person', {method: 'POST'})">Write</button>`)
	}))
	defer site.Close()
	pt.Write(t, dir, pt.Files{
		project.ConfigFile:                fmt.Sprintf(`{"servers": [{"url": %q}], "data": {"sqlite": "notes.db"}}`, site.URL),
		".porthole/journeys/endless.json": endlessJourney,
	})
	awaitNotes := func(want string) {
		t.Helper()
		pt.Await(t, "the notes are by "+want, func() bool { return queryOne(t, file, "SELECT group_concat(author, ', ') FROM notes") == want })
	}
	w := ui.Open(t, ui.Options{Project: dir})
	stepInPane.Call(w, journeys.Step{Action: journeys.Open, URL: site.URL})
	notice := ui.Text("Your data is put back afterwards")
	replay := func() *exec.Cmd {
		run := w.Command(ui.Binary(t), "run", "--project", dir, "--base-url", site.URL)
		pt.Must(t, run.Start())
		t.Cleanup(func() { _ = run.Process.Kill(); _ = run.Wait() })
		w.Await(notice)
		return run
	}

	t.Log("the person's click ends another process's replay, and lands after the restore")
	run := replay()
	awaitNotes("earlier, replay")
	w.Screenshot("data-notice")
	w.ClickAt(ui.Centre(w.PageBox(ui.Button("Write"))))
	if err := run.Wait(); run.ProcessState.ExitCode() != 2 {
		t.Errorf("the interrupted run ended with %v", err)
	}
	awaitNotes("earlier, person")
	w.Gone(notice)

	t.Log("a crash is offered at the next start, and the restore can be undone")
	run = replay()
	awaitNotes("earlier, person, replay")
	w.Quit()
	pt.Must(t, run.Process.Kill())
	w.Restart()
	w.See("A replay did not put your data back")
	w.Screenshot("data-recovery")
	w.Click(ui.Button("Restore"))
	awaitNotes("earlier, person")
	w.Click(ui.Role("tab", "Context"))
	w.Click(ui.In(ui.Target{Selector: ".row", Text: "You restored data"}, ui.Button("Undo")))
	awaitNotes("earlier, person, replay")
}
