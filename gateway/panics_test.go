package gateway

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/gateway/transport"
)

// rawClient starts a relay, and returns a function that sends it a request as written and reads the response.
func rawClient(t *testing.T, relay *transport.Relay) func(method, params string) string {
	in, requests := io.Pipe()
	responses, out := io.Pipe()
	go relay.Serve(t.Context(), in, out) //nolint:errcheck // it ends with the test
	t.Cleanup(func() { requests.Close(); responses.Close() })
	lines, id := bufio.NewReader(responses), 0
	send := func(method, params string) string {
		id++
		fmt.Fprintf(requests, `{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`+"\n", id, method, params)
		for {
			if line := must(lines.ReadString('\n')); strings.Contains(line, fmt.Sprintf(`"id":%d,`, id)) {
				return line
			}
		}
	}
	send("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}}`)
	return send
}

func TestTheRelayTakesWhateverAClientSends(t *testing.T) {
	f := newFixture(t)
	send := rawClient(t, transport.NewRelay(transport.RelayConfig{
		Catalog: Catalog(""),
		Join:    func(context.Context, string) (mcp.Transport, error) { return f.endpoint.Transport(), nil },
	}))
	for _, method := range []string{"tools/call", "tools/list", "initialize", "logging/setLevel", "completion/complete", "resources/read"} {
		for _, params := range []string{`null`, `[]`, `{}`, `{"_meta": 1}`, `{"name": "browser_open", "arguments": 1}`} {
			if response := send(method, params); strings.Contains(response, "hit a bug") {
				t.Errorf("%s with %s: %s", method, params, response)
			}
		}
	}
	for _, token := range []string{`2`, `0`, `1.5`, `1e30`, `"a"`, `true`, `null`, `{}`, `[1]`} {
		response := send("tools/call", `{"name": "browser_inbox", "_meta": {"progressToken": `+token+`}}`)
		if !strings.Contains(response, "The inbox is empty") {
			t.Errorf("with the progress token %s: %s", token, response)
		}
	}
}

type brokenPerson struct{}

func (brokenPerson) Ask(context.Context, Question) (Answer, error) { panic("in a question") }

func TestAPanicFailsItsCallAlone(t *testing.T) {
	f := newFixture(t, func(config *Config) {
		config.Person = brokenPerson{}
		config.Inbox = func() ([]InboxItem, int, error) { panic("in a tool") }
		config.Audit = func(record Record) {
			if record.Tool == "journey_list" {
				panic("after a tool")
			}
		}
	})
	f.open(buttonsPage)
	f.call("browser_inbox", `{}`).fails("uncertain", "in a tool")
	f.call("browser_click", `{"text":"Pay"}`).fails("in a question")
	if _, err := f.agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "journey_list"}); err == nil {
		t.Error("a call that panicked did not fail")
	}
	f.call("browser_snapshot", `{}`).ok("Pay")
	f.wantHits()

	send := rawClient(t, transport.NewRelay(transport.RelayConfig{Catalog: Catalog(""), Join: func(context.Context, string) (mcp.Transport, error) { panic("in the relay") }}))
	if failed, next := send("tools/call", `{"name": "browser_inbox"}`), send("tools/list", `{}`); !strings.Contains(failed, "in the relay") || !strings.Contains(next, "browser_open") {
		t.Errorf("the relay answered %s, then %.200s", failed, next)
	}
}
