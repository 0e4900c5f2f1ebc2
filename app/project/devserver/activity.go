package devserver

import (
	"context"
	"maps"
	"slices"
	"strings"
	"syscall"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"porthole/app/project"
	"porthole/internal/process"
)

const (
	// quietSpan outlasts the pause that file watchers make before they rebuild.
	quietSpan = 300 * time.Millisecond
	// quietLimit is for a folder in which something always works.
	quietLimit = 15 * time.Second
	// idleShare is the part of a core that timers and polling watchers use.
	idleShare = 0.05
)

// AwaitQuiet waits until no process in a folder is working. A watcher goes on serving the old build while it makes
// the new one and has no common way to say so, but it cannot rebuild without using the processor.
func AwaitQuiet(ctx context.Context, dir string) {
	ctx, cancel := context.WithTimeout(ctx, quietLimit)
	defer cancel()
	dir = project.RealPath(dir)
	for last := activityIn(ctx, dir); len(last.byPID) > 0; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(quietSpan):
		}
		now := activityIn(ctx, dir)
		if !now.busySince(last) {
			return
		}
		last = now
	}
}

// activity is what the processes that run from a folder were doing at one moment.
type activity struct {
	at    time.Time
	byPID map[int32]work
}

type work struct {
	command string
	group   int
	started time.Time
	seconds float64 // on the processor
	// On a busy machine a build may get few seconds, so waiting for the processor or the disk counts too.
	runnable bool
}

func activityIn(ctx context.Context, dir string) activity {
	now := activity{time.Now(), map[int32]work{}}
	pids, _ := psutil.PidsWithContext(ctx)
	for _, pid := range pids {
		p := &psutil.Process{Pid: pid}
		if folder, err := p.Cwd(); err != nil || !within(dir, folder) {
			continue
		}
		// Porthole's views run from the folder when Porthole was started there.
		if name, _ := p.Name(); slices.Contains(notApps, name) || strings.HasPrefix(name, "WebKit") {
			continue
		}
		var w work
		w.command, _ = p.Cmdline()
		w.group, _ = syscall.Getpgid(int(pid))
		w.started, _ = process.Started(int(pid))
		if times, err := p.Times(); err == nil {
			w.seconds = times.User + times.System
		}
		status, _ := p.Status()
		w.runnable = slices.Contains(status, psutil.Running) || slices.Contains(status, psutil.Blocked)
		now.byPID[pid] = w
	}
	return now
}

func (a activity) only(keep func(work) bool) activity {
	maps.DeleteFunc(a.byPID, func(_ int32, w work) bool { return !keep(w) })
	return a
}

func (a activity) any(test func(work) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(a.byPID)), test)
}

func (a activity) busySince(earlier activity) bool {
	busy, spent := len(a.byPID) != len(earlier.byPID), 0.0
	for pid, w := range a.byPID {
		before, known := earlier.byPID[pid]
		busy, spent = busy || !known || w.runnable, spent+w.seconds-before.seconds
	}
	return busy || spent >= idleShare*a.at.Sub(earlier.at).Seconds()
}
