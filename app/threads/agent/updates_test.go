package agent

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"
)

// recorder hears replies and controls. Its other methods panic.
type recorder struct {
	Listener
	said     []string
	controls Controls
}

func (r *recorder) Said(text string)                  { r.said = append(r.said, text) }
func (r *recorder) ControlsChanged(controls Controls) { r.controls = controls }

func openSession(dialect string) (*Session, *recorder) {
	heard := &recorder{}
	return &Session{
		id: "one", dialect: dialects[dialect], listener: heard, calls: map[string]*rawCall{},
		settings: []Setting{{Category: modeCategory, Current: "default"}},
	}, heard
}

func reply(text string) json.RawMessage {
	return json.RawMessage(`{"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "` + text + `"}}`)
}

func TestGeminiSaysItsModeInAReplyAndItsPlanInAnID(t *testing.T) {
	s, heard := openSession("gemini")
	s.handleUpdate(reply("[MODE_UPDATE] plan"))
	s.handleUpdate(reply("[MODE_UPDATE] is a marker"))
	if len(heard.said) != 1 || heard.controls.Settings[0].Current != "plan" {
		t.Errorf("it said %q, with %+v", heard.said, heard.controls)
	}
	if call := s.mergeCall(json.RawMessage(`{"toolCallId": "exit_plan_mode__1", "kind": "other"}`)); call.Kind != "switch_mode" {
		t.Errorf("approving a plan has the kind %s", call.Kind)
	}
}

func TestUsageIsPassedOnIfItHasASize(t *testing.T) {
	s, heard := openSession("claude")
	s.handleUpdate(json.RawMessage(`{"sessionUpdate": "usage_update", "used": 50, "size": 200, "cost": {"amount": 0.5, "currency": "USD"}}`))
	s.handleUpdate(json.RawMessage(`{"sessionUpdate": "usage_update", "used": 60, "size": 0, "cost": null}`))
	if got := heard.controls.Usage; got == nil || *got != (Usage{50, 200, Cost{0.5, "USD"}}) {
		t.Errorf("the usage is %+v", got)
	}
}

func TestAPanicFailsItsMessageAlone(t *testing.T) {
	s, heard := openSession("claude")
	s.handleUpdate(json.RawMessage(`{"sessionUpdate": "plan"}`))
	_, refusal := s.handleRequest(context.Background(), acp.ClientMethodElicitationCreate, json.RawMessage(`{"mode": "form"}`))
	if refusal == nil || !strings.Contains(string(refusal.Data), "hit a bug") {
		t.Errorf("the request got %v", refusal)
	}
	if s.handleUpdate(reply("Still here")); len(heard.said) != 1 {
		t.Error("the next update was lost")
	}
}
