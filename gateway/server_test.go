package gateway

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/gateway/transport"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`

// post sends a body to the fixture's own gateway, with the thread's token unless headers say otherwise.
func (f *fixture) post(body string, headers ...string) int {
	request := must(http.NewRequestWithContext(f.Context(), http.MethodPost, f.endpoint.URL, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set("Authorization", "Bearer "+f.endpoint.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode
}

func TestOnlyAnAgentWithTheTokenGetsIn(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Host", "localhost:" + must(url.Parse(f.endpoint.URL)).Port(), http.StatusOK},
		{"Authorization", "", http.StatusUnauthorized},
		{"Authorization", "Bearer ", http.StatusUnauthorized},
		{"Authorization", "Bearer " + f.endpoint.Token[1:], http.StatusUnauthorized},
		{"Authorization", "Basic " + f.endpoint.Token, http.StatusUnauthorized},
		{"Host", "rebound.example:" + must(url.Parse(f.endpoint.URL)).Port(), http.StatusForbidden},
		{"Host", "localhost:1", http.StatusForbidden},
		{"Origin", "http://localhost:5173", http.StatusForbidden},
		{"Origin", "http://127.0.0.1:" + must(url.Parse(f.endpoint.URL)).Port(), http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
		{"Sec-Fetch-Site", "same-origin", http.StatusForbidden},
	} {
		if got := f.post(initialize, c.header, c.value); got != c.want {
			t.Errorf("%s: %s got %d, not %d", c.header, c.value, got, c.want)
		}
	}
}

func TestAPageCannotCallTheGatewayEvenWithTheToken(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	// From the gateway's own origin no CORS check stands in the way.
	f.call("browser_open", `{"url":%q}`, f.endpoint.URL).wait()
	f.thread.SetFullAccess(true)
	f.thread.AllowScripts(true)
	script := fmt.Sprintf(`fetch(%q, {method: "POST", body: %q, headers: {Authorization: "Bearer " + %q,
		"Content-Type": "application/json", Accept: "application/json, text/event-stream"}}).then(r => "status " + r.status)`,
		f.endpoint.URL, initialize, f.endpoint.Token)
	f.call("browser_eval", `{"script":%q}`, script).ok("status 403")
}

func TestATokenReachesOnlyItsOwnThread(t *testing.T) {
	t.Parallel()
	f, other := newFixture(t), newFixture(t)
	other.endpoint = f.server.Mount(other.thread)
	if again := f.server.Mount(f.thread); again != f.endpoint || other.endpoint.Token == f.endpoint.Token {
		t.Fatal("a token does not name one thread")
	}
	f.open(buttonsPage)
	other.callAs(other.connect("other", nil), "browser_snapshot", `{}`).fails("no page is open")

	const list = `{"jsonrpc":"2.0","id":9,"method":"tools/list"}`
	if own, borrowed := f.post(list, "Mcp-Session-Id", f.agent.ID()), other.post(list, "Mcp-Session-Id", f.agent.ID()); own != http.StatusOK || borrowed != http.StatusNotFound {
		t.Fatalf("a session got %d with its own token, and %d with another thread's", own, borrowed)
	}
	other.thread.Close()
	if got := other.post(initialize); got != http.StatusUnauthorized {
		t.Fatalf("a closed thread's token got %d", got)
	}
}

func TestBadMessagesGetAnErrorAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	huge := `{"jsonrpc":"2.0","id":3,"method":"ping","params":{"x":"` + strings.Repeat("x", transport.MaxMessageBytes) + `"}}`
	if garbled, large := f.post(`{"jsonrpc":`), f.post(huge); garbled != http.StatusBadRequest || large != http.StatusRequestEntityTooLarge {
		t.Errorf("over HTTP, a garbled message got %d and a large one %d", garbled, large)
	}

	in, send := io.Pipe()
	replies, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- f.thread.Serve(t.Context(), in, out) }()
	lines := bufio.NewReader(replies)
	call := func(arguments string) string {
		return `{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"browser_act","arguments":` + arguments + `}}`
	}
	for _, c := range [][2]string{
		{"\ufeff" + initialize + "\r", `"instructions"`},
		{"\n\nnot json", `-32700`},
		{`{"jsonrpc":"2.0","id":2,"method":"ping"`, `-32700`},
		{"\xff\xfe\x00", `-32700`},
		{huge, `over the limit of 4 MB`},
		{`[]`, `-32600`},
		{`42`, `-32600`},
		{`{"id":7,"method":"ping"}`, `"id":7`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `-32600`},
		{`{"jsonrpc":"2.0","id":4,"method":"nothing"}`, `"error"`},
		{`{"jsonrpc":"2.0","id":4,"method":"tools/call"}`, `"error"`},
		{call(`"text"`), `must be a JSON object`},
		{call(`{"steps":` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + `}`), `"isError":true`},
		{`{"jsonrpc":"2.0","id":6,"method":"ping"}`, `"id":6,"result"`},
	} {
		go func() { _, _ = io.WriteString(send, c[0]+"\n") }()
		f.contains(must(lines.ReadString('\n')), c[1])
	}
	send.Close()
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
}

func TestServingEndsWhileAQuestionIsOpen(t *testing.T) {
	t.Parallel()
	f := newFixture(t, func(config *Config) { config.Person = nil })
	in, send := io.Pipe()
	replies, out := io.Pipe()
	defer send.Close()
	defer replies.Close()
	serving, stop := context.WithCancel(t.Context())
	defer stop()
	var ended atomic.Bool
	go func() { ended.Store(f.thread.Serve(serving, in, out) == nil) }()
	agent := must(transport.Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: send}, "editor", &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			stop()
			<-t.Context().Done()
			return nil, t.Context().Err()
		},
	}))
	f.callAs(agent, "browser_context", `{"action":"clear_cookies"}`)
	f.await("serving has ended", ended.Load)
}
