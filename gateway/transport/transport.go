// Package transport carries MCP between an agent and the tools: over HTTP, over stdio, and through a relay.
package transport

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/internal/panics"
	"porthole/internal/text"
)

// MaxMessageBytes bounds one message to the gateway.
const MaxMessageBytes = 4 << 20

// protocols are the MCP versions in which a server may ask the client a question in the middle of a call.
// Later ones answer by making the whole call again, which would repeat the steps that came before the question.
var protocols = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// Catalog is what a server offers.
type Catalog struct {
	Version, Instructions string
	Tools                 []*mcp.Tool
	Eval                  *mcp.Tool // listed only while scripts are allowed
}

// NewServer makes a server that calls onRequest before each message. A panic fails that message alone.
func NewServer(catalog Catalog, handle mcp.ToolHandler, onRequest func(ctx context.Context, method string)) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "porthole", Version: catalog.Version}, &mcp.ServerOptions{
		Instructions:              catalog.Instructions,
		Capabilities:              &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
		SupportedProtocolVersions: protocols,
	})
	for _, tool := range catalog.Tools {
		server.AddTool(tool, handle)
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (_ mcp.Result, err error) {
			defer panics.Recover(method, &err)
			onRequest(ctx, method)
			if call, ok := request.(*mcp.CallToolRequest); ok && call.Params.GetProgressToken() != nil {
				running, stop := context.WithCancel(ctx)
				defer stop()
				go reportProgress(running, call)
			}
			return next(ctx, method, request)
		}
	})
	return server
}

// reportProgress keeps the agent from dropping a call that waits for the person or a slow page, until ctx ends.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) {
	defer panics.Recover("a progress report", nil)
	ticker := time.NewTicker(10 * time.Second)
	defer ticker.Stop()
	for progress := 1.0; ; progress++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			// A client that has gone cancels the call, so a failed notification needs no handling of its own.
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: request.Params.GetProgressToken(),
				Progress:      progress,
				Message:       "Waiting for the page or the person",
			})
		}
	}
}

// Connect opens a client's session with a gateway.
func Connect(ctx context.Context, transport mcp.Transport, client string, options *mcp.ClientOptions) (*mcp.ClientSession, error) {
	return mcp.NewClient(&mcp.Implementation{Name: client}, options).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocols[0]})
}

func ClientName(session *mcp.ServerSession) string {
	if params := session.InitializeParams(); params != nil && params.ClientInfo != nil && params.ClientInfo.Name != "" {
		return text.Clip(text.OneLine(params.ClientInfo.Name), 60)
	}
	return "an agent"
}
