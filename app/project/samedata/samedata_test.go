package samedata

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
)

func nothing(context.Context) error { return nil }

// The test binary stands in for another Porthole process: it begins a round, says so, and ends it when interrupted.
func TestMain(m *testing.M) {
	dir := os.Getenv("ROUND_IN")
	if dir == "" {
		os.Exit(m.Run())
	}
	err := New(os.Getenv("ROUND_DATA")).Round(context.Background(), dir, "", Trusted, func(ctx context.Context) error {
		fmt.Println("begun")
		<-ctx.Done()
		return context.Cause(ctx)
	})
	if !errors.Is(err, ErrInterrupted) {
		os.Exit(1)
	}
}

// An app holds its database open throughout, as a dev server does.
type app struct {
	t         *testing.T
	dir, data string
	keeper    Keeper
	query     func(statement string) string
}

func newApp(t *testing.T, dir string, query func(string) string) app {
	data := t.TempDir()
	query("CREATE TABLE orders (name text); INSERT INTO orders VALUES ('mine')")
	return app{t, dir, data, New(data), query}
}

func sqliteApp(t *testing.T, journal string) app {
	dir := pt.New(t, pt.Files{project.ConfigFile: `{"data": {"sqlite": "my #1 db?.sqlite"}}`})
	db, err := sql.Open("sqlite", fileURI(filepath.Join(dir, "my #1 db?.sqlite"), "_pragma=busy_timeout(30000)&_pragma=journal_mode("+journal+")"))
	pt.Must(t, err)
	t.Cleanup(func() { db.Close() })
	return newApp(t, dir, func(statement string) (value string) {
		if err := db.QueryRow(statement).Scan(&value); err != nil && !errors.Is(err, sql.ErrNoRows) {
			t.Error(err)
		}
		return value
	})
}

func (a app) order(name string) { a.query("INSERT INTO orders VALUES ('" + name + "')") }

func (a app) expect(want string) {
	a.t.Helper()
	if got := a.query("SELECT string_agg(name, ' ') FROM orders"); got != want {
		a.t.Errorf("the orders are %q, want %q", got, want)
	}
}

func (a app) round(work func()) {
	if err := a.keeper.Round(a.t.Context(), a.dir, "", Trusted, func(context.Context) error { work(); return nil }); err != nil {
		a.t.Error(err)
	}
}

func (a app) only(state State) Round {
	a.t.Helper()
	rounds := a.keeper.Rounds()
	if len(rounds) != 1 || rounds[0].State != state {
		a.t.Fatalf("want one round that is %s, got %+v", state, rounds)
	}
	return rounds[0]
}

func (a app) roundInAnotherProcess() *exec.Cmd {
	cmd := exec.CommandContext(a.t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "ROUND_IN="+a.dir, "ROUND_DATA="+a.data)
	out, err := cmd.StdoutPipe()
	pt.Must(a.t, errors.Join(err, cmd.Start()))
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "begun\n" {
		a.t.Fatalf("the other process says %q", line)
	}
	return cmd
}

func (a app) restoresAndUndoes() {
	a.round(func() {
		a.order("replayed")
		a.query("ALTER TABLE orders ADD COLUMN note text")
	})
	a.expect("mine")
	a.order("later") // which fits only the restored schema

	pt.Must(a.t, a.keeper.Recover(a.t.Context(), a.only(Restored).ID, Trusted))
	a.expect("mine replayed")
	pt.Must(a.t, a.keeper.Recover(a.t.Context(), a.only(Restored).ID, Trusted))
	a.expect("mine later")
}

func TestSQLiteIsRestoredAndUndone(t *testing.T) {
	for _, journal := range []string{"wal", "delete"} {
		t.Run(journal, func(t *testing.T) {
			a := sqliteApp(t, journal)
			if a.round(func() {}); len(a.keeper.Rounds()) != 0 {
				t.Error("a round that wrote nothing left something to undo")
			}
			a.restoresAndUndoes()
			if got := a.query("PRAGMA integrity_check") + " " + a.query("PRAGMA journal_mode"); got != "ok "+journal {
				t.Errorf("the database is now %q", got)
			}
		})
	}
}

func TestWhatVerifyDisplacedIsSoonDropped(t *testing.T) {
	a := sqliteApp(t, "wal")
	now, yesterday := time.Now().UnixMilli(), time.Now().Add(-keptForOfVerify-time.Minute).UnixMilli()
	pt.Must(t, os.MkdirAll(a.keeper.dir, 0o700))
	for _, round := range []Round{
		{ID: "a replay", Dir: a.dir, At: yesterday},
		{ID: "old", Dir: a.dir, At: yesterday, Verify: true},
		{ID: "of a worktree that is gone", Dir: filepath.Join(a.dir, "gone"), At: now, Verify: true},
		{ID: "too large", Dir: a.dir, At: now - 2, Verify: true},
		{ID: "the latest", Dir: a.dir, At: now - 1, Verify: true},
	} {
		round.State, round.Data.SQLite = Restored, "other.sqlite"
		file := a.keeper.path(round.ID, displacedFile)
		pt.Must(t, errors.Join(a.keeper.write(round), os.WriteFile(file, nil, 0o600), os.Truncate(file, keptBytesOfVerify/2+1)))
	}
	a.round(func() { a.order("replayed") })
	left, _ := filepath.Glob(a.keeper.path("[a-z]* *", displacedFile))
	if all, _ := filepath.Glob(a.keeper.path("*", displacedFile)); len(all) != 3 || len(left) != 2 || !strings.Contains(left[0], "a replay") || !strings.Contains(left[1], "the latest") {
		t.Errorf("these are left: %q", all)
	}
}

func TestRoundsRunOneAtATime(t *testing.T) {
	a := sqliteApp(t, "wal")
	var rounds sync.WaitGroup
	for i := range 6 {
		rounds.Go(func() {
			a.round(func() {
				a.order(fmt.Sprint(i))
				a.expect(fmt.Sprint("mine ", i))
			})
		})
	}
	rounds.Wait()
	a.expect("mine")
}

func TestPersonEndsAnotherProcessRound(t *testing.T) {
	a := sqliteApp(t, "wal")
	other := a.roundInAnotherProcess()
	a.order("replayed")

	waiting, cancel := context.WithTimeout(t.Context(), 5*pollInterval)
	defer cancel()
	if err := a.keeper.Round(waiting, a.dir, "", Trusted, nothing); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second round did not wait: %v", err)
	}

	pt.Must(t, a.keeper.Interrupt(t.Context(), a.only(Running)))
	a.order("typed")
	pt.Must(t, other.Wait())
	a.expect("mine typed")
}

func crashedInRound(t *testing.T) app {
	a := sqliteApp(t, "wal")
	other := a.roundInAnotherProcess()
	a.order("replayed")
	pt.Must(t, other.Process.Kill())
	_ = other.Wait()
	return a
}

func TestDecliningTheOfferCanBeUndone(t *testing.T) {
	a := crashedInRound(t)
	pt.Must(t, a.keeper.Dismiss(a.only(CutShort).ID))
	a.expect("mine replayed")
	pt.Must(t, a.keeper.Recover(t.Context(), a.only(Restored).ID, Trusted))
	a.expect("mine")
}

func TestRoundCutShortIsOffered(t *testing.T) {
	a := crashedInRound(t)
	pt.Must(t, a.keeper.Recover(t.Context(), a.only(CutShort).ID, Trusted))
	a.expect("mine")
	a.only(Restored)
}

func TestCommandsThatCannotBeReliedOn(t *testing.T) {
	round := func(snapshot string, allow Allow) (Keeper, string, error) {
		dir := pt.New(t, pt.Files{project.ConfigFile: fmt.Sprintf(`{"data": {"snapshot": %q, "restore": "echo no space; false"}}`, snapshot)})
		keeper := New(t.TempDir())
		return keeper, dir, keeper.Round(t.Context(), dir, "", allow, nothing)
	}
	refusal := errors.New("not trusted")
	if _, dir, err := round("touch ran", func(context.Context, []project.Command) error { return refusal }); !errors.Is(err, refusal) || len(project.Match(dir, []string{"ran"})) > 0 {
		t.Errorf("an untrusted command ran: %v", err)
	}
	if keeper, _, err := round("true", Trusted); err == nil || !strings.Contains(err.Error(), "wrote nothing") || len(keeper.Rounds()) > 0 {
		t.Errorf("a missing snapshot gave %v", err)
	}
	keeper, _, err := round(`date +%N > "$PORTHOLE_SNAPSHOT"`, Trusted)
	if err == nil || !strings.Contains(err.Error(), "no space") || keeper.Rounds()[0].State != CutShort {
		t.Errorf("a failed restore gave %v and left %+v", err, keeper.Rounds())
	}
}
