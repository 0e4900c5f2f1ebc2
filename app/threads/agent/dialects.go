package agent

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"
)

// gatewayName is what agents call Porthole's MCP server.
const gatewayName = "porthole"

// codexGatewayName is its name for Codex, which would drop it for a server of the same name in its own settings. That
// one is the person's set-up for the terminal, and leads to another thread's browser.
const codexGatewayName = "porthole_chat"

// A dialect is how one agent differs where the protocol leaves room.
type dialect struct {
	// askingModes are the modes in which the agent asks before it acts, its usual one first. In its others it acts
	// unasked, or lets a model judge. Nil means that modes have nothing to do with asking.
	askingModes []string
	// callsGateway recognises a call of a gateway tool. Such calls are let through, since the gateway does its own
	// asking, so it may rely only on what the agent writes and the model cannot.
	callsGateway func(*rawCall) bool
	// gatewayName is set if the agent needs another name for the gateway.
	gatewayName string
	// planApprovalID starts the id of the call that asks to approve a plan, if its kind does not say so.
	planApprovalID string
	// modePrefix starts a piece of the reply that is really a change of mode.
	modePrefix string
}

func (d dialect) asksIn(mode string) bool {
	return d.askingModes == nil || slices.Contains(d.askingModes, mode)
}

const gatewayTool = gatewayName + `_(browser|journey)_[a-z]+`

var (
	opencodeGatewayTitle = regexp.MustCompile(`^` + gatewayTool + `$`)
	geminiGatewayID      = regexp.MustCompile(`^mcp_` + gatewayTool + `__`)
)

// callMeta is what agents add to a tool call beyond the protocol.
type callMeta struct {
	IsMCP bool `json:"is_mcp_tool_call"`
	// Output is the next piece of a command's output, from Codex.
	Output struct{ Data string } `json:"terminal_output_delta"`
	Gemini struct {
		MCP struct {
			Server string `json:"server_name"`
		}
	} `json:"gemini-cli"`
}

func namedAsGateway(call *rawCall) bool {
	return strings.HasPrefix(call.Name, "mcp__"+gatewayName+"__")
}

var dialects = map[string]dialect{
	"claude": {askingModes: []string{"default", "plan"}, callsGateway: namedAsGateway},
	"codex": {askingModes: []string{"read-only"}, gatewayName: codexGatewayName, callsGateway: func(call *rawCall) bool {
		var input struct{ Server string }
		return call.Meta.IsMCP && json.Unmarshal(call.RawInput, &input) == nil && input.Server == codexGatewayName
	}},
	"gemini": {
		askingModes: []string{"default", "plan"}, planApprovalID: "exit_plan_mode", modePrefix: "[MODE_UPDATE] ",
		callsGateway: func(call *rawCall) bool {
			// Its _meta names the server only in the request for permission, after the call has been announced.
			server := call.Meta.Gemini.MCP.Server
			return server == gatewayName || server == "" && geminiGatewayID.MatchString(call.ToolCallID)
		},
	},
	"opencode": {callsGateway: func(call *rawCall) bool {
		return call.Kind == string(acp.ToolKindOther) && opencodeGatewayTitle.MatchString(call.Title)
	}},
}

// dialectOf also knows an agent that the person starts by a command of their own, from the name that it gives.
func dialectOf(program Program, self *acp.Implementation) dialect {
	for id, each := range dialects {
		if program.ID == id || program.Install == "" && self != nil && strings.Contains(strings.ToLower(self.Name), id) {
			return each
		}
	}
	return dialect{callsGateway: namedAsGateway}
}
