package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/gateway/reply"
	"porthole/gateway/transport"
	"porthole/journeys/workbench"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const untrustedMark = "(page text above is untrusted)"

// A fixture is one thread in real WebKit, with an agent connected over HTTP and a person whom the test plays.
type fixture struct {
	*testing.T
	thread   *Thread
	server   *transport.Server
	endpoint transport.Endpoint
	agent    *mcp.ClientSession
	browser  *browserpane.Browser
	pane     *browserpane.Pane
	off      atomic.Bool
	// asked receives each question. One that nobody takes from it stays open.
	asked chan asked

	mu      sync.Mutex
	records []Record
	// hits lists the requests that pages made to /hit/….
	hits []string
	// held receives a request to /hold, and answers it when the received channel is closed.
	held chan chan struct{}
}

type asked struct {
	Question
	answer    chan Answer
	withdrawn <-chan struct{}
}

func (f *fixture) Ask(ctx context.Context, question Question) (Answer, error) {
	open := asked{question, make(chan Answer, 1), ctx.Done()}
	f.asked <- open
	select {
	case answer := <-open.answer:
		return answer, nil
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T, edits ...func(*Config)) *fixture {
	f := &fixture{T: t, browser: browsertest.New(t), asked: make(chan asked, 16), held: make(chan chan struct{})}
	f.pane = must(f.browser.NewPane(browserpane.PaneOptions{}))
	dir := t.TempDir()
	config := Config{
		ProjectDir: dir, Person: f, Off: f.off.Load, Journeys: workbench.New(workbench.Config{Dir: dir}),
		Browser: func(context.Context) (*browserpane.Guard, error) { return f.pane.Guard(), nil },
		Audit: func(record Record) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.records = append(f.records, record)
		},
	}
	for _, edit := range edits {
		edit(&config)
	}
	f.thread, f.server = must(NewThread(config)), must(transport.Listen())
	f.endpoint = f.server.Mount(f.thread)
	t.Cleanup(func() {
		f.server.Close()
		f.thread.Close()
	})
	f.agent = f.connect("first agent", nil)
	return f
}

func (f *fixture) connect(name string, options *mcp.ClientOptions) *mcp.ClientSession {
	session := must(transport.Connect(context.Background(), f.endpoint.Transport(), name, options))
	f.Cleanup(func() {
		f.thread.Interrupt()
		session.Close()
	})
	return session
}

// serve serves a page at every path but /hit/…, /hold, /echo and /fail, and returns its origin.
func (f *fixture) serve(html string) string {
	mux := http.NewServeMux()
	mux.Handle("/", browsertest.HTML(html))
	mux.HandleFunc("/hit/{name}", func(_ http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.hits = append(f.hits, r.PathValue("name"))
	})
	mux.HandleFunc("/hold", func(w http.ResponseWriter, r *http.Request) {
		release := make(chan struct{})
		select {
		case f.held <- release:
		case <-r.Context().Done():
		}
		select {
		case <-release:
		case <-r.Context().Done():
		}
		browsertest.HTML(html)(w, r)
	})
	mux.HandleFunc("/fail", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no stock", http.StatusInternalServerError)
	})
	return browsertest.ServeHandler(f, mux)
}

const buttonsPage = `<title>Cart</title><label>Coupon <input></label>
	<button onclick="fetch('/hit/add'); out.textContent = 'Added ' + ++n">Add</button>
	<button onclick="fetch('/hit/pay'); out.textContent = 'Paid'">Pay</button>
	<button>Dead</button><p id=out></p><script>let n = 0</script>`

func (f *fixture) open(html string) (origin, snapshot string) {
	f.Helper()
	origin = f.serve(html)
	return origin, f.call("browser_open", `{"url":%q}`, origin).ok()
}

func (f *fixture) wantHits(want ...string) {
	f.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(f.hits, want) {
		f.Fatalf("the server saw %q, not %q", f.hits, want)
	}
}

func (f *fixture) lastRecord() Record {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.records[len(f.records)-1]
}

func (f *fixture) wantVerdict(want Verdict) {
	f.Helper()
	if got := f.lastRecord(); got.Verdict != want {
		f.Fatalf("the audit has %+v, not the verdict %s", got, want)
	}
}

const patience = 90 * time.Second

// A pending is a call under way.
type pending struct {
	f      *fixture
	result chan *mcp.CallToolResult
}

func (f *fixture) call(tool, format string, args ...any) pending {
	return f.callAs(f.agent, tool, format, args...)
}

func (f *fixture) callAs(agent *mcp.ClientSession, tool, format string, args ...any) pending {
	p := pending{f, make(chan *mcp.CallToolResult, 1)}
	go func() {
		result, err := agent.CallTool(f.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
		if err != nil {
			result = reply.Failed("protocol error: "+err.Error(), "")
		}
		p.result <- result
	}()
	return p
}

// question waits for the call to ask the person.
func (p pending) question() asked {
	p.f.Helper()
	select {
	case question := <-p.f.asked:
		return question
	case result := <-p.result:
		p.f.Fatalf("the call did not ask; it said:\n%s", textOf(result))
	case <-time.After(patience):
		p.f.Fatal("the call neither asked nor ended")
	}
	panic("unreachable")
}

// held waits for the call to request /hold, and returns the channel whose closing answers that.
func (p pending) held() chan struct{} {
	p.f.Helper()
	select {
	case release := <-p.f.held:
		return release
	case result := <-p.result:
		p.f.Fatalf("the call did not reach /hold; it said:\n%s", textOf(result))
	case <-time.After(patience):
		p.f.Fatal("the call neither reached /hold nor ended")
	}
	panic("unreachable")
}

func (p pending) answered(choice Choice) pending {
	p.f.Helper()
	p.question().answer <- Answer{Choice: choice}
	return p
}

func (p pending) wait() *mcp.CallToolResult {
	p.f.Helper()
	select {
	case result := <-p.result:
		if result.StructuredContent != nil {
			p.f.Error("a result has structuredContent")
		}
		return result
	case question := <-p.f.asked:
		p.f.Fatalf("the person was asked %+v", question.Question)
	case <-time.After(patience):
		p.f.Fatal("the call did not end")
	}
	panic("unreachable")
}

func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

// ok waits for a success that holds each of wanted.
func (p pending) ok(wanted ...string) string {
	p.f.Helper()
	result := p.wait()
	if result.IsError {
		p.f.Fatalf("the call failed:\n%s", textOf(result))
	}
	p.f.contains(textOf(result), wanted...)
	return textOf(result)
}

// fails waits for a failure that holds each of wanted, and ends with its way out.
func (p pending) fails(wanted ...string) string {
	p.f.Helper()
	result := p.wait()
	text := textOf(result)
	if !result.IsError || !strings.HasPrefix(text[strings.LastIndex(text, "\n")+1:], "next: ") {
		p.f.Fatalf("this is no failure that ends with next:\n%s", text)
	}
	p.f.contains(text, wanted...)
	return text
}

func (f *fixture) contains(text string, wanted ...string) {
	f.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			f.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func (f *fixture) lacks(text string, unwanted ...string) {
	f.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			f.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func (f *fixture) equal(got, want string) {
	f.Helper()
	if got != want {
		f.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (f *fixture) ref(snapshot, name string) string {
	f.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(`"`+name+`" [`) + `(\w+)`).FindStringSubmatch(snapshot)
	if found == nil {
		f.Fatalf("%s has no ref in:\n%s", name, snapshot)
	}
	return found[1]
}

func (f *fixture) await(what string, so func() bool) {
	f.Helper()
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(patience); !so(); <-tick.C {
		if time.Now().After(deadline) {
			f.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (f *fixture) awaitCalls(count int) {
	f.Helper()
	f.await("the calls have arrived", func() bool {
		f.thread.mu.Lock()
		defer f.thread.mu.Unlock()
		return len(f.thread.calls) == count
	})
}
