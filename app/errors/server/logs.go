package server

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/app/project"
	"porthole/app/project/devserver"
)

const (
	keptMarks = 2000
	mostRead  = 256 << 10
	// Looking for log files costs more than measuring them, so a flood of requests shares one search.
	searchInterval = 2 * time.Second
)

// logMarks remembers how long each log file was at past moments. That finds a request's lines in any format,
// whatever their time stamps or time zone.
type logMarks struct {
	dir string

	mu       sync.Mutex
	names    []string
	searched time.Time
	marks    []mark
}

type mark struct {
	at    time.Time
	sizes map[string]int64
}

func (l *logMarks) mark() { l.measure(searchInterval) }

func (l *logMarks) measure(stale time.Duration) []mark {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.searched) >= stale {
		config, _ := project.Load(l.dir)
		l.names, l.searched = config.LogFiles(l.dir), time.Now()
		for _, path := range devserver.OutputFiles(l.dir) {
			if inside, err := filepath.Rel(l.dir, path); err != nil || !slices.Contains(l.names, inside) {
				l.names = append(l.names, path)
			}
		}
	}
	sizes := map[string]int64{}
	for _, name := range l.names {
		if info, err := os.Stat(filepath.Join(l.rootOf(name), name)); err == nil && info.Mode().IsRegular() {
			sizes[name] = info.Size()
		}
	}
	if len(l.marks) == 0 || !maps.Equal(l.marks[len(l.marks)-1].sizes, sizes) {
		l.marks = append(l.marks[max(0, len(l.marks)-keptMarks):], mark{time.Now(), sizes})
	}
	return l.marks
}

// written returns, for each log file, what was added between the last mark before from and the first after to.
func (l *logMarks) written(from, to time.Time) map[string]string {
	marks := l.measure(0)
	var start mark
	end := marks[len(marks)-1]
	for _, m := range marks {
		if !m.at.After(from) {
			start = m
		}
	}
	// The mark that Record takes follows too closely. A later one is of other requests, unless it is all there is.
	if i := slices.IndexFunc(marks, func(m mark) bool { return m.at.After(to.Add(outputLag)) }); i > 0 && marks[i-1].at.After(from) {
		end = marks[i-1]
	}
	texts := map[string]string{}
	for name, size := range end.sizes {
		offset := start.sizes[name]
		if offset > size { // it was rotated
			offset = 0
		}
		texts[name] = readRange(l.rootOf(name), name, offset, size)
	}
	return texts
}

// rootOf keeps the logs that a project names inside it. A server's own output may go anywhere.
func (l *logMarks) rootOf(name string) string {
	if filepath.IsAbs(name) {
		return "/"
	}
	return l.dir
}

func readRange(dir, name string, from, to int64) string {
	file, err := os.OpenInRoot(dir, strings.TrimPrefix(name, "/"))
	if err != nil {
		return ""
	}
	defer file.Close()
	start := max(from, to-mostRead)
	data, _ := io.ReadAll(io.NewSectionReader(file, start, to-start))
	text := string(data)
	if start > from {
		_, text, _ = strings.Cut(text, "\n")
	}
	return devserver.WithoutColours(text)
}
