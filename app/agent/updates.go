package agent

import (
	"context"
	"encoding/json"

	"github.com/coder/acp-go-sdk"
)

func (s *Session) handleRequest(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, acp.NewMethodNotFound(method)
	}
	var request struct {
		ToolCall json.RawMessage        `json:"toolCall"`
		Options  []acp.PermissionOption `json:"options"`
	}
	if err := json.Unmarshal(params, &request); err != nil || len(request.Options) == 0 {
		return nil, acp.NewInvalidParams("a permission request needs a tool call and options")
	}
	chosen := s.listener.Permit(ctx, s.mergeCall(request.ToolCall), request.Options)
	if chosen == "" {
		return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
	}
	return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeSelected(chosen)}, nil
}

// PlanStep is one line of an agent's plan.
type PlanStep struct {
	Content string `json:"content"`
	// Status is pending, in_progress or completed.
	Status string `json:"status"`
}

// handleUpdate reads leniently: an update that it cannot use is dropped, and the conversation goes on.
func (s *Session) handleUpdate(data json.RawMessage) {
	var update struct {
		Kind     string          `json:"sessionUpdate"`
		Content  json.RawMessage `json:"content"`
		Entries  []PlanStep      `json:"entries"`
		Commands []Command       `json:"availableCommands"`
		Mode     string          `json:"currentModeId"`
		offeredSettings
	}
	_ = json.Unmarshal(data, &update)
	if update.Kind == "available_commands_update" {
		s.changeControls(func() { s.commands = update.Commands })
	}
	if s.ID() == "" {
		return
	}
	switch update.Kind {
	case "agent_message_chunk":
		s.listener.Said(textOf(update.Content))
	case "agent_thought_chunk":
		s.listener.Thought(textOf(update.Content))
	case "tool_call", "tool_call_update":
		s.listener.UsedTool(s.mergeCall(data))
	case "plan":
		s.listener.Planned(update.Entries)
	case "current_mode_update":
		s.changeControls(func() { s.setCurrent(modeCategory, update.Mode) })
		s.leaveUnaskedMode()
	case "config_option_update":
		s.changeControls(func() { s.replaceSettings(update.settings()) })
		s.leaveUnaskedMode()
	}
}

func textOf(block json.RawMessage) string {
	var content struct{ Type, Text, URI string }
	_ = json.Unmarshal(block, &content)
	if content.Type == "resource_link" {
		return content.URI
	}
	return content.Text
}
