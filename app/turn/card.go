package turn

import (
	"log/slog"
	"slices"

	"porthole/app/threads"
)

// ResultsCard holds all that was found after one turn.
var ResultsCard = threads.NewCard[Results]("turn")

// Results is the card's payload.
type Results struct {
	Lines []Line `json:"lines"`
}

// A State is how a line turned out.
type State string

// The states of a line.
const (
	Running State = "running"
	Passed  State = "passed"
	Failed  State = "failed"
	Warning State = "warning" // neither a pass nor the agent's to fix
	Note    State = "note"
)

// A Line is one result. It reads Text, Code, Rest: "Replayed ", "POST /checkout", ": was 500, now 200".
type Line struct {
	State   State  `json:"state"`
	Text    string `json:"text"`
	Code    string `json:"code,omitempty"`
	Rest    string `json:"rest,omitempty"`
	Detail  string `json:"detail,omitempty"` // shown under it
	Output  string `json:"output,omitempty"` // shown on request
	Diff    string `json:"diff,omitempty"`
	Picture string `json:"picture,omitempty"`
	Ms      int64  `json:"ms,omitempty"`
	Aside   string `json:"aside,omitempty"` // stands in place of the time
}

// card is posted with its first line, and updated with each later one.
type card struct {
	threads  *threads.Service
	threadID string
	id       int64
	lines    []Line
}

// show adds a line, in place of the last if that was still running, and returns its index.
func (c *card) show(line Line) int {
	if last := len(c.lines) - 1; last >= 0 && c.lines[last].State == Running {
		c.lines = c.lines[:last]
	}
	c.lines = append(c.lines, line)
	c.save()
	return len(c.lines) - 1
}

// drop removes a running line that turned out to need no result.
func (c *card) drop() {
	c.lines = slices.DeleteFunc(c.lines, func(l Line) bool { return l.State == Running })
	c.save()
}

// close marks a line that is still running as stopped.
func (c *card) close() {
	if last := len(c.lines) - 1; last >= 0 && c.lines[last].State == Running {
		c.lines[last].State, c.lines[last].Aside = Note, "stopped"
		c.save()
	}
}

func (c *card) save() {
	var err error
	if c.id == 0 {
		c.id, err = ResultsCard.Post(c.threads, c.threadID, Results{c.lines})
	} else {
		err = ResultsCard.Update(c.threads, c.id, Results{c.lines})
	}
	if err != nil {
		slog.Warn("cannot save a turn's results", "error", err)
	}
}
