package agent

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/coder/acp-go-sdk"

	"porthole/app/version"
	"porthole/internal/panics"
)

// InChatVariable is set for an agent that runs in a chat thread, where its set-up for the terminal must stay idle.
const InChatVariable = "PORTHOLE_IN_CHAT"

// cancelWait is how long an agent may take to honour Stop before its process is ended.
const cancelWait = 5 * time.Second

// Listener hears what an agent does. Calls other than Permit and Ask come one at a time, and the agent waits for each.
type Listener interface {
	Said(text string)
	Thought(text string)
	// UsedTool is called with the whole call each time a part of it changes.
	UsedTool(call ToolCall)
	Planned(plan []PlanStep)
	ControlsChanged(controls Controls)
	// Permit returns the id of the option chosen, or "" to withdraw.
	Permit(ctx context.Context, call ToolCall, options []acp.PermissionOption) acp.PermissionOptionId
	Ask(ctx context.Context, form Form) Reply
}

// Options say how to start an agent.
type Options struct {
	Program Program
	Dir     string
	// Trusted lets the agent load the project's own agent settings.
	Trusted bool
	// Resume is the ID of an earlier session to continue, if the agent can.
	Resume string
	// Choices are settings to apply, by Setting.ID.
	Choices map[string]string
	// GatewayURL is "" to give the agent no browser tools.
	GatewayURL, GatewayToken string
	Listener                 Listener
}

// Session is a running agent with one conversation.
type Session struct {
	// Resumed says that the agent remembers the conversation in Options.Resume.
	Resumed bool

	program      Program
	dir          string
	listener     Listener
	link         *link
	capabilities acp.AgentCapabilities

	mu       sync.Mutex
	id       acp.SessionId // "" until the session is open, since an agent replays its history while loading
	dialect  dialect
	calls    map[string]*rawCall
	commands []Command
	settings []Setting
	usage    *Usage
}

// Start starts an agent and opens a session. The agent runs until Close. Any error but ctx's is a *Failure.
func Start(ctx context.Context, options Options) (*Session, error) {
	program := options.Program
	if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
		return nil, &Failure{Title: "This thread's folder is gone", Advice: "Put it back and retry, or open the project where it is now.", Output: options.Dir}
	}
	args := slices.Clone(program.Args)
	if options.Trusted && program.NeedsTrust() {
		args = append(args, program.trustArg)
	}
	cmd := exec.Command(program.Command, args...)
	cmd.Dir = options.Dir
	cmd.Env = slices.Concat(program.env, cmd.Environ(), []string{InChatVariable + "=1"}) // the last value counts, so the person's own does

	s := &Session{program: program, dir: options.Dir, listener: options.Listener, calls: map[string]*rawCall{}}
	var server *opencodeServer
	var err error
	if program.ID == "opencode" {
		if server, err = exposeOpencodeServer(cmd); err != nil {
			return nil, &Failure{Title: program.Name + " could not start", Advice: "It needs a free port. Retry.", Output: err.Error()}
		}
	}
	if s.link, err = connect(cmd, s.handleRequest, s.handleUpdate); errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		return nil, program.NotInstalled()
	} else if err != nil {
		return nil, &Failure{Title: program.Name + " could not start", Advice: "Check that it runs in a terminal, then retry.", Output: err.Error()}
	}
	if err := panics.Catch("starting an agent", func() error { return s.open(ctx, options) }); err != nil {
		defer s.Close()
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, &Failure{
				Title: program.Name + " did not answer", Output: s.link.log.String(),
				Advice: "Check that it runs in a terminal and that its command starts it in ACP mode, then retry.",
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, s.explain(err)
	}
	if server != nil {
		go s.answerSubagents(server)
	}
	return s, nil
}

// opened is the answer to session/new, session/load and session/resume.
type opened struct {
	SessionID acp.SessionId `json:"sessionId"`
	offeredSettings
}

func (s *Session) open(ctx context.Context, options Options) error {
	hello, err := acp.SendRequest[acp.InitializeResponse](s.link.Connection, ctx, acp.AgentMethodInitialize, acp.InitializeRequest{
		ProtocolVersion: acp.ProtocolVersionNumber,
		ClientInfo:      &acp.Implementation{Name: "porthole", Version: version.Number},
		ClientCapabilities: acp.ClientCapabilities{
			Elicitation: &acp.ElicitationCapabilities{Form: &acp.ElicitationFormCapabilities{}},
		},
	})
	if err != nil {
		return err
	}
	s.capabilities = hello.AgentCapabilities
	dialect := dialectOf(s.program, hello.AgentInfo)
	servers, err := s.mcpServers(options, cmp.Or(dialect.gatewayName, gatewayName))
	if err != nil {
		return err
	}

	var session opened
	if method := s.resumeMethod(); options.Resume != "" && method != "" {
		request := acp.LoadSessionRequest{SessionId: acp.SessionId(options.Resume), Cwd: s.dir, McpServers: servers}
		session, err = acp.SendRequest[opened](s.link.Connection, ctx, method, request)
		session.SessionID, s.Resumed = request.SessionId, err == nil
	}
	if !s.Resumed {
		request := acp.NewSessionRequest{Cwd: s.dir, McpServers: servers}
		if session, err = acp.SendRequest[opened](s.link.Connection, ctx, acp.AgentMethodSessionNew, request); err != nil {
			return err
		}
	}
	if session.SessionID == "" {
		return errors.New("it opened no session")
	}
	s.mu.Lock()
	s.id, s.dialect, s.settings = session.SessionID, dialect, session.settings()
	s.mu.Unlock()
	return s.applyChoices(ctx, options.Choices)
}

func (s *Session) resumeMethod() string {
	switch {
	case s.capabilities.LoadSession:
		return acp.AgentMethodSessionLoad
	case s.capabilities.SessionCapabilities.Resume != nil:
		return acp.AgentMethodSessionResume
	}
	return ""
}

func (s *Session) mcpServers(options Options, name string) ([]acp.McpServer, error) {
	if options.GatewayURL == "" {
		return []acp.McpServer{}, nil
	}
	if s.capabilities.McpCapabilities.Http {
		return []acp.McpServer{{Http: &acp.McpServerHttpInline{
			Type: "http", Name: name, Url: options.GatewayURL,
			Headers: []acp.HttpHeader{{Name: "Authorization", Value: "Bearer " + options.GatewayToken}},
		}}}, nil
	}
	self, err := os.Executable()
	return []acp.McpServer{{Stdio: &acp.McpServerStdio{
		Name: name, Command: self, Args: []string{"mcp"},
		Env: []acp.EnvVariable{
			{Name: "PORTHOLE_GATEWAY_URL", Value: options.GatewayURL},
			{Name: "PORTHOLE_GATEWAY_TOKEN", Value: options.GatewayToken},
		},
	}}}, err
}

// ID names the conversation to the agent, for Options.Resume.
func (s *Session) ID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.id)
}

// Prompt sends a message and returns when the agent has finished with it. When ctx ends, the agent is told to stop, and
// is ended if it does not. An error is a *Failure.
func (s *Session) Prompt(ctx context.Context, parts []Part) (acp.StopReason, error) {
	request := acp.PromptRequest{SessionId: acp.SessionId(s.ID()), Prompt: s.blocks(parts)}
	finished := make(chan struct{})
	defer close(finished)
	defer context.AfterFunc(ctx, func() {
		// An agent that has stopped reading would block this write.
		go s.link.SendNotification(context.Background(), acp.AgentMethodSessionCancel, acp.CancelNotification{SessionId: request.SessionId}) //nolint:errcheck // the wait below covers it
		select {
		case <-finished:
		case <-time.After(cancelWait):
			s.Close()
		}
	})()
	response, err := acp.SendRequest[struct {
		StopReason acp.StopReason `json:"stopReason"`
	}](s.link.Connection, context.WithoutCancel(ctx), acp.AgentMethodSessionPrompt, request)

	s.mu.Lock()
	clear(s.calls)
	s.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return acp.StopReasonCancelled, nil
	case err != nil:
		return "", s.explain(err)
	}
	return response.StopReason, nil
}

// Done is closed when the agent has ended.
func (s *Session) Done() <-chan struct{} { return s.link.readEnded }

// Close ends the agent and all that it started.
func (s *Session) Close() { s.link.close() }
