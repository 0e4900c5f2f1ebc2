// Package clients knows the agents that people run themselves: the lines that connect each to Porthole, what it sends
// its hooks, and what it reads back. It needs no running app.
package clients

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"porthole/internal/text"
)

// Hook is one run of an agent's hook.
type Hook struct {
	Session, Dir, Prompt string
	// Event is the same for two hooks that one event started, or "" if the client does not say. Cursor runs Claude
	// Code's hooks as well as its own.
	Event string
	// Aborted marks a turn that the person or an error cut short.
	Aborted bool

	format format
}

// Answer is what a hook prints, and its exit status.
type Answer struct {
	Stdout, Stderr string
	Status         int
}

// A format is how one client reads its hooks. In each function, "" means that there is nothing to say.
type format struct {
	// start adds context to the prompt.
	start func(context string) Answer
	// fix makes the agent go on, with the failures as its next prompt.
	fix func(failures string) Answer
	// notify shows the person a notice, and lets the agent stop.
	notify func(notice string) Answer
	// mayDropContext is set if the client does not promise to pass on what start prints.
	mayDropContext bool
}

type object = map[string]any

// statusKeepWorking makes Claude Code and Codex read the hook's stderr and go on.
const statusKeepWorking = 2

var (
	plainFormat = format{start: printed, fix: keepWorking, notify: printed}

	// Codex has the same events and answers as Claude Code. Neither shows the person plain output of a Stop hook.
	claudeFormat = format{start: printed, fix: keepWorking, notify: systemMessage}

	// Gemini CLI takes any plain output, even stderr if stdout is empty, for a message to the person.
	geminiFormat = format{
		start: func(context string) Answer {
			return asJSON(object{"hookSpecificOutput": object{"hookEventName": "BeforeAgent", "additionalContext": context}})
		},
		fix:    func(failures string) Answer { return asJSON(object{"decision": "deny", "reason": failures}) },
		notify: systemMessage,
	}

	// Cursor's docs give these hooks no way to add context or to address the person. Recent versions do read
	// additional_context, and stderr goes to the Hooks output channel.
	cursorFormat = format{
		start:          func(context string) Answer { return asJSON(object{"continue": true, "additional_context": context}) },
		fix:            func(failures string) Answer { return asJSON(object{"followup_message": failures}) },
		notify:         func(notice string) Answer { return Answer{Stdout: "{}\n", Stderr: line(notice)} },
		mayDropContext: true,
	}
)

var formatOfEvent = map[string]format{
	"UserPromptSubmit": claudeFormat, "Stop": claudeFormat,
	"BeforeAgent": geminiFormat, "AfterAgent": geminiFormat,
	"beforeSubmitPrompt": cursorFormat, "stop": cursorFormat,
}

// maxInput bounds a hook's input, which holds the prompt or the agent's last reply.
const maxInput = 8 << 20

// ReadHook reads the JSON that a client gives its hooks. Without any, the Hook answers in plain text.
// With an error it has what could be read.
func ReadHook(stdin io.Reader) (Hook, error) {
	var input struct {
		Event          string   `json:"hook_event_name"`
		SessionID      string   `json:"session_id"`
		Cwd            string   `json:"cwd"`
		Prompt         string   `json:"prompt"`
		CursorVersion  string   `json:"cursor_version"`
		ConversationID string   `json:"conversation_id"`
		GenerationID   string   `json:"generation_id"`
		WorkspaceRoots []string `json:"workspace_roots"`
		Status         string   `json:"status"`
		LoopCount      int      `json:"loop_count"`
	}
	err := json.NewDecoder(io.LimitReader(stdin, maxInput)).Decode(&input)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	hook := Hook{
		Session: cmp.Or(input.SessionID, input.ConversationID),
		Dir:     cmp.Or(append([]string{input.Cwd}, input.WorkspaceRoots...)...),
		Prompt:  input.Prompt,
		Aborted: input.Status == "aborted" || input.Status == "error",
		format:  formatOfEvent[input.Event],
	}
	if input.CursorVersion != "" {
		hook.format = cursorFormat
	}
	if input.GenerationID != "" {
		hook.Event = fmt.Sprint(input.GenerationID, "/", input.LoopCount)
	}
	return hook, err
}

// MayDropContext reports whether what Start is given might not reach the agent.
func (h Hook) MayDropContext() bool { return h.format.mayDropContext }

// Start answers the hook that begins a turn, with context for the agent's prompt.
func (h Hook) Start(context string) Answer { return h.formatOrPlain().start(context) }

// End answers the hook that ends a turn: with failures for the agent to fix, or else with a notice for the person.
func (h Hook) End(failures, notice string) Answer {
	if failures != "" {
		return h.formatOrPlain().fix(text.Printable(failures))
	}
	return h.formatOrPlain().notify(text.Printable(notice))
}

func (h Hook) formatOrPlain() format {
	if h.format.start == nil {
		return plainFormat
	}
	return h.format
}

func printed(text string) Answer { return Answer{Stdout: line(text)} }

func keepWorking(failures string) Answer {
	return Answer{Stderr: line(failures), Status: statusKeepWorking}
}

func systemMessage(notice string) Answer {
	if notice == "" {
		return asJSON(object{})
	}
	return asJSON(object{"systemMessage": notice})
}

func asJSON(value object) Answer {
	encoded, _ := json.Marshal(value) // strings and booleans always encode
	return printed(string(encoded))
}

func line(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}
