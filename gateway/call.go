package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
	"porthole/internal/panics"
	"porthole/internal/text"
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

func (c *call) run(tool tool) error {
	defer func() {
		c.release()
		for _, cleanup := range slices.Backward(c.cleanups) {
			cleanup()
		}
	}()
	if c.thread.config.Off() || c.thread.isClosed() {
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

// forPerson makes text fit to be shown and stored. Secrets go first, since half of one would not be recognised.
func (c *call) forPerson(s string) string { return text.Clip(c.redact(s), 1000) }
