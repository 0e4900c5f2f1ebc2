package beforeafter

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	// quietSpan outlasts the pause that file watchers make before they rebuild.
	quietSpan = 300 * time.Millisecond
	// quietLimit is for a folder in which something always works.
	quietLimit = 15 * time.Second
	// idleShare is the part of a core that timers and polling watchers use.
	idleShare = 0.05
)

// awaitQuiet waits until no process in a folder is working. A watcher goes on serving the old build while it makes
// the new one and has no common way to say so, but it cannot rebuild without using the processor.
func awaitQuiet(ctx context.Context, folder string) {
	ctx, cancel := context.WithTimeout(ctx, quietLimit)
	defer cancel()
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		folder = real
	}
	for last, _ := workIn(ctx, folder); len(last) > 0; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(quietSpan):
		}
		now, runnable := workIn(ctx, folder)
		busy, spent := runnable || len(now) != len(last), 0.0
		for pid, seconds := range now {
			earlier, known := last[pid]
			busy, spent = busy || !known, spent+seconds-earlier
		}
		if !busy && spent < idleShare*quietSpan.Seconds() {
			return
		}
		last = now
	}
}

// workIn maps the processes that run from a folder to the processor seconds they have used. On a busy machine a
// build may get few, so it also reports whether one of them is waiting for the processor or the disk.
func workIn(ctx context.Context, folder string) (work map[int32]float64, runnable bool) {
	work = map[int32]float64{}
	pids, _ := process.PidsWithContext(ctx)
	for _, pid := range pids {
		p := &process.Process{Pid: pid}
		dir, err := p.CwdWithContext(ctx)
		if inside, _ := filepath.Rel(folder, dir); err != nil || !filepath.IsLocal(inside) || isOurs(ctx, p) {
			continue
		}
		if times, err := p.TimesWithContext(ctx); err == nil {
			work[pid] = times.User + times.System
		}
		status, _ := p.StatusWithContext(ctx)
		runnable = runnable || slices.Contains(status, process.Running) || slices.Contains(status, process.Blocked)
	}
	return work, runnable
}

// isOurs spots Porthole and its views, which run from the folder when Porthole was started there.
func isOurs(ctx context.Context, p *process.Process) bool {
	name, _ := p.NameWithContext(ctx)
	return int(p.Pid) == os.Getpid() || strings.HasPrefix(name, "WebKit")
}
