package agent

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/internal/panics"
)

func (s *Session) handleRequest(ctx context.Context, method string, params json.RawMessage) (result any, refusal *acp.RequestError) {
	err := panics.Catch(method, func() error {
		switch method {
		case acp.ClientMethodSessionRequestPermission:
			result, refusal = s.permit(ctx, params)
		case acp.ClientMethodElicitationCreate:
			result, refusal = s.elicit(ctx, params)
		default:
			refusal = acp.NewMethodNotFound(method)
		}
		return nil
	})
	if err != nil {
		return nil, acp.NewInternalError(err.Error())
	}
	return result, refusal
}

func (s *Session) permit(ctx context.Context, params json.RawMessage) (any, *acp.RequestError) {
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
	defer panics.Recover("an agent's update", nil)
	var update struct {
		Kind     string          `json:"sessionUpdate"`
		Content  json.RawMessage `json:"content"`
		Entries  []PlanStep      `json:"entries"`
		Commands []Command       `json:"availableCommands"`
		Mode     string          `json:"currentModeId"`
		offeredSettings
		Usage
	}
	_ = json.Unmarshal(data, &update)
	if update.Kind == "available_commands_update" {
		s.changeControls(func() { s.commands = update.Commands })
	}
	if s.ID() == "" {
		return
	}
	if mode := s.modeInText(textOf(update.Content)); mode != "" && update.Kind == "agent_message_chunk" {
		update.Kind, update.Mode = "current_mode_update", mode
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
	case "usage_update":
		if update.Size > 0 {
			s.changeControls(func() { s.usage = &update.Usage })
		}
	case "current_mode_update":
		s.changeControls(func() { s.setCurrent(modeCategory, update.Mode) })
		s.leaveUnaskedMode()
	case "config_option_update":
		s.changeControls(func() { s.replaceSettings(update.settings()) })
		s.leaveUnaskedMode()
	}
}

// modeInText returns the mode that a piece of a reply announces, or "".
func (s *Session) modeInText(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if mode, found := strings.CutPrefix(text, s.dialect.modePrefix); found && s.dialect.modePrefix != "" && !strings.ContainsAny(mode, " \n") {
		return mode
	}
	return ""
}

func textOf(block json.RawMessage) string {
	var content struct{ Type, Text, URI string }
	_ = json.Unmarshal(block, &content)
	if content.Type == "resource_link" {
		return content.URI
	}
	return content.Text
}
