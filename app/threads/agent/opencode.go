package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/internal/panics"
	"porthole/internal/text"
)

// opencodeServer is the HTTP server that `opencode acp` also runs. opencode does not pass a subagent's requests for
// permission on over ACP, and the subagent waits for ever. So they are read and answered here.
type opencodeServer struct{ address, password string }

// exposeOpencodeServer gives the server that cmd will start a known port and a password.
func exposeOpencodeServer(cmd *exec.Cmd) (*opencodeServer, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &opencodeServer{free.Addr().String(), rand.Text()}
	host, port, _ := net.SplitHostPort(server.address)
	cmd.Args = append(cmd.Args, "--hostname", host, "--port", port)
	cmd.Env = append(cmd.Env, "OPENCODE_SERVER_USERNAME=opencode", "OPENCODE_SERVER_PASSWORD="+server.password)
	return server, free.Close()
}

func (o *opencodeServer) send(ctx context.Context, method, path, body string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+o.address+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth("opencode", o.password)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return response.Body, nil
}

// subagentRequest is the event in which opencode asks for a permission, or says that it has the answer to RequestID.
type subagentRequest struct {
	ID, RequestID, SessionID, Permission string
	Patterns                             []string
	Metadata                             struct {
		Command, Filepath, Diff string
		Files                   []subagentEdit
	}
}

type subagentEdit struct{ FilePath, MovePath, Patch string }

// answerSubagents passes subagents' requests to the listener until the agent ends.
func (s *Session) answerSubagents(server *opencodeServer) {
	defer panics.Recover("opencode's events", nil)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	events, err := server.send(ctx, http.MethodGet, "/global/event", "")
	if err != nil {
		slog.Warn("cannot hear opencode's subagents, so one that needs a permission will hang", "error", err)
		return
	}
	defer events.Close()
	withdraw := map[string]context.CancelFunc{}
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, maxUpdate)
	for lines.Scan() {
		var event struct {
			Directory string
			Payload   struct {
				Type       string
				Properties subagentRequest
			}
		}
		_ = json.Unmarshal(bytes.TrimPrefix(lines.Bytes(), []byte("data:")), &event) // other events have other shapes
		switch request := event.Payload.Properties; {
		case event.Payload.Type == "permission.asked" && request.SessionID != s.ID():
			var open context.Context
			open, withdraw[request.ID] = context.WithCancel(ctx)
			go s.answerSubagent(open, server, event.Directory, request)
		case event.Payload.Type == "permission.replied" && withdraw[request.RequestID] != nil:
			withdraw[request.RequestID]()
			delete(withdraw, request.RequestID)
		}
	}
}

var subagentOptions = []acp.PermissionOption{
	{OptionId: "once", Name: "Allow once", Kind: acp.PermissionOptionKindAllowOnce},
	{OptionId: "reject", Name: "Reject", Kind: acp.PermissionOptionKindRejectOnce},
}

func (s *Session) answerSubagent(ctx context.Context, server *opencodeServer, dir string, request subagentRequest) {
	defer panics.Recover("a subagent's request", nil)
	call := request.describe(s.dir)
	call.Planning = s.planning()
	reply := cmp.Or(s.listener.Permit(ctx, call, subagentOptions), "reject")
	path := "/permission/" + url.PathEscape(request.ID) + "/reply?directory=" + url.QueryEscape(dir)
	if body, err := server.send(ctx, http.MethodPost, path, fmt.Sprintf(`{"reply": %q}`, reply)); err == nil {
		body.Close()
	} else if ctx.Err() == nil {
		slog.Warn("cannot answer opencode's subagent", "error", err)
	}
}

var kindOfPermission = map[string]string{"bash": "execute", "edit": "edit", "read": "read", "webfetch": "fetch"}

func (r subagentRequest) describe(dir string) ToolCall {
	call := ToolCall{
		ID: r.ID, Subagent: true, Kind: cmp.Or(kindOfPermission[r.Permission], "other"),
		Title:   text.ClipMiddle(r.Permission+": "+strings.Join(r.Patterns, ", "), maxTitle),
		Command: r.Metadata.Command,
	}
	edits := r.Metadata.Files
	if len(edits) == 0 && r.Metadata.Filepath != "" {
		edits = []subagentEdit{{FilePath: r.Metadata.Filepath, Patch: r.Metadata.Diff}}
	}
	for _, edit := range edits {
		path := absolute(dir, edit.FilePath)
		call.Paths = append(call.Paths, path, absolute(dir, cmp.Or(edit.MovePath, path)))
		if hunks := strings.Index(edit.Patch, "\n@@"); hunks >= 0 {
			call.Diffs = append(call.Diffs, Diff{Path: strings.TrimPrefix(path, dir+"/"), Patch: text.ClipMiddle(edit.Patch[hunks+1:], maxPatch)})
		}
	}
	return call
}
