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

// markCut says in a conversation that its last turn was not tested to the end, because Porthole was killed.
func markCut(service *threads.Service, threadID string) {
	c := card{threads: service, threadID: threadID}
	entries, _ := service.Entries(threadID, 0, 10)
	for _, entry := range entries {
		if results, ok := ResultsCard.Read(entry); ok && slices.ContainsFunc(results.Lines, Line.unfinished) {
			c.id, c.lines = entry.ID, results.Lines
		}
	}
	if c.close(); !slices.Contains(c.lines, cutShort) {
		c.show(cutShort)
	}
}

var cutShort = Line{State: Warning, Text: "Porthole closed before this turn was tested", Detail: "Its changes are tested after the next turn."}

func (l Line) unfinished() bool { return l.State == Running || l == cutShort }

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
