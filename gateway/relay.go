package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/internal/panics"
	"porthole/internal/text"
)

// ErrNoApp is what RelayConfig.Join returns while no app is running.
var ErrNoApp = errors.New("the Porthole app is not running")

// RelayConfig says where a relay's calls go.
type RelayConfig struct {
	Version string
	// Join connects to a thread in the running app, for the MCP client of that name.
	Join func(ctx context.Context, client string) (mcp.Transport, error)
	// Lazy puts off joining until the first call of a tool.
	Lazy bool
	// OnJoin is called when calls start going to the app.
	OnJoin func()
	// Private takes the calls while there is no app. It may be nil.
	Private *Thread
}

// Relay is an MCP server that outlives the app: each call goes to the app if it is running, else to a private thread.
type Relay struct {
	config RelayConfig
	server *mcp.Server

	mu  sync.Mutex
	app *mcp.ClientSession
	// lookedAt is the app session or private thread in which the agent last used the browser.
	lookedAt any
}

// NewRelay makes a relay that has not joined yet.
func NewRelay(config RelayConfig) *Relay {
	r := &Relay{config: config}
	r.server = newMCPServer(config.Version, func(ctx context.Context, method string) {
		if method == "tools/list" {
			r.Rejoin(ctx)
		}
	})
	for _, tool := range standardTools() {
		r.server.AddTool(tool.definition(), r.handler(tool))
	}
	return r
}

// Serve speaks MCP to one client, a message a line, until the client leaves or ctx ends.
func (r *Relay) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	err := serveLines(ctx, r.server, in, out)
	r.mu.Lock()
	app := r.app
	r.mu.Unlock()
	if app != nil {
		_ = app.Close() // it fails only when the app has already gone
	}
	return err
}

// Rejoin joins the app now if it is running, rather than at the next call.
func (r *Relay) Rejoin(ctx context.Context) {
	defer panics.Recover("joining the app", nil)
	for session := range r.server.Sessions() {
		if session.InitializeParams() != nil && !r.config.Lazy {
			_, _ = r.join(ctx, session) // the next call tries again, and reports
		}
	}
}

func (r *Relay) join(ctx context.Context, agent *mcp.ServerSession) (*mcp.ClientSession, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.app != nil {
		return r.app, nil
	}
	ctx = context.WithoutCancel(ctx) // the session outlives the call that opened it
	transport, err := r.config.Join(ctx, clientName(agent))
	if err != nil {
		return nil, err
	}
	app, err := Connect(ctx, transport, clientName(agent), &mcp.ClientOptions{
		ToolListChangedHandler: func(ctx context.Context, changed *mcp.ToolListChangedRequest) { r.mirrorScripts(ctx, changed.Session) },
	})
	if err != nil {
		return nil, err
	}
	r.app = app
	r.mirrorScripts(ctx, app)
	if r.config.OnJoin != nil {
		r.config.OnJoin()
	}
	go func() {
		_ = app.Wait() // however it ended, the next call joins again
		r.leave(app)
	}()
	return app, nil
}

func (r *Relay) leave(app *mcp.ClientSession) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.app == app {
		r.app = nil
		r.server.RemoveTools(evalTool().name)
	}
}

// mirrorScripts lists browser_eval exactly when the app's thread does.
func (r *Relay) mirrorScripts(ctx context.Context, app *mcp.ClientSession) {
	eval := evalTool()
	list, err := app.ListTools(ctx, nil)
	if err == nil && slices.ContainsFunc(list.Tools, func(t *mcp.Tool) bool { return t.Name == eval.name }) {
		r.server.AddTool(eval.definition(), r.handler(eval))
	} else {
		r.server.RemoveTools(eval.name)
	}
}

func (r *Relay) handler(tool tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		app, err := r.join(ctx, request.Session)
		private := errors.Is(err, ErrNoApp) && r.config.Private != nil
		if err != nil && !private {
			return new(reply).result(failure(err, "tell the person")), nil
		}
		var browser any = app
		if private {
			browser = r.config.Private
		}
		if err := r.checkSameBrowser(browser, tool, request); err != nil {
			return new(reply).result(err), nil
		}
		if private {
			return r.config.Private.handler(tool)(ctx, request)
		}
		return r.forward(ctx, app, request), nil
	}
}

// checkSameBrowser stops a plan that was made in one browser from running in another, where its refs may name other
// elements. It holds until the agent has looked at the new one.
func (r *Relay) checkSameBrowser(browser any, tool tool, request *mcp.CallToolRequest) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	usesRef := bytes.Contains(request.Params.Arguments, []byte(`"ref"`))
	looks := !usesRef && (tool.name == "browser_open" || tool.name == "browser_snapshot")
	switch {
	case !strings.HasPrefix(tool.name, "browser_"):
	case r.lookedAt == browser, r.lookedAt == nil, looks:
		r.lookedAt = browser
	case usesRef || !tool.readOnly:
		return failure(errors.New("nothing was done: the Porthole app has started or stopped, so this is another browser than the one you last saw"),
			"browser_open the page again")
	}
	return nil
}

func (r *Relay) forward(ctx context.Context, app *mcp.ClientSession, request *mcp.CallToolRequest) *mcp.CallToolResult {
	params := &mcp.CallToolParams{Name: request.Params.Name}
	if len(request.Params.Arguments) > 0 {
		params.Arguments = request.Params.Arguments
	}
	if request.Params.GetProgressToken() != nil {
		// Any token makes the app wait longer for the person. The client's own is a JSON number as often as not, and
		// the SDK panics on those.
		params.SetProgressToken("relay")
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		go reportProgress(ctx, request)
	}
	result, err := app.CallTool(ctx, params)
	if err != nil {
		return new(reply).result(failure(fmt.Errorf("uncertain: the Porthole app did not finish this call: %w", err),
			"browser_snapshot to see where the page stands"))
	}
	return result
}

// Connect opens a client's session with a gateway.
func Connect(ctx context.Context, transport mcp.Transport, client string, options *mcp.ClientOptions) (*mcp.ClientSession, error) {
	return mcp.NewClient(&mcp.Implementation{Name: client}, options).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: sessionProtocols[0]})
}

func clientName(session *mcp.ServerSession) string {
	if params := session.InitializeParams(); params != nil && params.ClientInfo != nil && params.ClientInfo.Name != "" {
		return text.Clip(text.OneLine(params.ClientInfo.Name), 60)
	}
	return "an agent"
}
