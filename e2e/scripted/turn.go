package scripted

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Turn is one message to the scripted agent, and what a script can do about it.
type Turn struct {
	// Text is all the text of the message, its attachments' too.
	Text   string
	Images [][]byte
	Dir    string
	Model  string
	// Resumed says that this process loaded an earlier session.
	Resumed bool
	// Context ends when the turn is cancelled or the agent is ended.
	Context context.Context

	session *session
	tools   *mcp.ClientSession
	failure *acp.RequestError
}

func (s *session) prompt(ctx context.Context, params json.RawMessage) (any, *acp.RequestError) {
	var request acp.PromptRequest
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	turn := &Turn{Context: ctx, session: s}
	for _, block := range request.Prompt {
		if block.Text != nil {
			turn.Text += block.Text.Text
		} else if block.Image != nil {
			data, _ := base64.StdEncoding.DecodeString(block.Image.Data)
			turn.Images = append(turn.Images, data)
		}
	}
	script := func(turn *Turn) { turn.Fatalf("no script is left for the message %q", turn.Text) }
	a := s.agent
	a.locked(func() {
		turn.Dir, turn.Model, turn.Resumed, s.cancel = s.opened.Cwd, s.model, s.resumed, cancel
		if len(a.scripts) > 0 {
			script, a.scripts = a.scripts[0], a.scripts[1:]
		} else if a.Otherwise != nil {
			script = a.Otherwise
		}
	})
	done := make(chan struct{})
	s.turns.Go(func() {
		defer close(done)
		script(turn)
	})
	<-done
	if turn.tools != nil {
		turn.tools.Close()
	}
	switch {
	case turn.failure != nil:
		return nil, turn.failure
	case ctx.Err() != nil:
		return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
	}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, nil
}

// Reply is the script that only says text.
func Reply(text string) func(*Turn) { return func(turn *Turn) { turn.Say(text) } }

// Fatalf fails the test and ends the script.
func (t *Turn) Fatalf(format string, args ...any) {
	t.session.agent.t.Errorf("scripted agent: "+format, args...)
	t.Fail(acp.NewInternalError("the script failed"))
}

// Fail ends the script, and answers the message with an error.
func (t *Turn) Fail(err *acp.RequestError) {
	t.failure = err
	runtime.Goexit()
}

// Crash ends the agent's process and the script.
func (t *Turn) Crash() {
	t.session.stream.Close()
	runtime.Goexit()
}

// Expect fails the test unless the message contains each text.
func (t *Turn) Expect(texts ...string) {
	for _, text := range texts {
		if !strings.Contains(t.Text, text) {
			t.Fatalf("the message lacks %q:\n%s", text, t.Text)
		}
	}
}

// Await waits for a signal from the test, and ends the script if the turn is cancelled first.
func (t *Turn) Await(signal <-chan struct{}) {
	select {
	case <-signal:
	case <-t.Context.Done():
		runtime.Goexit()
	}
}

// Update sends a session update.
func (t *Turn) Update(update acp.SessionUpdate) { t.session.update(update) }

// Say streams a piece of the reply.
func (t *Turn) Say(text string) { t.Update(acp.UpdateAgentMessageText(text)) }

// Write puts a line on the agent's output as it is.
func (t *Turn) Write(line string) { fmt.Fprintln(t.session.stream, line) }

// Start announces a tool call.
func (t *Turn) Start(title string, options ...acp.ToolCallStartOpt) (id acp.ToolCallId) {
	t.session.agent.locked(func() {
		t.session.calls++
		id = acp.ToolCallId(fmt.Sprint("call-", t.session.calls))
	})
	t.Update(acp.StartToolCall(id, title, options...))
	return id
}

// Permitted asks permission for a tool call.
func (t *Turn) Permitted(id acp.ToolCallId) bool {
	answer, err := acp.SendRequest[acp.RequestPermissionResponse](t.session.peer, t.Context, acp.ClientMethodSessionRequestPermission, object{
		"sessionId": t.session.id, "toolCall": object{"toolCallId": id},
		"options": []acp.PermissionOption{
			{OptionId: "always", Name: "Always allow", Kind: acp.PermissionOptionKindAllowAlways},
			{OptionId: "once", Name: "Allow", Kind: acp.PermissionOptionKindAllowOnce},
			{OptionId: "reject", Name: "Reject", Kind: acp.PermissionOptionKindRejectOnce},
		},
	})
	return err == nil && answer.Outcome.Selected != nil && answer.Outcome.Selected.OptionId != "reject"
}

// Ask puts a form, given as a JSON schema, to the person, and returns the reply as JSON.
func (t *Turn) Ask(ctx context.Context, message, schema string) string {
	reply, err := acp.SendRequest[json.RawMessage](t.session.peer, ctx, acp.ClientMethodElicitationCreate, object{
		"sessionId": t.session.id, "mode": "form", "message": message, "requestedSchema": json.RawMessage(schema),
	})
	if err != nil {
		t.Fatalf("the question failed: %v", err)
	}
	return string(reply)
}

// Edit gives a file of the thread's folder new content, without asking.
func (t *Turn) Edit(name, content string) { t.edit(name, content, false) }

// AskToEdit is Edit for an agent that asks first. It reports whether it was allowed.
func (t *Turn) AskToEdit(name, content string) bool { return t.edit(name, content, true) }

func (t *Turn) edit(name, content string, ask bool) bool {
	path := filepath.Join(t.Dir, name)
	before, _ := os.ReadFile(path)
	id := t.Start("Edit "+path, acp.WithStartKind(acp.ToolKindEdit),
		acp.WithStartContent([]acp.ToolCallContent{acp.ToolDiffContent(path, content, string(before))}))
	if ask && !t.Permitted(id) {
		t.Update(acp.UpdateToolCall(id, acp.WithUpdateStatus(acp.ToolCallStatusFailed)))
		return false
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(content), 0o644)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Update(acp.UpdateToolCall(id, acp.WithUpdateStatus(acp.ToolCallStatusCompleted)))
	return true
}

// Tool calls one of Porthole's tools with arguments in JSON, and returns the result's text. The call must succeed.
func (t *Turn) Tool(name, arguments string) string {
	text, failed := t.TryTool(name, arguments)
	if failed {
		t.Fatalf("%s %s failed:\n%s", name, arguments, text)
	}
	return text
}

// TryTool is Tool for a call that may fail. Like real agents, it first asks the app for permission.
func (t *Turn) TryTool(name, arguments string) (text string, failed bool) {
	id := t.Start(name, acp.WithStartName("mcp__porthole__"+name))
	defer t.Update(acp.UpdateToolCall(id, acp.WithUpdateStatus(acp.ToolCallStatusCompleted)))
	if !t.Permitted(id) {
		return "the app did not let the agent call the tool", true
	}
	result, err := t.gateway().CallTool(t.Context, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error(), true
	}
	for _, content := range result.Content {
		if words, ok := content.(*mcp.TextContent); ok {
			text += words.Text
		}
	}
	return text, result.IsError
}

// Gateway is the MCP server that the agent was given, or nil.
func (t *Turn) Gateway() *acp.McpServerHttpInline {
	if servers := t.session.opened.McpServers; len(servers) > 0 {
		return servers[0].Http
	}
	return nil
}

func (t *Turn) gateway() *mcp.ClientSession {
	if t.tools != nil {
		return t.tools
	}
	server := t.Gateway()
	if server == nil {
		t.Fatalf("the agent was given no MCP server")
		return nil
	}
	transport := &mcp.StreamableClientTransport{Endpoint: server.Url, HTTPClient: &http.Client{Transport: withHeaders(server.Headers)}}
	tools, err := mcp.NewClient(&mcp.Implementation{Name: Name}, nil).Connect(t.Context, transport, nil)
	if err != nil {
		t.Fatalf("cannot reach the gateway: %v", err)
	}
	t.tools = tools
	return tools
}

type withHeaders []acp.HttpHeader

func (headers withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for _, header := range headers {
		request.Header.Set(header.Name, header.Value)
	}
	return http.DefaultTransport.RoundTrip(request)
}
