package checkpoints

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	pt "porthole/app/project/projecttest"
	"porthole/internal/leaktest"
)

// undoArgument makes the test binary an undo that can be killed.
const undoArgument = "-undo"

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == undoArgument {
		if _, err := (History{os.Args[2], os.Args[3], "thread"}).Apply(context.Background(), Request{Turn: 1}); err != nil {
			log.Fatal(err)
		}
		return
	}
	leaktest.Main(m)
}

type folder struct {
	History
	t *testing.T
}

func newFolder(t *testing.T, setUp string) folder {
	f := folder{History{t.TempDir(), t.TempDir(), "thread"}, t}
	f.sh(setUp)
	return f
}

func (f folder) sh(script string) {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", "umask 022; "+script)
	cmd.Dir, cmd.Env = f.Dir, []string{"PATH=" + os.Getenv("PATH"), "EMAIL=t@example.com", "GIT_AUTHOR_NAME=T", "GIT_COMMITTER_NAME=T"}
	if out, err := cmd.CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (f folder) turn(work func()) *Turn {
	f.t.Helper()
	pt.Must(f.t, f.Begin(f.t.Context(), "Do it", nil))
	work()
	turn, err := f.End(f.t.Context(), "")
	pt.Must(f.t, err)
	return turn
}

func (f folder) shellTurn(script string) *Turn { return f.turn(func() { f.sh(script) }) }

func (f folder) apply(request Request) Plan {
	f.t.Helper()
	plan, err := f.Apply(f.t.Context(), request)
	pt.Must(f.t, err)
	return plan
}

// contents describes every file, .git's too, and each empty folder.
func (f folder) contents() map[string]string {
	found := map[string]string{}
	pt.Must(f.t, filepath.WalkDir(f.Dir, func(full string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(f.Dir, full)
		info, _ := entry.Info()
		if target, err := os.Readlink(full); err == nil {
			found[name] = "link to " + target
		} else if inside, _ := os.ReadDir(full); entry.IsDir() && len(inside) == 0 && name != "." {
			found[name] = "empty folder"
		} else if info.Size() > largestFile {
			found[name] = fmt.Sprint(info.Size(), " bytes")
		} else if content, err := os.ReadFile(full); err == nil {
			found[name] = fmt.Sprintf("%o %s", info.Mode(), content)
		}
		return nil
	}))
	return found
}

func (f folder) expect(what string, want map[string]string) {
	f.t.Helper()
	got := f.contents()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want)))))) {
		if got[name] != want[name] {
			f.t.Errorf("%s, %q is %q, want %q", what, name, got[name], want[name])
		}
	}
	if f.t.Failed() {
		f.t.FailNow()
	}
}

func TestATurnIsUndoneAndRedoneExactly(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, turn, shown string }{
		"no repository": {"echo 1 > a; echo 2 > b; seq 30 > c; mkdir empty", "echo 3 > a; rm b; mkdir -p d/e; mv c d/e/c; echo 4 > empty/n", "modified a +1 -1; deleted b +0 -1; renamed d/e/c +0 -0; added empty/n +1 -0"},
		"a repository with staged work and a stash": {
			"git init -q; echo 1 > a; git add a; git commit -qm 1; echo 2 > a; git stash -q; echo 3 > a; git add a; echo 4 > a", "echo 5 > a", "modified a +1 -1",
		},
		"line ends and filters": {
			`git init -q; git config filter.x.clean 'touch ran'; echo '* text=auto eol=lf ident filter=x' > .gitattributes; printf '$Id: 1 $\r\nb\r\n' > a`, `printf 'c\n' > a`, "modified a +1 -2",
		},
		"modes":               {"echo 1 > a; echo 2 > key; chmod 600 key; echo 3 > b", "chmod +x a; rm key; chmod 640 b", "modified a +0 -0; modified b +0 -0; deleted key +0 -1"},
		"links":               {"echo 1 > a; ln -s a l; ln -s /nowhere m", "rm a l; ln -s m a; echo 2 > l", "modified a +1 -1; modified l +1 -1"},
		"files and folders":   {"echo 1 > a; mkdir b; echo 2 > b/c", "rm -r a b; mkdir a; echo 3 > a/x; echo 4 > b", "deleted a +0 -1; added a/x +1 -0; added b +1 -0; deleted b/c +0 -1"},
		"a folder to a link":  {"mkdir a b; echo 1 > a/x; echo 2 > b/x", "rm -r a; ln -s b a", "added a +1 -0; deleted a/x +0 -1"},
		"a nested repository": {"git init -q; git init -q sub; echo 1 > sub/a", "echo 2 > sub/a", "modified sub/a +1 -1"},
		"newly ignored":       {"echo 1 > a", "echo a > .gitignore; echo 2 > a", "added .gitignore +1 -0; modified a +1 -1"},
		"odd names":           {`printf '\0\1' > "$(printf -- '-a "b\n\377')"`, `for f in ./-*; do printf '\0\2' > "$f"; done; echo 1 > ':(x)*'`, "modified -a \"b\n\xff +0 -0; added :(x)* +1 -0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, c.before)
			before := f.contents()
			turn := f.shellTurn(c.turn)
			var shown []string
			for _, file := range turn.Files {
				shown = append(shown, fmt.Sprintf("%s %s +%d -%d", file.Status, file.Path, file.Added, file.Removed))
			}
			if got := strings.Join(shown, "; "); got != c.shown {
				t.Errorf("the turn shows %q, want %q", got, c.shown)
			}
			after := f.contents()
			undo := f.apply(Request{Turn: turn.Number})
			f.expect("after the undo", before)
			f.apply(Request{Redo: undo.Undo})
			f.expect("after the redo", after)
		})
	}
}

func TestWhatIsThePersonsStays(t *testing.T) {
	t.Parallel()
	// want leads from the folder before the undo to the one after it.
	for name, c := range map[string]struct{ before, turn, later, want, left string }{
		"an edit elsewhere in the file": {"seq 9 > a", "seq 10 > a", "seq 0 10 > a; chmod 600 a", "seq 0 9 > a", ""},
		"an edit of the same line":      {"echo 1 > a; echo 1 > b", "echo 2 > a; echo 2 > b", "echo 3 > a", "echo 1 > b", "a: later edits touch the same lines"},
		"an edit of a new file":         {"", "echo 1 > a", "echo 2 >> a", "", "a: it was edited later"},
		"a file in a new folder":        {"", "mkdir d; echo 1 > d/a", "echo 2 > d/b", "rm d/a", ""},
		"a deletion":                    {"echo 1 > a", "echo 2 > a", "rm a", "", "a: it has been deleted or moved"},
		"a folder in a file's place":    {"echo 1 > a", "rm a", "mkdir a; echo 2 > a/b", "", "a: another file or folder is in its way"},
		"a link in a folder's place":    {"mkdir a b; echo 1 > a/x", "rm -r a", "ln -s b a", "", "a/x: another file or folder is in its way"},
		"a file no longer ignored":      {"echo .env > .gitignore; echo 1 > .env", ": > .gitignore", "", "echo .env > .gitignore", ".env: it was an ignored file before the turn"},
		"an ignored file, moved":        {"echo .env > .gitignore; echo 1 > .env", "mv .env env", "", "", "env: it was moved here from an ignored file"},
		"large files":                   {"truncate -s 21M a; echo 1 > b", "echo 1 > a; truncate -s 22M b", "", "", "a: it is larger than 20 MB; b: it is larger than 20 MB"},
		"a database":                    {`printf 'SQLite format 3\0' > a.db; echo 1 > a.db-wal`, "echo 2 >> a.db; rm a.db-wal; echo 3 > b.db", "", "rm b.db", "a.db: it is a database, which a server may have open"},
		"a file that has grown large":   {"echo 1 > a", "echo 2 > a", "truncate -s 21M a", "", "a: it is too large to keep, or no ordinary file"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, c.before)
			turn := f.shellTurn(c.turn)
			f.sh(c.later)
			var left []string
			for _, each := range f.apply(Request{Turn: turn.Number}).Left {
				left = append(left, each.Path+": "+each.Why)
			}
			if got := strings.Join(left, "; "); got != c.left {
				t.Errorf("left %q, want %q", got, c.left)
			}
			f.expect("after the undo", newFolder(t, strings.Join([]string{c.before, c.turn, c.later, c.want}, "\n")).contents())
		})
	}
}

func TestOneFileGoingBackAndWhatTheAgentHears(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "echo 0 > a; echo 0 > b")
	start := f.contents()
	f.shellTurn("echo 1 > a; echo 1 > b")
	if turn := f.shellTurn("touch a"); turn != nil {
		t.Errorf("a turn that changed nothing has %v", turn.Files)
	}
	f.shellTurn("echo 3 > a")
	f.apply(Request{Turn: 1, Paths: []string{"b"}})
	if files, err := f.Diff(t.Context(), 0); err != nil || len(files) != 1 || files[0].Hunks != "@@ -1 +1 @@\n-0\n+3\n" {
		t.Errorf("the thread's diff is %v, %v", files, err)
	}
	f.turn(func() {
		if _, err := f.Apply(t.Context(), Request{Turn: 1}); !errors.Is(err, ErrInTurn) {
			t.Errorf("an undo during a turn: %v", err)
		}
	})

	// Another thread's checkpoints go, and these stay.
	other := folder{History{f.Dir, f.Store, "other"}, t}
	other.shellTurn("echo 4 > c")
	other.sh("rm c")
	pt.Must(t, other.Forget(t.Context()))
	f.apply(Request{Turn: 1, Later: true})
	f.apply(Request{Redo: 2})
	f.apply(Request{Turn: 1, Later: true})
	f.expect("after going back", start)

	var heard string
	for range 2 {
		pt.Must(t, f.Tell(t.Context(), func(news string) error { heard += news; return nil }))
	}
	want := `I undid a part of your turn for my message "Do it". Those changes are gone from: b.
I undid your turn for my message "Do it", and all later turns. Those changes are gone from: a.
Read those files again before you edit them, and do not bring back what is undone unless I ask.`
	if heard != want {
		t.Errorf("the agent heard:\n%s", heard)
	}
	pt.Must(t, f.Forget(t.Context()))
	if _, err := os.Stat(f.Store); err == nil {
		t.Error("the store outlasts its last thread")
	}
}

func TestAnEditAfterAKillIsNotTheTurns(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "echo 0 > agents; echo 0 > persons")
	pt.Must(t, f.Begin(t.Context(), "Do it", nil))
	f.sh("echo 1 > agents; touch " + f.repository() + "/index.lock")
	written, err := os.Stat(filepath.Join(f.Dir, "agents"))
	pt.Must(t, err)
	// The last moment at which the agent could have written is when it did.
	pt.Must(t, os.Chtimes(f.pulseFile(), time.Time{}, written.ModTime().Add(-afterPulse)))
	pt.Await(t, "the person's edit has a later time", func() bool {
		f.sh("echo 1 > persons")
		edited, _ := os.Stat(filepath.Join(f.Dir, "persons"))
		return edited.ModTime().After(written.ModTime())
	})
	turn, err := f.Recover(t.Context())
	pt.Must(t, err)
	f.apply(Request{Turn: turn.Number})
	f.expect("after the undo", map[string]string{"agents": "644 0\n", "persons": "644 1\n"})
}

func TestAKilledUndoIsFinished(t *testing.T) {
	t.Parallel()
	const count = 120
	for _, killAt := range []int{-1, 0, count / 2} {
		f := newFolder(t, fmt.Sprintf("for i in $(seq 1000 %d); do seq $i 1200 > f$i; done", 999+count))
		want := f.contents()
		f.shellTurn("for f in f*; do echo agent >> $f; done")
		turned := f.contents()
		self, err := os.Executable()
		pt.Must(t, err)
		undo := exec.Command(self, undoArgument, f.Dir, f.Store)
		pt.Must(t, undo.Start())
		name := fmt.Sprint("f", 1000+killAt)
		for reached, deadline := false, time.Now().Add(time.Minute); !reached && time.Now().Before(deadline); {
			state, _ := f.Read()
			content, _ := os.ReadFile(filepath.Join(f.Dir, name))
			reached = killAt < 0 && (state.Pending != nil || len(state.Undos) > 0) || "644 "+string(content) == want[name]
		}
		_ = undo.Process.Kill()
		_ = undo.Wait()

		for name, got := range f.contents() {
			if name != partial && got != want[name] && got != turned[name] {
				t.Fatalf("the kill left %s half written: %q", name, got)
			}
		}
		last := fmt.Sprint("f", 999+count)
		f.sh("echo person > " + last)
		want[last], turned[last] = "644 person\n", "644 person\n"
		_, err = f.Recover(t.Context())
		pt.Must(t, err)
		f.expect("after the next start", want)
		f.apply(Request{Redo: 1})
		f.expect("after the redo", turned)
	}
}
