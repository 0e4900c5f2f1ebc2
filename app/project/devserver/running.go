package devserver

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"porthole/internal/ports"
)

// How long a server that does not answer is waited for, after the last sign that it is coming back.
const (
	goneGrace    = time.Second     // nothing is left of it
	watcherGrace = 4 * time.Second // what started it is still there, and may be a file watcher
	// RestartLimit bounds the whole wait, and is all there is to go by for a server behind nginx or Docker.
	RestartLimit = 30 * time.Second
)

// A Running is a server that was seen listening, with what it takes to tell later why it no longer does.
type Running struct {
	URL string

	dir  string
	seen time.Time
	// logs are the files that take its output, with their sizes then.
	logs map[string]int64
	// These are zero unless its process runs from the folder.
	group   int
	command string
}

// Listening returns the servers that now listen at the folder's configured addresses, and at those given.
func Listening(dir string, addresses ...string) []Running {
	s := takeSurvey(dir)
	var named []string
	for _, server := range s.config.Servers {
		if s.speaksFor(server.URL) {
			named = append(named, server.URL)
		}
	}
	var found []Running
	taken := map[ports.Listener]bool{}
	for _, address := range append(named, addresses...) {
		if l, listening := s.at(address); listening && !taken[l] {
			found, taken[l] = append(found, s.running(address, l)), true
		}
	}
	return found
}

func (s survey) running(address string, l ports.Listener) Running {
	r := Running{URL: address, dir: s.dir, seen: time.Now(), logs: map[string]int64{}}
	var paths []string
	for _, name := range s.config.LogFiles(s.dir) {
		paths = append(paths, filepath.Join(s.dir, name))
	}
	if s.own(l) {
		p := &process.Process{Pid: int32(l.PID)}
		r.group, _ = syscall.Getpgid(l.PID)
		r.command, _ = p.Cmdline()
		paths = append(paths, outputFiles(l)...)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			r.logs[path] = info.Size()
		}
	}
	return r
}

func outputFiles(l ports.Listener) (paths []string) {
	open, _ := (&process.Process{Pid: int32(l.PID)}).OpenFiles()
	for _, file := range open {
		if info, err := os.Stat(file.Path); (file.Fd == 1 || file.Fd == 2) && err == nil && info.Mode().IsRegular() {
			paths = append(paths, file.Path)
		}
	}
	return slices.Compact(paths)
}

// OutputFiles lists the files to which the servers that run from dir send their output, as under nohup.
func OutputFiles(dir string) (paths []string) {
	s := takeSurvey(dir)
	for _, l := range s.listeners {
		if s.own(l) {
			paths = append(paths, outputFiles(l)...)
		}
	}
	return paths
}

// AwaitReturn waits until a server answers again. It gives a [*DownError] as soon as nothing is bringing it back.
func (m *Manager) AwaitReturn(ctx context.Context, r Running) error {
	waiting, cancel := context.WithTimeout(ctx, RestartLimit)
	defer cancel()
	var last activity
	answered, lastSign := false, time.Now()
	gone := poll(waiting, func() bool {
		if answered = Answers(waiting, r.URL); answered || r.command == "" {
			return answered
		}
		now := activityIn(waiting, r.dir).only(r.concerns)
		output, printed := m.printedSince(r)
		// A new process may sit idle while it waits for its database, or poll its files long after it has given up.
		// What it printed last tells the two apart.
		gaveUp := crashReport.MatchString(output) && !now.any(func(w work) bool { return w.started.After(printed) })
		replaced := now.any(func(w work) bool { return w.command == r.command && time.Since(w.started) < RestartLimit })
		switch {
		case gaveUp && printed.After(lastSign):
			lastSign = printed
		case !gaveUp && (replaced || now.busySince(last)):
			lastSign = time.Now()
		}
		last = now
		if now.any(func(w work) bool { return w.group == r.group }) {
			return time.Since(lastSign) > watcherGrace
		}
		return time.Since(lastSign) > goneGrace
	})
	if answered || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	down := &DownError{Name: "at " + r.URL, Reason: fmt.Sprintf("did not answer within %v", RestartLimit)}
	if down.Output, _ = m.printedSince(r); gone {
		down.Reason = "has stopped"
	}
	if r.command != "" {
		down.Reason += " (" + r.command + ")"
	}
	return down
}

var crashReport = regexp.MustCompile(`(?m)^(Traceback|panic:|[\w.]*(Error|Exception)\b).*(\n.*){0,20}\z`) // among the last lines

// concerns picks the processes that could be restarting the server: those that were started with it, and new ones.
func (r Running) concerns(w work) bool { return w.group == r.group || w.started.After(r.seen) }

// printedSince returns the end of what the server has printed since it was seen, as far as Porthole can read that,
// and when it last did.
func (m *Manager) printedSince(r Running) (text string, last time.Time) {
	var all Output
	note := func(at time.Time) {
		if at.After(last) {
			last = at
		}
	}
	for _, output := range m.Outputs(r.dir) {
		for _, line := range output.Lines() {
			if line.At.After(r.seen) {
				fmt.Fprintln(&all, line.Text)
				note(line.At)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.logs)) {
		if info, err := os.Stat(path); err == nil {
			copyEnd(&all, path, r.logs[path])
			note(info.ModTime())
		}
	}
	return strings.TrimSpace(all.Tail(crashLines)), last
}

// copyEnd copies the last of what was added to a file after offset.
func copyEnd(w io.Writer, path string, offset int64) {
	const most = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	if offset > size { // it was emptied or rotated
		offset = 0
	}
	_, _ = io.Copy(w, io.NewSectionReader(file, max(offset, size-most), most))
}
