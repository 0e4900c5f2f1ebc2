package afterturn

import "slices"

// Results holds all that was found after one turn.
type Results struct {
	Lines []Line `json:"lines"`
	// Turn is the number of the checkpoint that has the turn's files, or 0 if it changed none.
	Turn int `json:"turn,omitempty"`
}

// A State is how a line turned out.
type State string

// The states of a line.
const (
	Running State = "running"
	Passed  State = "passed"
	Failed  State = "failed"
	Warning State = "warning" // neither a pass nor the agent's to fix
	Changed State = "changed" // the app differs, which may well be meant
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

	Evidence *Evidence `json:"evidence,omitempty"`
}

type card struct {
	lines    []Line
	onChange func(Results)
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
	if c.onChange != nil {
		c.onChange(Results{Lines: c.lines})
	}
}

var cutShort = Line{State: Warning, Text: "Porthole closed before this turn was tested", Detail: "Its changes are tested after the next turn."}

// Unfinished reports whether the stages never got to their end.
func (r Results) Unfinished() bool {
	return slices.ContainsFunc(r.Lines, func(l Line) bool { return l.State == Running || l == cutShort })
}

// CutShort marks the results of a turn during which Porthole was killed.
func (r Results) CutShort() Results {
	c := card{lines: r.Lines}
	if c.close(); !slices.Contains(c.lines, cutShort) {
		c.show(cutShort)
	}
	return Results{Lines: c.lines}
}
