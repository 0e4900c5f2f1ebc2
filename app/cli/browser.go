package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/app/control"
	"porthole/app/home"
	"porthole/gateway"
	"porthole/gateway/transport"
)

type browserCmd struct {
	browserFlags
	Context string `default:"default" placeholder:"NAME" help:"The context: a page that stays as it is between calls."`
	Out     string `placeholder:"FILE" help:"Where to save a screenshot. By default, a new file in Porthole's cache."`

	Tool      string   `arg:"" help:"A tool without its prefix (open, snapshot, click, fill, act, …); tools to list them; close to end the context."`
	Arguments []string `arg:"" optional:"" help:"NAME=VALUE pairs, or one JSON object; - reads that from standard input."`
}

func (browserCmd) Help() string {
	return `Examples:

  porthole browser open localhost:5173
  porthole browser fill e2 SUMMER
  porthole browser click role=button name='Pay now'
  porthole browser act '[{"action":"press","keys":"Enter"},{"action":"expect","text":"Thanks"}]'
  porthole browser screenshot --out cart.png`
}

const sandboxAdvice = `An agent's sandbox, such as Codex's, may be keeping this command from reaching a browser.
Use Porthole's MCP tools (browser_open and the others), or ask to run this command outside the sandbox.`

func (c *browserCmd) Run(ctx context.Context, std *streams) error {
	err := c.run(ctx, std)
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EROFS) {
		return cannotRun(fmt.Errorf("%w\n%s", err, sandboxAdvice))
	}
	return err
}

func (c *browserCmd) run(ctx context.Context, std *streams) error {
	projectDir, err := existingFolder(c.Project)
	if err != nil {
		return err
	}
	if strings.TrimSpace(c.Context) == "" {
		return cannotRun(errors.New("--context needs a name"))
	}
	dirs, err := home.Find()
	if err != nil {
		return cannotRun(err)
	}
	request := control.Request{Dir: projectDir, Context: c.Context, FullAccess: c.fullAccess(), Engine: string(c.Engine)}
	if c.Tool == "close" {
		request.Op = control.OpClose
		if _, err := c.socket(ctx, dirs, request).Call(ctx, request); !errors.Is(err, control.ErrNotRunning) {
			return err
		}
		return nil
	}

	result, err := c.call(ctx, std, dirs, request)
	if err != nil {
		return cannotRun(err)
	}
	if err := c.print(std.stdout, dirs, result); err != nil {
		return err
	}
	if result.IsError {
		return exitError{code: exitFailed}
	}
	return nil
}

// socket keeps a context in the windowless browser where it began, even if the app has started since.
func (c *browserCmd) socket(ctx context.Context, dirs home.Dirs, request control.Request) control.Socket {
	app, shell := control.App(dirs.Runtime), control.Shell(dirs.Runtime)
	request.Op = control.OpPing
	if known, _ := shell.Call(ctx, request); c.Headless || known.Thread != "" {
		return shell
	}
	if _, err := app.Call(ctx, request); errors.Is(err, control.ErrNotRunning) {
		return shell
	}
	return app
}

func (c *browserCmd) call(ctx context.Context, std *streams, dirs home.Dirs, request control.Request) (*mcp.CallToolResult, error) {
	if c.Tool == "tools" {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: gateway.ShellHelp()}}}, nil
	}
	words := c.Arguments
	if len(words) == 1 && words[0] == "-" {
		piped, err := io.ReadAll(io.LimitReader(std.stdin, transport.MaxMessageBytes+1))
		if err != nil {
			return nil, err
		}
		if len(piped) > transport.MaxMessageBytes {
			return nil, fmt.Errorf("the arguments are over the limit of %d MB", transport.MaxMessageBytes>>20)
		}
		words = []string{string(piped)}
	}
	params, err := gateway.ShellCall(c.Tool, words)
	if err != nil {
		return nil, err
	}

	socket := c.socket(ctx, dirs, request)
	request.Op = control.OpJoin
	conn, _, err := socket.Open(ctx, request)
	if errors.Is(err, control.ErrNotRunning) {
		if err = startShellHost(ctx, dirs); err == nil {
			conn, _, err = control.Shell(dirs.Runtime).Open(ctx, request)
		}
	}
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	session, err := transport.Connect(ctx, transportOver(conn), "porthole browser", &mcp.ClientOptions{ElicitationHandler: terminalPrompt(std)})
	if err != nil {
		return nil, err
	}
	params.SetProgressToken("shell") // with progress, the gateway waits longer for the person
	result, err := session.CallTool(ctx, params)
	if errors.Is(err, io.EOF) || errors.Is(err, mcp.ErrConnectionClosed) {
		err = errors.New("the browser was closed during the call, so its steps may be half done; open the page again and look")
	}
	return result, err
}

func (c *browserCmd) print(out io.Writer, dirs home.Dirs, result *mcp.CallToolResult) error {
	wanted := c.Out
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			if content.Text != "" {
				fmt.Fprintln(out, content.Text)
			}
		case *mcp.ImageContent:
			path, err := savePicture(wanted, dirs.Cache, content)
			if err != nil {
				return fmt.Errorf("cannot save the picture: %w", err)
			}
			fmt.Fprintln(out, "picture:", path)
			wanted = "" // further pictures must not overwrite the first
		}
	}
	return nil
}

func savePicture(path, cacheDir string, picture *mcp.ImageContent) (string, error) {
	if path == "" {
		file, err := os.CreateTemp(cacheDir, "picture-*."+strings.TrimPrefix(picture.MIMEType, "image/"))
		if err != nil {
			return "", err
		}
		file.Close()
		path = file.Name()
	}
	data := picture.Data
	if picture.MIMEType == "image/jpeg" && strings.EqualFold(filepath.Ext(path), ".png") {
		var converted bytes.Buffer
		decoded, err := jpeg.Decode(bytes.NewReader(data))
		if err == nil {
			err = png.Encode(&converted, decoded)
		}
		if err != nil {
			return "", err
		}
		data = converted.Bytes()
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
