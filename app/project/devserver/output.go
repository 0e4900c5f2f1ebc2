package devserver

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	keptLines   = 5000
	longestLine = 4 << 10
)

// A Line is one line that a command printed, without colours.
type Line struct {
	At   time.Time
	Text string
}

// Output keeps the last lines that a command printed. The zero value is ready to use.
type Output struct {
	mu      sync.Mutex
	lines   []Line
	partial []byte
}

var terminalCodes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|.)`)

// WithoutColours removes a terminal's control sequences from text.
func WithoutColours(text string) string { return terminalCodes.ReplaceAllString(text, "") }

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece := range bytes.Lines(p) {
		o.partial = append(o.partial, piece[:min(len(piece), longestLine-len(o.partial))]...)
		if piece[len(piece)-1] == '\n' {
			o.lines, o.partial = append(o.lines, plain(o.partial)), o.partial[:0]
		}
	}
	if len(o.lines) > 2*keptLines {
		o.lines = slices.Clone(o.lines[len(o.lines)-keptLines:])
	}
	return len(p), nil
}

func plain(raw []byte) Line {
	text := strings.TrimRight(WithoutColours(string(raw)), "\r\n")
	text = text[strings.LastIndexByte(text, '\r')+1:] // a progress bar's last state
	return Line{time.Now(), strings.ToValidUTF8(text, "\ufffd")}
}

// Lines returns all that is kept.
func (o *Output) Lines() []Line {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines := slices.Clone(o.lines)
	if len(o.partial) > 0 {
		lines = append(lines, plain(o.partial))
	}
	return lines
}

// Tail returns the last n lines.
func (o *Output) Tail(n int) string {
	lines := o.Lines()
	var text strings.Builder
	for _, line := range lines[max(0, len(lines)-n):] {
		text.WriteString(line.Text + "\n")
	}
	return strings.Trim(text.String(), "\n")
}
