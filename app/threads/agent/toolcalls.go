package agent

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/internal/text"
)

const (
	maxToolOutput = 32 << 10
	maxPatch      = 64 << 10
	maxTitle      = 2 << 10
)

// ToolCall is one thing that an agent does with a tool.
type ToolCall struct {
	ID    string `json:"-"`
	Title string `json:"title"`
	// Kind is read, edit, delete, move, search, execute, think, fetch, switch_mode or other.
	Kind string `json:"kind"`
	// Status is pending, in_progress, completed or failed; or stopped, if the turn ended first.
	Status string `json:"status"`
	// Command is the command line of a call that runs one.
	Command string `json:"command,omitempty"`
	Output  string `json:"output,omitempty"`
	Diffs   []Diff `json:"diffs,omitempty"`

	// Paths are the files that it touches.
	Paths []string `json:"-"`
	// Input is its arguments, as JSON.
	Input string `json:"-"`
	// Gateway marks a call of one of Porthole's own tools.
	Gateway bool `json:"-"`
	// Planning marks a call made in plan mode, in which the person expects no edits.
	Planning bool `json:"-"`
	// Subagent marks a call that is known only from its request for permission.
	Subagent bool `json:"-"`
}

// Running says whether the call has yet to finish.
func (c ToolCall) Running() bool { return c.Status == "pending" || c.Status == "in_progress" }

// rawCall is a tool call as the agent describes it. Each update carries only the fields that change.
type rawCall struct {
	ToolCallID, Title, Name, Kind, Status string
	RawInput, RawOutput                   json.RawMessage
	Meta                                  callMeta `json:"_meta"`
	Locations                             []struct{ Path string }
	Content                               []struct {
		Type, Path, OldText, NewText string
		Content                      json.RawMessage
	}

	diffs    []Diff
	streamed string
	gateway  bool
}

func (s *Session) mergeCall(data json.RawMessage) ToolCall {
	var update rawCall
	_ = json.Unmarshal(data, &update)
	for _, content := range update.Content {
		if content.Type == "diff" {
			update.diffs = append(update.diffs, diff(s.dir, content.Path, content.OldText, content.NewText))
		}
	}
	planning := s.planning()
	s.mu.Lock()
	defer s.mu.Unlock()
	call, seen := s.calls[update.ToolCallID]
	if !seen {
		call = &rawCall{ToolCallID: update.ToolCallID, Kind: "other", Status: "pending"}
		s.calls[update.ToolCallID] = call
	}
	call.merge(update)
	// A request for permission that names another server outranks the guess made before it.
	call.gateway = call.gateway && update.Meta.Gemini.MCP.Server == "" || s.dialect.callsGateway != nil && s.dialect.callsGateway(call)
	described := call.describe(s.dir)
	described.Planning = planning
	if prefix := s.dialect.planApprovalID; prefix != "" && strings.HasPrefix(call.ToolCallID, prefix) {
		described.Kind = string(acp.ToolKindSwitchMode)
	}
	return described
}

func (c *rawCall) merge(update rawCall) {
	c.Title, c.Name = cmp.Or(update.Title, c.Title), cmp.Or(update.Name, c.Name)
	c.Kind, c.Status = cmp.Or(update.Kind, c.Kind), cmp.Or(update.Status, c.Status)
	replace(&c.RawInput, update.RawInput)
	replace(&c.RawOutput, update.RawOutput)
	c.Meta = update.Meta
	c.streamed = text.ClipMiddle(c.streamed+update.Meta.Output.Data, maxToolOutput)
	replace(&c.Locations, update.Locations)
	replace(&c.Content, update.Content)
	// Some agents replace the diff with "done" when the edit completes.
	replace(&c.diffs, update.diffs)
}

func replace[S ~[]E, E any](field *S, update S) {
	if len(update) > 0 {
		*field = update
	}
}

func (c *rawCall) describe(dir string) ToolCall {
	call := ToolCall{
		ID: c.ToolCallID, Kind: c.Kind, Status: c.Status, Diffs: c.diffs, Gateway: c.gateway,
		Title: text.ClipMiddle(strings.ReplaceAll(cmp.Or(c.Title, c.Name, "Tool"), dir+"/", ""), maxTitle),
		Input: string(c.RawInput), Command: commandOf(c.RawInput),
	}
	var output []string
	for _, content := range c.Content {
		if text := textOf(content.Content); text != "" {
			output = append(output, text)
		}
	}
	call.Output = text.ClipMiddle(cmp.Or(strings.Join(output, "\n"), c.streamed, outputOf(c.RawOutput)), maxToolOutput)
	for _, location := range c.Locations {
		call.Paths = append(call.Paths, absolute(dir, location.Path))
	}
	for _, each := range c.diffs {
		call.Paths = append(call.Paths, absolute(dir, each.Path))
	}
	return call
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func commandOf(input json.RawMessage) string {
	var line struct{ Command string }
	if json.Unmarshal(input, &line) == nil {
		return line.Command
	}
	var words struct{ Command []string }
	_ = json.Unmarshal(input, &words)
	return strings.Join(words.Command, " ")
}

func outputOf(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	var fields struct {
		Formatted             string `json:"formatted_output"`
		Output, Stdout, Error string
	}
	_ = json.Unmarshal(raw, &fields)
	return cmp.Or(fields.Formatted, fields.Output, fields.Stdout, fields.Error)
}
