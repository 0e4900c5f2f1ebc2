package faults

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/coder/acp-go-sdk"

	"porthole/app/home"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys/journeytest"
)

// mountDisk puts a small file system on dir.
func mountDisk(t *testing.T, dir string) {
	t.Helper()
	if err := syscall.Mount("none", dir, "tmpfs", 0, "size=32m,mode=700"); err != nil {
		t.Fatalf("this test needs user namespaces, to mount a small disk: %v", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
}

// fillDisk uses up the disk that dir is on, and returns the function that frees it.
func fillDisk(t *testing.T, dir string) (free func()) {
	t.Helper()
	filler := filepath.Join(dir, "filler")
	if err := os.WriteFile(filler, make([]byte, 32<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	return func() { pt.Must(t, os.Remove(filler)) }
}

func read(t *testing.T, dir, file string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, file))
	pt.Must(t, err)
	return string(content)
}

func TestAFullDiskLosesNoMessage(t *testing.T) {
	t.Parallel()
	scripted.Isolated(t, func(t *testing.T) {
		underway, full := make(chan struct{}), make(chan struct{})
		chat := scripted.NewAgent(t, func(turn *scripted.Turn) {
			turn.Update(acp.UpdatePlan(acp.PlanEntry{Content: "Boil water"}))
			turn.Say("Said before.")
			close(underway)
			turn.Await(full)
			turn.Edit("notes.txt", "tea")
			turn.Update(acp.UpdatePlan(acp.PlanEntry{Content: "Pour it"}))
			turn.Say("Said on a full disk.")
		}, func(turn *scripted.Turn) {
			turn.Expect("Second message")
			turn.Say("Said afterwards.")
		})
		w := ui.Open(t, ui.Options{Project: t.TempDir(), Prepare: func(dirs home.Dirs) {
			mountDisk(t, dirs.Data)
			ui.AddAgent(t, dirs, chat)
		}})
		w.Send("First message")
		<-underway
		w.See("Said before.")
		free := fillDisk(t, w.Home)
		close(full)
		w.AwaitIdle()

		w.Send("Second message")
		w.See("The message was not sent: the disk is full. Free some space, then send it again.")
		w.Screenshot("full-disk")
		w.AwaitValue(ui.MessageBox, "Second message")

		free()
		w.See("Said on a full disk.")
		w.Send("Second message")
		w.See("Said afterwards.")
		w.AwaitIdle()
		w.Restart()
		w.See("First message", "Said before.", "Said on a full disk.", "Second message", "Said afterwards.")
		w.See("Pour it")
		w.Gone(ui.Text("Boil water")) // the plan was updated in its place
	})
}

func TestAProjectThatCannotBeWrittenKeepsItsJourneyAndTheDraft(t *testing.T) {
	t.Parallel()
	scripted.Isolated(t, func(t *testing.T) {
		site, disk := startSite(t), t.TempDir()
		mountDisk(t, disk)
		project := filepath.Join(disk, "project")
		pt.Must(t, os.Mkdir(project, 0o755))
		w := ui.Open(t, ui.Options{Project: project})
		a := join(t, w, project)
		a.echo(site, "first")
		a.call("journey_save", saveEcho)

		remount := func(flags uintptr) { pt.Must(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT|flags, "")) }
		for _, fault := range []struct {
			name, cause string
			begin       func() (end func())
		}{
			{"full", "no space left", func() func() { return fillDisk(t, disk) }},
			{"locked", "read-only", func() func() {
				remount(syscall.MS_RDONLY)
				return func() { remount(0) }
			}},
			{"vanished", project, func() func() {
				pt.Must(t, os.Rename(project, project+"-moved"))
				return func() { pt.Must(t, os.Rename(project+"-moved", project)) }
			}},
		} {
			t.Log(fault.name)
			before := read(t, project, echoFile)
			end := fault.begin()
			a.echo(site, fault.name)
			a.fails("journey_save", saveEcho, "not saved", fault.cause)
			if fault.name != "vanished" {
				a.call("journey_run", `{"name": "Echo"}`)
			}
			end()
			if files, _ := os.ReadDir(filepath.Join(project, filepath.Dir(echoFile))); len(files) != 1 || read(t, project, echoFile) != before {
				t.Fatalf("the failed save left its mark: %v", files)
			}
			a.call("journey_save", saveEcho)
			journeytest.WantText(t, read(t, project, echoFile), "Heard "+fault.name)
		}
	})
}
