package gateway

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
)

// A call is one use of a tool, from its arrival to its reply.
type call struct {
	ctx     context.Context
	thread  *Thread
	request *mcp.CallToolRequest
	reply   reply
	record  Record

	allowed   bool
	takeOvers int // the thread's count when the call arrived
	waited    time.Duration
	cleanups  []func()

	lent    *browserpane.Guard
	driving *browserpane.Page
}

// atEnd runs cleanup when the call ends.
func (c *call) atEnd(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

var errOff = &explainedError{
	err:     errors.New("refused: the person has switched Porthole's gateway off"),
	next:    "work without the browser, or ask them to switch it on in Settings",
	verdict: VerdictRefused,
}

func (t *Thread) handler(tool tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		c := &call{ctx: ctx, thread: t, request: request, record: Record{Time: time.Now(), Tool: tool.name, Verdict: VerdictFree}}
		t.mu.Lock()
		t.calls[c], c.takeOvers = cancel, t.takeOvers
		t.mu.Unlock()
		if request.Params.GetProgressToken() != nil {
			go reportProgress(ctx, request)
		}

		err := c.run(tool)
		if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errInterrupted) {
			err = errors.Join(errInterrupted, err)
		}
		t.mu.Lock()
		delete(t.calls, c)
		t.mu.Unlock()
		c.audit(err)
		return c.reply.result(err), nil
	}
}

// run keeps a fault in one tool from taking the app, and every other thread, down with it.
func (c *call) run(tool tool) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a tool panicked", "tool", tool.name, "fault", fault, "stack", string(debug.Stack()))
			err = failure(fmt.Errorf("uncertain: %s failed inside Porthole: %v", tool.name, fault), "browser_snapshot to see where the page stands, and tell the person")
		}
		c.release()
		for _, cleanup := range slices.Backward(c.cleanups) {
			cleanup()
		}
	}()
	if c.thread.config.Off() || c.thread.isClosed() {
		return errOff
	}
	return tool.run(c, c.request.Params.Arguments)
}

func (c *call) audit(err error) {
	if c.thread.config.Audit == nil {
		return
	}
	record := c.record
	record.Duration = time.Since(record.Time) - c.waited
	record.Summary = c.forPerson(oneLine(record.Summary))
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

// forPerson makes text fit to be shown and stored. Secrets go first, since half of one would not be recognised.
func (c *call) forPerson(text string) string { return clip(c.redact(text), 1000) }
