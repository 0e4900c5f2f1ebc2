package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/app/control"
	"porthole/app/engines"
	"porthole/app/home"
	"porthole/app/threads/agent"
	"porthole/app/version"
	"porthole/gateway"
	"porthole/gateway/transport"
)

// browserFlags choose the browser that the tools use.
type browserFlags struct {
	Project  string       `placeholder:"DIR" help:"The project's folder. By default, the working directory."`
	Headless bool         `help:"Use a private windowless browser even when the app is running."`
	Access   string       `enum:"ask,full" default:"ask" help:"Whether the private browser asks before it clicks and types (ask) or not (full). In the app, the person decides."`
	Engine   engines.Name `placeholder:"NAME" help:"The private browser's: webkit or chromium, which implies --headless. By default, the first of \"engines\" in the project's settings."`
}

// AfterApply is called by the parser.
func (f *browserFlags) AfterApply() (err error) {
	if f.Engine != "" {
		_, err = engines.Named(f.Engine)
	}
	f.Headless = f.Headless || f.Engine == engines.Chromium // the app's pane is WebKit
	return err
}

func (f browserFlags) fullAccess() bool { return f.Access == "full" }

type mcpCmd struct {
	browserFlags
}

func (c *mcpCmd) Run(ctx context.Context, std *streams) error {
	if url := os.Getenv("PORTHOLE_GATEWAY_URL"); url != "" && !c.Headless {
		return serveChatAgent(ctx, std, transport.Endpoint{URL: url, Token: os.Getenv("PORTHOLE_GATEWAY_TOKEN")})
	}
	projectDir, err := existingFolder(c.Project)
	if err != nil {
		return err
	}
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	defer engines.Stop()
	private, err := newPrivate(dirs, projectDir, c.Engine)
	if err != nil {
		return err
	}
	defer private.Close()
	private.Gateway.SetFullAccess(c.fullAccess())
	if c.Headless {
		private.Warm()
		return private.Gateway.Serve(ctx, std.stdin, std.stdout)
	}

	app := control.App(dirs.Runtime)
	if _, err := app.Call(ctx, control.Request{Op: control.OpPing}); err != nil {
		private.Warm()
	}
	relay := transport.NewRelay(transport.RelayConfig{
		Catalog: gateway.Catalog(version.Number),
		Join:    joinApp(app, projectDir),
		// A chat thread's agent may start this from its own settings and never use it, and joining makes a thread.
		Lazy:    os.Getenv(agent.InChatVariable) != "",
		OnJoin:  func() { go private.ReleaseIfUnused() },
		Private: private.Gateway.Call,
	})
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := app.Watch(ctx, func() { relay.Rejoin(ctx) }); err != nil {
		slog.Warn("cannot watch for the app, so it will be joined at the next call", "error", err)
	}
	return relay.Serve(ctx, std.stdin, std.stdout)
}

// joinApp connects to a terminal thread, and to the same one again after the app has restarted.
func joinApp(app control.Socket, projectDir string) func(context.Context, string) (mcp.Transport, error) {
	request := control.Request{Op: control.OpJoin, Dir: projectDir, Ancestors: control.Ancestors()}
	return func(ctx context.Context, client string) (mcp.Transport, error) {
		request.Client = client
		conn, response, err := app.Open(ctx, request)
		if errors.Is(err, control.ErrNotRunning) {
			return nil, transport.ErrNoApp
		} else if err != nil {
			return nil, err
		}
		request.Thread = response.Thread
		return transportOver(conn), nil
	}
}

// transportOver takes replies of any size, since they hold pictures and come from our own process.
func transportOver(conn *control.Conn) mcp.Transport {
	return &mcp.IOTransport{Reader: conn, Writer: conn, MaxLineLength: -1}
}

// serveChatAgent stands in for HTTP when the app has started an agent that takes MCP only over stdio.
func serveChatAgent(ctx context.Context, std *streams, endpoint transport.Endpoint) error {
	return transport.NewRelay(transport.RelayConfig{
		Catalog: gateway.Catalog(version.Number),
		Join:    func(context.Context, string) (mcp.Transport, error) { return endpoint.Transport(), nil },
	}).Serve(ctx, std.stdin, std.stdout)
}
