//go:build soak

package soak

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
)

// Three in five kills are of a command, and the rest of the window.
func commandKills() int { return *killCount * 3 / 5 }

// moments chooses when to kill, as a seeded share of how long the work took when it was left alone.
type moments struct{ *rand.Rand }

func newMoments(engine string) moments {
	return moments{rand.New(rand.NewPCG(*seed, uint64(len(engine))))}
}

func (m moments) within(whole time.Duration) <-chan time.Time {
	return time.After(time.Duration(m.Float64() * float64(whole)))
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// freeze stops a process that is about to be killed, so that it can start nothing that the returned family would miss.
func freeze(pid int) ui.Family {
	_ = syscall.Kill(pid, syscall.SIGSTOP) // it may just have ended
	return ui.FamilyOf(pid)
}

// files returns all of the project but its database.
func (c *club) files() pt.Files {
	c.t.Helper()
	files := pt.Files{}
	pt.Must(c.t, fs.WalkDir(os.DirFS(c.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, "club.db") {
			return err
		}
		content, err := os.ReadFile(filepath.Join(c.dir, name))
		files[name] = string(content)
		return err
	}))
	return files
}

func (c *club) wantFiles(when string, want pt.Files) {
	c.t.Helper()
	if got := c.files(); !maps.Equal(got, want) {
		c.t.Fatalf("%s, the files are\n%q\nand not\n%q", when, got, want)
	}
}

func TestKillsOfCommands(t *testing.T) {
	inEachEngine(t, commandKills(), func(t *testing.T, engine string, count int) {
		c, home, moment := newClub(t, engine), newHome(t), newMoments(engine)
		files := c.files()
		commands := []struct {
			args, says string
			takes      time.Duration
		}{
			{args: "run", says: "1 passed"},
			{args: "verify --baseline", says: "Recorded a baseline of 2 pages and 1 journey"},
			{args: "verify", says: "Nothing changed on 2 pages and 1 journey"},
		}
		leaveAlone := func(i int) {
			commands[i].takes = timed(func() {
				if out, err := porthole(t, home, c.dir, strings.Fields(commands[i].args)...).CombinedOutput(); err != nil || !strings.Contains(string(out), commands[i].says) {
					t.Fatalf("porthole %s: %v\n%s", commands[i].args, err, out)
				}
			})
		}
		for i := range commands {
			leaveAlone(i)
		}
		offered := 0
		for kills := 0; kills < count; {
			i := []int{0, 2, 0, 1}[kills%4]
			cmd := porthole(t, home, c.dir, strings.Fields(commands[i].args)...)
			began, ended := time.Now(), make(chan error, 1)
			pt.Must(t, cmd.Start())
			go func() { ended <- cmd.Wait() }()
			select {
			case err := <-ended:
				pt.Must(t, err)
				commands[i].takes = time.Since(began)
				continue
			case <-moment.within(commands[i].takes):
			}
			family := freeze(cmd.Process.Pid)
			_ = cmd.Process.Kill()
			if err := <-ended; err != nil && !cmd.ProcessState.Exited() {
				kills++
			}
			family.AwaitEnd(t)
			offered += c.wantDataBack(home)
			c.wantFiles("after a kill of "+commands[i].args, files)
			if i == 1 {
				leaveAlone(2) // the baseline is still whole
			}
		}
		leaveAlone(0)
		leaveAlone(2)
		t.Logf("%d kills of run and verify, %d of them while the data was in use", count, offered)
	})
}
