package devserver

import (
	"context"
	"slices"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"porthole/app/project"
	"porthole/internal/ports"
	"porthole/internal/process"
)

// A Stale is a server that still runs code from before an edit.
type Stale struct {
	URL     string
	Command string
	// Files are the sources that have changed since it started.
	Files []string

	listener ports.Listener
}

// Freshen restarts those of Porthole's servers for dir that have not loaded their latest source, gives file watchers
// time to restart the others, and returns the ones that are left. Call [Manager.Settle] after it.
func (m *Manager) Freshen(ctx context.Context, dir string, files project.Tree) (left []Stale) {
	if len(staleServers(dir, files)) == 0 {
		return nil
	}
	watching, cancel := context.WithTimeout(ctx, watcherGrace)
	defer cancel()
	if poll(watching, func() bool { return len(staleServers(dir, files)) == 0 }) {
		return nil
	}
	AwaitQuiet(ctx, dir) // some watchers end the old server only once the new one is built
	runs := m.runsOf(dir)
	for _, stale := range staleServers(dir, files) {
		if i := slices.IndexFunc(runs, func(r *run) bool { return r.holds(stale.listener) }); i >= 0 && ctx.Err() == nil {
			runs[i].restartIf(func() bool { return true })
		} else {
			left = append(left, stale)
		}
	}
	return left
}

func staleServers(dir string, files project.Tree) []Stale {
	s := takeSurvey(dir)
	var found []Stale
	for _, l := range s.listeners {
		if !s.own(l) || slices.ContainsFunc(found, func(other Stale) bool { return other.listener.PID == l.PID }) {
			continue
		}
		p := &psutil.Process{Pid: int32(l.PID)}
		started, err := process.Started(l.PID)
		if err != nil || len(files.ModifiedAfter(started)) == 0 {
			continue
		}
		args, _ := p.CmdlineSlice()
		program, _ := p.Exe()
		isSource := sourcesOf(s.dir, l.Folder, program, args, files)
		changed := slices.DeleteFunc(files.ModifiedAfter(lastReload(p, program, started)), func(name string) bool { return !isSource(name) })
		if len(changed) > 0 {
			command, _ := p.Cmdline()
			found = append(found, Stale{URL: "http://" + s.host(l), Command: command, Files: changed, listener: l})
		}
	}
	return found
}

// lastReload allows for the reloaders, such as Flask's and Uvicorn's, that keep the socket and replace a child.
func lastReload(p *psutil.Process, program string, started time.Time) time.Time {
	children, _ := p.Children()
	for _, child := range children {
		exe, _ := child.Exe()
		if at, err := process.Started(int(child.Pid)); err == nil && exe == program && at.After(started) {
			started = at
		}
	}
	return started
}
