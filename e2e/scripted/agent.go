// Package scripted stands in for a coding agent, and for the model behind a real one.
//
// The scripted agent is a real process that speaks ACP on its standard streams: the test binary, started again, which
// relays them to the test. So a script is an ordinary function that can check what it receives.
package scripted

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/coder/acp-go-sdk"

	"porthole/app/settings"
)

const relayArgument = "-scripted-agent"

// Name is what the app calls the scripted agent.
const Name = "Scripted"

func init() {
	if len(os.Args) != 3 || os.Args[1] != relayArgument {
		return
	}
	test, err := net.Dial("unix", os.Args[2])
	if err == nil {
		go io.Copy(test, os.Stdin) //nolint:errcheck // the test sees the input end
		_, err = io.Copy(os.Stdout, test)
	}
	fmt.Fprintln(os.Stderr, "the script hung up:", err)
	os.Exit(3)
}

// Agent runs one script for each message that it is sent. Set its fields before its first start.
type Agent struct {
	// NoImages and NoResume take those capabilities away.
	NoImages, NoResume bool
	// Refuse, if set, is the answer to session/new.
	Refuse *acp.RequestError
	// Otherwise, if set, is the script for the messages that have none.
	Otherwise func(*Turn)

	t      testing.TB
	socket string

	mu       sync.Mutex
	scripts  []func(*Turn)
	sessions []string
	running  int
}

// NewAgent returns an agent that runs the scripts in order, one for each message. The test fails if one is left over.
func NewAgent(t testing.TB, scripts ...func(*Turn)) *Agent {
	t.Helper()
	dir, err := os.MkdirTemp("", "agent") // t.TempDir can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	a := &Agent{t: t, socket: filepath.Join(dir, "socket"), scripts: scripts}
	listener, err := net.Listen("unix", a.socket)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var served sync.WaitGroup
	served.Go(func() {
		for stream, err := listener.Accept(); err == nil; stream, err = listener.Accept() {
			served.Go(func() { a.serve(ctx, stream) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		cancel()
		served.Wait()
		os.RemoveAll(dir)
		if len(a.scripts) > 0 && !t.Failed() {
			t.Errorf("the agent was sent too few messages: %d scripts did not run", len(a.scripts))
		}
	})
	return a
}

// Then adds scripts for further messages.
func (a *Agent) Then(scripts ...func(*Turn)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scripts = append(a.scripts, scripts...)
}

// Setting is the agent as the person would add it in Settings.
func (a *Agent) Setting() settings.Agent {
	self, err := os.Executable()
	if err != nil {
		a.t.Fatal(err)
	}
	return settings.Agent{Name: Name, Command: self, Args: []string{relayArgument, a.socket}}
}

// Running is the number of the agent's processes that are alive.
func (a *Agent) Running() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.running
}

func (a *Agent) locked(use func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	use()
}

// session is one process of the agent.
type session struct {
	agent  *Agent
	stream net.Conn
	ready  chan struct{}
	peer   *acp.Connection
	turns  sync.WaitGroup

	// The agent's lock guards the rest.
	id      string
	opened  acp.NewSessionRequest
	resumed bool
	model   string
	mode    string
	cancel  context.CancelFunc
	calls   int
}

func (a *Agent) serve(ctx context.Context, stream net.Conn) {
	a.locked(func() { a.running++ })
	s := &session{agent: a, stream: stream, ready: make(chan struct{}), model: "quick", mode: "default"}
	s.peer = acp.NewConnection(s.handle, stream, stream)
	s.peer.SetLogger(slog.New(slog.DiscardHandler))
	close(s.ready)
	select {
	case <-s.peer.Done():
	case <-ctx.Done():
	}
	stream.Close()
	a.locked(func() { a.running-- })
	s.turns.Wait()
}

type object = map[string]any

func (s *session) handle(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	<-s.ready
	a := s.agent
	if method == acp.AgentMethodSessionPrompt {
		return s.prompt(ctx, params)
	}
	var request struct{ SessionID, ConfigID, Value string }
	_ = json.Unmarshal(params, &request)
	a.mu.Lock()
	defer a.mu.Unlock()
	switch method {
	case acp.AgentMethodInitialize:
		return object{"protocolVersion": 1, "agentCapabilities": object{
			"loadSession": !a.NoResume, "promptCapabilities": object{"image": !a.NoImages}, "mcpCapabilities": object{"http": true},
		}}, nil
	case acp.AgentMethodSessionNew:
		if a.Refuse != nil {
			return nil, a.Refuse
		}
		s.id = fmt.Sprint("session-", len(a.sessions)+1)
		a.sessions = append(a.sessions, s.id)
	case acp.AgentMethodSessionLoad:
		if !slices.Contains(a.sessions, request.SessionID) {
			return nil, acp.NewInvalidParams("no such session")
		}
		s.id, s.resumed = request.SessionID, true
		s.update(acp.UpdateAgentMessageText("This is history, replayed."))
	case acp.AgentMethodSessionSetConfigOption:
		*map[string]*string{"model": &s.model, "mode": &s.mode}[request.ConfigID] = request.Value
		return s.state(), nil
	case acp.AgentMethodSessionCancel:
		if s.cancel != nil {
			s.cancel()
		}
		return nil, nil
	default:
		return nil, acp.NewMethodNotFound(method)
	}
	if err := json.Unmarshal(params, &s.opened); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	s.update(object{"sessionUpdate": "available_commands_update", "availableCommands": []object{
		{"name": "review", "description": "Review the changes"}, {"name": "compact", "description": "Shorten the context"},
	}})
	return s.state(), nil
}

func (s *session) state() object {
	return object{"sessionId": s.id, "configOptions": []object{{
		"id": "model", "name": "Model", "category": "model", "type": "select", "currentValue": s.model,
		"options": []object{{"value": "quick", "name": "Quick"}, {"value": "thorough", "name": "Thorough"}},
	}, {
		"id": "mode", "name": "Mode", "category": "mode", "type": "select", "currentValue": s.mode,
		"options": []object{{"value": "default", "name": "Build"}, {"value": "plan", "name": "Plan"}},
	}}}
}

func (s *session) update(update any) {
	// A write fails only once the app has hung up, which a script may be testing.
	_ = s.peer.SendNotification(context.Background(), acp.ClientMethodSessionUpdate, object{"sessionId": s.id, "update": update})
}
