package gateway

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/gateway/transport"
	"porthole/journeys/verify"
	"porthole/journeys/workbench"
)

// Config is what a thread needs from the app. ProjectDir, Browser, Journeys and Off are required.
type Config struct {
	// Version is Porthole's, for the MCP handshake.
	Version    string
	ProjectDir string
	// Browser gives the thread's page, starting it if need be. It is called once in each call that uses the page.
	Browser func(context.Context) (*browserpane.Guard, error)
	// Off reports whether the person has switched the gateway off. It is asked before each call.
	Off func() bool

	// Person answers questions. When nil, they go to the MCP client as elicitations.
	Person Person
	// Journeys is the thread's draft, replays and mending.
	Journeys *workbench.Workbench
	// BaseURL gives the address that a path is opened on while no page is open, or "".
	BaseURL func(context.Context) string
	// Verify compares the app with its baseline, or records that.
	Verify func(ctx context.Context, record bool) (verify.Result, error)
	// Inbox hands over as much as fits one reply of what the person has attached, and counts what is left.
	Inbox func() (items []InboxItem, left int, err error)
	// ServerSide gives what the server printed, queried and mailed while it answered a request.
	ServerSide func(context.Context, history.Request) string
	// ServerErrors explains the latest 5xx responses of the thread's app, to any client.
	ServerErrors func(context.Context) string

	// Audit receives every call as it ends.
	Audit func(Record)
	// OnStatus is called after [Thread.Status] has changed.
	OnStatus func()
}

// Thread is the gateway of one thread: its tools, and what the person has allowed there.
type Thread struct {
	config Config
	server *mcp.Server
	seen   seen
	closed atomic.Bool

	mu          sync.Mutex
	status      Status
	takeOvers   int
	actingCalls int
	questions   map[*openQuestion]struct{}
	calls       map[*call]context.CancelCauseFunc
	drivers     map[*mcp.ServerSession]string
	lastDriver  int
	// confirmed is the "confirm before each use" profile that the person has let the agent use, until it leaves it.
	confirmed atomic.Value
}

// NewThread makes a thread that asks before it acts, and runs no scripts.
func NewThread(config Config) (*Thread, error) {
	if config.ProjectDir == "" || config.Browser == nil || config.Journeys == nil || config.Off == nil {
		return nil, errors.New("a gateway thread needs ProjectDir, Browser, Journeys and Off")
	}
	t := &Thread{
		config:    config,
		questions: map[*openQuestion]struct{}{},
		calls:     map[*call]context.CancelCauseFunc{},
		drivers:   map[*mcp.ServerSession]string{},
	}
	t.server = transport.NewServer(Catalog(config.Version), t.Call, t.noticeAgent)
	return t, nil
}

func (t *Thread) MCPServer() *mcp.Server { return t.server }

func (t *Thread) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return transport.ServeLines(ctx, t.server, in, out)
}

func (t *Thread) noticeAgent(_ context.Context, method string) {
	if method == "tools/list" || method == "tools/call" {
		t.change(func(s *Status) { s.Connected = true })
	}
}

// AllowScripts adds or removes browser_eval.
func (t *Thread) AllowScripts(on bool) {
	t.change(func(s *Status) {
		if s.Scripts == on {
			return
		}
		s.Scripts = on
		if eval := evalTool(); on {
			t.server.AddTool(eval.definition(), t.Call)
		} else {
			t.server.RemoveTools(eval.name)
		}
	})
}

var errInterrupted = failure(errors.New("Porthole ended this call before it had finished"), "stop and wait for the person")

// Interrupt ends pending calls and withdraws their questions. Some agents end a turn without cancelling them.
func (t *Thread) Interrupt() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.withdrawQuestionsLocked(errWithdrawn)
	t.confirmed.Store("")
	for _, cancel := range t.calls {
		cancel(errInterrupted)
	}
}

// ForgetAgent withdraws the grant of an agent that has left, and forgets what it was shown.
func (t *Thread) ForgetAgent() {
	t.Interrupt()
	t.change(func(s *Status) { s.Granted, s.Connected = false, false })
	t.seen.forget()
}

// Close ends pending calls and every session. The thread's token stops working.
func (t *Thread) Close() {
	t.closed.Store(true)
	t.Interrupt()
	for session := range t.server.Sessions() {
		_ = session.Close() // it fails only for a client that has already gone
	}
}

func (t *Thread) Closed() bool { return t.closed.Load() }
