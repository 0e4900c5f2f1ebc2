package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/internal/text"
)

// Failure is something that went wrong with an agent, put so that the person can act on it.
type Failure struct {
	Title  string `json:"title"`
	Advice string `json:"advice"`
	// Command is one for the person to run in a terminal.
	Command string `json:"command,omitempty"`
	// Output is what the agent itself said about it.
	Output string `json:"output,omitempty"`
}

func (f *Failure) Error() string { return strings.TrimSpace(f.Title + ". " + f.Output) }

// NotInstalled is the failure for a program that is not on PATH.
func (p Program) NotInstalled() *Failure {
	if p.Install == "" {
		return &Failure{Title: p.Name + " was not found", Advice: "Check its command in Settings, then retry.", Output: p.Command}
	}
	return &Failure{Title: p.Name + " is not installed", Advice: "Install it in a terminal, then retry.", Command: p.Install}
}

const authRequired = -32000

// Some agents report a missing login as an internal error.
var soundsLikeSignIn = regexp.MustCompile(`(?i)api.?key|unauthori[sz]ed|authenticat|not (logged|signed) in|\b401\b`)

// explain turns the error of a request into a Failure.
func (s *Session) explain(err error) *Failure {
	name := s.program.Name
	if s.link.outputEnded() || s.link.deaf.Load() {
		return s.link.ending(name)
	}
	refusal, ok := errors.AsType[*acp.RequestError](err)
	if !ok {
		return &Failure{Title: name + " failed", Advice: "Retry, or choose another agent.", Output: err.Error()}
	}
	said := strings.TrimSpace(refusal.Message + "\n" + wordsOf(refusal.Data))
	if refusal.Code == authRequired || soundsLikeSignIn.MatchString(said) {
		return &Failure{Title: name + " is not signed in", Advice: "Sign in from a terminal, then retry.", Command: s.program.signIn, Output: said}
	}
	return &Failure{Title: name + " reported an error", Advice: "Retry, or choose another model or agent.", Output: said}
}

func wordsOf(data json.RawMessage) string {
	var known struct{ Details, Message, Error string }
	if json.Unmarshal(data, &known) == nil && known.Details+known.Message+known.Error != "" {
		return strings.TrimSpace(fmt.Sprintln(known.Details, known.Message, known.Error))
	}
	if raw := string(data); raw != "null" && raw != "{}" {
		return text.ClipMiddle(raw, tailSize)
	}
	return ""
}
