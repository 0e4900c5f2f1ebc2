package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
	"porthole/gateway/reply"
	"porthole/internal/panics"
	"porthole/internal/text"
)

// A call is one use of a tool, from its arrival to its reply.
type call struct {
	ctx     context.Context
	thread  *Thread
	request *mcp.CallToolRequest
	reply   reply.Reply
	record  Record

	allowed   bool
	takeOvers int // the thread's count when the call arrived
	waited    time.Duration
	acting    bool // it was allowed once, and counts in Thread.actingCalls

	browser *browserpane.Guard // nil until the call needs it
	lease   *browserpane.Page
}

var errOff = blocked(VerdictRefused, "refused: the person has switched Porthole's gateway off",
	"work without the browser, or ask them to switch it on in Settings")

// Call runs one of the tools in [Catalog].
func (t *Thread) Call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	tool := allTools()[slices.IndexFunc(allTools(), func(t tool) bool { return t.name == request.Params.Name })]
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &call{ctx: ctx, thread: t, request: request, record: Record{Time: time.Now(), Tool: tool.name, Verdict: VerdictFree}}
	t.mu.Lock()
	t.calls[c], c.takeOvers = cancel, t.takeOvers
	t.mu.Unlock()

	err := c.run(tool)
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errInterrupted) {
		err = errors.Join(errInterrupted, err)
	}
	t.mu.Lock()
	delete(t.calls, c)
	t.mu.Unlock()
	c.audit(err)
	if err != nil {
		c.showFailure(err)
	}
	return c.reply.Result(), nil
}

func (c *call) run(tool tool) error {
	defer c.setActing(false)
	defer c.release()
	if c.thread.config.Off() || c.thread.Closed() {
		return errOff
	}
	err := panics.Catch(tool.name, func() error { return tool.run(c, c.request.Params.Arguments) })
	if _, panicked := errors.AsType[*panics.Error](err); panicked {
		return failure(fmt.Errorf("uncertain: %w", err), "browser_snapshot to see where the page stands, and tell the person")
	}
	return err
}

func (c *call) audit(err error) {
	if c.thread.config.Audit == nil {
		return
	}
	record := c.record
	record.Duration = time.Since(record.Time) - c.waited
	record.Summary = c.forPerson(text.OneLine(record.Summary))
	for i, step := range record.Steps {
		record.Steps[i] = StepRecord{Text: c.forPerson(step.Text), Error: c.forPerson(step.Error)}
	}
	if err != nil {
		record.Error = c.forPerson(err.Error())
		if verdict := verdictOf(err); verdict != "" {
			record.Verdict = verdict
		}
	}
	c.thread.config.Audit(record)
}

// forPerson removes secrets before it clips, since half of one would not be recognised.
func (c *call) forPerson(s string) string { return text.Clip(c.redact(s), 1000) }
