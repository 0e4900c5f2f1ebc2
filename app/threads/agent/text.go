package agent

import (
	"regexp"
	"strings"
	"sync"
)

const tailSize = 4 << 10

var colourCodes = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// tail keeps the end of an agent's own log.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data[max(0, len(data)-tailSize):]...)
	t.data = t.data[max(0, len(t.data)-tailSize):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(colourCodes.ReplaceAllString(string(t.data), ""), ""))
}
