package released

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	pt "porthole/app/project/projecttest"
	"porthole/e2e/harness"
)

const listTools = "tools/list"

// A call is a command, a call of a tool or the reading of a file, with its answer.
type call struct {
	Command   []string `json:"command,omitempty"`
	Tool      string   `json:"tool,omitempty"`
	Arguments string   `json:"arguments,omitempty"`
	File      string   `json:"file,omitempty"`

	// Status is 1 for a tool that failed.
	Status   int    `json:"status"`
	Output   string `json:"output"`
	Pictures int    `json:"pictures,omitempty"`

	stderr string
}

func (c call) String() string {
	return strings.Join(strings.Fields(strings.Join(append([]string{c.Tool, c.Arguments, c.File}, c.Command...), " ")), " ")
}

// A client uses one binary, in a project and a home of its own.
type client struct {
	t                       *testing.T
	binary, dir, home, site string
	session                 *mcp.ClientSession
}

func newClient(t *testing.T, binary string) *client {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/receipt.txt" {
			_, _ = io.WriteString(w, "Paid")
		} else {
			_, _ = io.WriteString(w, page)
		}
	}))
	t.Cleanup(site.Close)
	c := &client{t: t, binary: binary, dir: t.TempDir(), home: t.TempDir(), site: site.URL}
	for name, content := range inputs {
		pt.Write(t, c.dir, pt.Files{name: c.expand(content)})
	}
	t.Cleanup(func() { _ = c.command("browser", "--headless", "--context", "script", "close").Run() })
	return c
}

func (c *client) expand(text string) string { return strings.ReplaceAll(text, "SITE", c.site) }

func (c *client) command(args ...string) *exec.Cmd {
	cmd := exec.Command(c.binary)
	for _, arg := range args {
		cmd.Args = append(cmd.Args, c.expand(arg))
	}
	cmd.Dir, cmd.Env = c.dir, append(harness.WindowlessEnv(c.t, c.home), "TMPDIR="+c.home)
	return cmd
}

// answer makes the call, and returns it with the answer that it gets now.
func (c *client) answer(asked call) call {
	c.t.Helper()
	asked.Status, asked.Output, asked.Pictures = 0, "", 0
	switch {
	case asked.Tool != "":
		c.callTool(&asked)
	case asked.File != "":
		content, err := os.ReadFile(filepath.Join(c.dir, asked.File))
		pt.Must(c.t, err)
		asked.Output = string(content)
	default:
		var stdout, stderr bytes.Buffer
		cmd := c.command(asked.Command...)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		if err := cmd.Run(); cmd.ProcessState == nil {
			c.t.Fatal(err)
		}
		asked.Status, asked.Output, asked.stderr = cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()
	}
	asked.Output = strings.NewReplacer(c.site, "SITE", c.dir, "PROJECT", c.home, "HOME").Replace(asked.Output)
	return asked
}

func (c *client) callTool(asked *call) {
	c.t.Helper()
	if c.session == nil {
		server := &mcp.CommandTransport{Command: c.command("mcp", "--headless", "--access", "full", "--project", c.dir)}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "Script"}, nil).Connect(c.t.Context(), server, nil)
		pt.Must(c.t, err)
		c.session = session
		c.t.Cleanup(func() { session.Close() })
	}
	if asked.Tool == listTools {
		listed, err := c.session.ListTools(c.t.Context(), nil)
		pt.Must(c.t, err)
		schemas := map[string]any{}
		for _, tool := range listed.Tools {
			schemas[tool.Name] = tool.InputSchema
		}
		// As one schema, whose properties are the tools.
		all, err := json.Marshal(map[string]any{"properties": schemas})
		pt.Must(c.t, err)
		asked.Output = string(all)
		return
	}
	result, err := c.session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: asked.Tool, Arguments: json.RawMessage(c.expand(asked.Arguments))})
	pt.Must(c.t, err)
	if result.IsError {
		asked.Status = 1
	}
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			asked.Output += text.Text
		} else {
			asked.Pictures++
		}
	}
}
