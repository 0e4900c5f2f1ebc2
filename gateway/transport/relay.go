package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/gateway/reply"
	"porthole/internal/panics"
)

// ErrNoApp is what RelayConfig.Join returns while no app is running.
var ErrNoApp = errors.New("the Porthole app is not running")

// RelayConfig says where a relay's calls go.
type RelayConfig struct {
	Catalog
	// Join connects to a thread in the running app, for the MCP client of that name.
	Join func(ctx context.Context, client string) (mcp.Transport, error)
	// Lazy puts off joining until the first call of a tool.
	Lazy bool
	// OnJoin is called when calls start going to the app.
	OnJoin func()
	// Private takes the calls while there is no app. It may be nil.
	Private mcp.ToolHandler
}

// Relay is an MCP server that outlives the app: each call goes to the app if it is running, else to a private thread.
type Relay struct {
	config RelayConfig
	server *mcp.Server

	mu  sync.Mutex
	app *mcp.ClientSession
	// lastBrowser is the app session that the agent last used: a nil one for the private thread, or unset at first.
	lastBrowser any
}

func NewRelay(config RelayConfig) *Relay {
	r := &Relay{config: config}
	r.server = NewServer(config.Catalog, r.call, func(ctx context.Context, method string) {
		if method == "tools/list" {
			r.Rejoin(ctx)
		}
	})
	return r
}

func (r *Relay) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	err := ServeLines(ctx, r.server, in, out)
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
	transport, err := r.config.Join(ctx, ClientName(agent))
	if err != nil {
		return nil, err
	}
	app, err := Connect(ctx, transport, ClientName(agent), &mcp.ClientOptions{
		ToolListChangedHandler: func(ctx context.Context, changed *mcp.ToolListChangedRequest) { r.mirrorEval(ctx, changed.Session) },
	})
	if err != nil {
		return nil, err
	}
	r.app = app
	r.mirrorEval(ctx, app)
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
		r.server.RemoveTools(r.config.Eval.Name)
	}
}

// mirrorEval lists browser_eval exactly when the app's thread does.
func (r *Relay) mirrorEval(ctx context.Context, app *mcp.ClientSession) {
	eval := r.config.Eval
	list, err := app.ListTools(ctx, nil)
	if err == nil && slices.ContainsFunc(list.Tools, func(t *mcp.Tool) bool { return t.Name == eval.Name }) {
		r.server.AddTool(eval, r.call)
	} else {
		r.server.RemoveTools(eval.Name)
	}
}

func (r *Relay) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	app, err := r.join(ctx, request.Session)
	private := errors.Is(err, ErrNoApp) && r.config.Private != nil
	switch {
	case err != nil && !private:
		return reply.Failed(err.Error(), "tell the person"), nil
	case r.meantForAnotherBrowser(app, request.Params):
		return reply.Failed("nothing was done: the Porthole app has started or stopped, so this is another browser than the one you last saw",
			"browser_open the page again"), nil
	case private:
		return r.config.Private(ctx, request)
	}
	params := &mcp.CallToolParams{Name: request.Params.Name}
	if len(request.Params.Arguments) > 0 {
		params.Arguments = request.Params.Arguments
	}
	if request.Params.GetProgressToken() != nil {
		// Any token makes the app wait longer for the person. The client's may be a number, on which the SDK panics.
		params.SetProgressToken("relay")
	}
	result, err := app.CallTool(ctx, params)
	if err != nil {
		return reply.Failed("uncertain: the Porthole app did not finish this call: "+err.Error(), "browser_snapshot to see where the page stands"), nil
	}
	return result, nil
}

// meantForAnotherBrowser is true for an action or a ref after the browser has changed, until the agent has looked at
// the new one. An old ref could name the wrong element there.
func (r *Relay) meantForAnotherBrowser(browser *mcp.ClientSession, call *mcp.CallToolParamsRaw) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	usesRef := bytes.Contains(call.Arguments, []byte(`"ref"`))
	looks := !usesRef && (call.Name == "browser_open" || call.Name == "browser_snapshot")
	switch {
	case !strings.HasPrefix(call.Name, "browser_"):
		return false
	case r.lastBrowser == browser, r.lastBrowser == nil, looks:
		r.lastBrowser = browser
		return false
	}
	return usesRef || !slices.ContainsFunc(r.config.Tools, func(t *mcp.Tool) bool {
		return t.Name == call.Name && t.Annotations != nil && t.Annotations.ReadOnlyHint
	})
}
