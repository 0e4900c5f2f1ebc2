package terminal

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/app/control"
	"porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/threads/terminal/clients"
)

// send runs a hook of the agent whose process is 20.
func (a *app) send(op control.Op, request control.Request) control.Response {
	request.Op, request.Dir, request.Session, request.Ancestors = op, a.project, "s", []int{20}
	return must(a.socket.Call(a.t.Context(), request))
}

func (a agent) readInbox(t *testing.T) string {
	return must(a.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_inbox"})).Content[0].(*mcp.TextContent).Text
}

func TestAStartHookForAFixIsNoNewTurn(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.send(control.OpTurnStart, control.Request{Prompt: "Add search"})
	a.feedback <- "Something failed (fix 1 of 2).\n\nSearch failed"
	failures := a.send(control.OpTurnEnd, control.Request{}).Text
	a.send(control.OpTurnStart, control.Request{Prompt: "Another hook's reason\n" + failures})
	if len(a.turns) != 2 {
		t.Fatalf("%d turns began, not the prompt's and the fix's", len(a.turns))
	}
	a.send(control.OpTurnStart, control.Request{Prompt: "Never mind"})
	if _, fix, next := <-a.turns, <-a.turns, <-a.turns; !fix.Message.Automatic || next.Message.Automatic {
		t.Fatalf("the turns were %+v and %+v", fix.Message, next.Message)
	}
}

func TestTwoHooksForOneEventCountOnce(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.feedback <- "first"
	a.feedback <- "second"
	var said []string
	for _, op := range []control.Op{control.OpTurnStart, control.OpTurnStart, control.OpTurnEnd, control.OpTurnEnd} {
		response := a.send(op, control.Request{Event: "g1/0"})
		said = append(said, response.Text+response.Notice)
	}
	if got := strings.Join(said, ","); got != ",,first," || len(a.turns) != 2 {
		t.Fatalf("the hooks said %q, and %d turns began", got, len(a.turns))
	}
}

func TestANoticeComesOnlyWhenNothingGoesBack(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.notice = "No fixes left"
	a.send(control.OpTurnStart, control.Request{})
	a.feedback <- "Search failed"
	if got := a.send(control.OpTurnEnd, control.Request{}); got.Notice != "" {
		t.Errorf("with failures: %+v", got)
	}
	if got := a.send(control.OpTurnEnd, control.Request{Aborted: true}); got.Notice != "No fixes left" || got.Text != "" {
		t.Errorf("without: %+v", got)
	}
	if _, aborted := <-a.turns, <-a.turns; aborted.Outcome != threads.Stopped {
		t.Errorf("an aborted turn is %s", aborted.Outcome)
	}
}

func TestWhatAHookCannotDeliverWaitsForTheTool(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	joined := a.join(control.Request{Ancestors: []int{20}})
	message := store.Message{Text: "Look at these"}
	for i := range 20 {
		message.Attachments = append(message.Attachments, store.Attachment{Text: fmt.Sprintf("%s<%d>%[1]s", strings.Repeat("é", 700), i)})
	}
	projecttest.Must(t, a.options.Store.AddToInbox(joined.thread, message))

	preview := a.send(control.OpTurnStart, control.Request{KeepInbox: true}).Text
	printed := a.send(control.OpTurnStart, control.Request{}).Text
	if !strings.Contains(preview, "(items: 21)") || !strings.Contains(printed, "browser_inbox") || len(printed) > clients.MaxOutput {
		t.Fatalf("the hooks printed:\n%s\n\nand:\n%s", preview, printed)
	}
	first, second := joined.readInbox(t), joined.readInbox(t)
	if !strings.Contains(first, "call browser_inbox again") || strings.Contains(second, "again") {
		t.Error("browser_inbox does not say when more is left")
	}
	for _, item := range itemsOf(message) {
		if count := strings.Count(printed+first+second, item.text); count != 1 {
			t.Errorf("%.20s… was delivered %d times", item.text, count)
		}
	}
}

func TestALongReportIsSummarisedAndKeptWhole(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	joined := a.join(control.Request{Ancestors: []int{20}})
	noise := strings.Repeat("compiling\n", 1000)
	a.send(control.OpTurnStart, control.Request{})
	a.feedback <- "Fix this.\n\nCheck failed\n" + noise + "the middle\n" + noise + "cart.ts:3 is wrong\n\nJourney failed: Search"
	summary := a.send(control.OpTurnEnd, control.Request{}).Text
	for _, want := range []string{"Fix this.", "Check failed", "cart.ts:3", "Journey failed: Search", "browser_inbox"} {
		if !strings.Contains(summary, want) || len(summary) > clients.MaxOutput {
			t.Errorf("a summary of %d bytes should have %q", len(summary), want)
		}
	}
	if !strings.Contains(joined.readInbox(t), "the middle") {
		t.Error("browser_inbox lacks the whole report")
	}

	a.feedback <- noise
	a.send(control.OpTurnEnd, control.Request{})
	a.send(control.OpTurnEnd, control.Request{})
	if stale := joined.readInbox(t); stale != "The inbox is empty." {
		t.Errorf("after the fix passed: %.100s", stale)
	}
}

func TestATurnFromBeforeARestartIsTestedAtItsEnd(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.leave(a.join(control.Request{}))
	a.untested = true
	a.feedback <- "Search failed"
	if got := a.send(control.OpTurnEnd, control.Request{}); got.Text != "Search failed" {
		t.Errorf("got %+v", got)
	}
}
