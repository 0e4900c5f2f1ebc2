package scripted

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"porthole/app/project/projecttest"
)

// Model is a server on loopback that answers a real agent in place of its model, in any of four vendors' APIs.
type Model struct {
	URL string

	t      testing.TB
	mu     sync.Mutex
	steps  []Step
	served int
	// last is the conversation that was last answered. An agent that retries gets the same answer.
	last       string
	lastAction Action
}

// Step decides the model's next action from all that it has been sent.
type Step func(Request) Action

// Request is a conversation as a model gets it.
type Request struct {
	// Text is every string of the request, tool results too.
	Text   string
	Images [][]byte
}

// Action is one answer of a model. Set one of Say, Tool, Write, Run and Stall.
type Action struct {
	Say string
	// Tool is one of Porthole's, with its Arguments in JSON.
	Tool, Arguments string
	// Write is the absolute path of a new file, for the agent's own tool to fill with Content.
	Write, Content string
	// Run is a command for the agent's own shell tool.
	Run string
	// Stall says a word and then nothing, until the agent hangs up.
	Stall bool
}

// Do is the step that always takes one action.
func Do(action Action) Step { return func(Request) Action { return action } }

// NewModel starts a model that takes the steps in order. The test fails if one is left over.
func NewModel(t testing.TB, steps ...Step) *Model {
	m := &Model{t: t, steps: steps}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	m.URL = server.URL
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		if len(m.steps) > 0 && !t.Failed() {
			t.Errorf("the model was asked too seldom: %d steps were not taken", len(m.steps))
		}
	})
	return m
}

// Then adds steps.
func (m *Model) Then(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps = append(m.steps, steps...)
}

// AwaitLastStep waits until every step has been taken, for an agent that does not end by itself.
func (m *Model) AwaitLastStep() {
	m.t.Helper()
	for left := m.stepsLeft(); left > 0; left = m.stepsLeft() {
		projecttest.Await(m.t, "the model takes its next step", func() bool { return m.stepsLeft() < left })
	}
}

func (m *Model) stepsLeft() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.steps)
}

// tool is one that the agent offers the model.
type tool struct{ namespace, name string }

// answer is an action in the agent's own terms.
type answer struct {
	id, text  string
	tool      tool
	arguments json.RawMessage
	stall     bool
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(vendors, func(v vendor) bool { return strings.HasSuffix(r.URL.Path, v.path) })
	data, _ := io.ReadAll(r.Body)
	var body object
	if i < 0 || json.Unmarshal(data, &body) != nil {
		http.NotFound(w, r)
		return
	}
	reply := m.decide(vendors[i], body)
	vendors[i].write(stream{w}, reply)
	if reply.stall {
		<-r.Context().Done()
	}
}

func (m *Model) decide(v vendor, body object) answer {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.served++
	reply := answer{id: fmt.Sprint("call_", m.served), text: "A title"}
	tools := toolsIn(body["tools"], "")
	conversation, _ := json.Marshal(body[v.conversation])
	// Agents also ask for titles and suggestions, which must not use up a step.
	if len(tools) == 0 || strings.Contains(string(conversation), "SUGGESTION MODE") {
		return reply
	}
	if m.last != string(conversation) {
		if len(m.steps) == 0 {
			m.t.Errorf("the model has no step left for …%s", conversation[max(0, len(conversation)-600):])
			return reply
		}
		var request Request
		request.collect(body)
		m.last, m.lastAction, m.steps = string(conversation), m.steps[0](request), m.steps[1:]
	}

	action := m.lastAction
	var name string
	var arguments any
	switch {
	case action.Stall:
		return answer{id: reply.id, text: "Stalling", stall: true}
	case action.Tool != "":
		name, arguments = action.Tool, json.RawMessage(action.Arguments)
	case action.Write != "":
		name, arguments = v.writeFile(action.Write, action.Content)
	case action.Run != "":
		name, arguments = v.run(action.Run)
	default:
		return answer{id: reply.id, text: action.Say}
	}
	i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name || action.Tool != "" && strings.HasSuffix(t.name, name) })
	if i < 0 {
		m.t.Errorf("the agent offers the model no tool %s, only %v", name, tools)
		return reply
	}
	encoded, _ := json.Marshal(arguments)
	return answer{id: reply.id, tool: tools[i], arguments: encoded}
}

func toolsIn(list any, namespace string) (tools []tool) {
	entries, _ := list.([]any)
	for _, entry := range entries {
		fields, _ := entry.(object)
		if function, ok := fields["function"].(object); ok {
			fields = function
		}
		name, _ := fields["name"].(string)
		tools = append(tools, toolsIn(fields["functionDeclarations"], "")...)
		if fields["tools"] != nil {
			tools = append(tools, toolsIn(fields["tools"], name)...)
		} else if name != "" {
			tools = append(tools, tool{namespace, name})
		}
	}
	return tools
}

func (r *Request) collect(value any) {
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			r.collect(value[key])
		}
	case []any:
		for _, each := range value {
			r.collect(each)
		}
	case string:
		data, err := base64.StdEncoding.DecodeString(value[strings.IndexByte(value, ',')+1:])
		if err == nil && strings.HasPrefix(http.DetectContentType(data), "image/") {
			r.Images = append(r.Images, data)
		} else {
			r.Text += value + "\n"
		}
	}
}
