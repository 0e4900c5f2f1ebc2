package terminal

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"porthole/app/control"
)

// follower lists its calls, and fails each turn with its report.
type follower struct {
	calls    []string
	report   string
	untested bool
}

func (f *follower) Begin(_ context.Context, agent int, fix bool) error {
	f.calls = append(f.calls, fmt.Sprint(map[bool]string{true: "fix", false: "begin"}[fix], agent))
	return nil
}

func (f *follower) End(_ context.Context, agent int, _ bool) (string, string) {
	f.calls = append(f.calls, fmt.Sprint("end", agent))
	return f.report, ""
}

func (f *follower) TakeNote(int) string { return "" }

func (f *follower) Untested(int) bool { return f.untested }
func (f *follower) Yield()            { f.calls = append(f.calls, "yield") }

func TestWithoutTheAppEachAgentKeepsItsTurnBetweenHooks(t *testing.T) {
	t.Parallel()
	f := &follower{report: "Failed (fix 1 of 2)\n\n" + strings.Repeat("noise\n", 3000)}
	w := NewWindowless("/shop", f)
	hook := func(op control.Op, session, prompt string, underWay bool) control.Response {
		return must(w.Hook(t.Context(), control.Request{Op: op, Dir: "/shop", Session: session, Prompt: prompt, UnderWay: underWay, Ancestors: []int{os.Getpid()}}))
	}
	if got := hook(control.OpTurnEnd, "a", "", false); got.Notice != notStarted {
		t.Errorf("an end without a start gave %+v", got)
	}
	hook(control.OpTurnStart, "a", "Add search", false)
	failures := hook(control.OpTurnEnd, "a", "", true).Text
	if whole := w.TakeReport(control.Request{Dir: "/shop"}); whole != f.report || !strings.HasSuffix(failures, shortened) {
		t.Errorf("the hook printed %d bytes, and the inbox %d", len(failures), len(whole))
	}
	if hook(control.OpTurnStart, "a", failures, true).Thread == "" || hook(control.OpTurnStart, "b", "Add a cart", true).Thread != "" {
		t.Error("only the fix is under way")
	}
	hook(control.OpTurnStart, "b", "Add a cart", false)
	f.report = ""
	hook(control.OpTurnEnd, "a", "", true)
	hook(control.OpTurnEnd, "b", "", true)
	f.untested = true
	hook(control.OpTurnEnd, "c", "", false)
	if got := strings.Join(f.calls, " "); got != "begin0 end0 fix0 yield begin1 end0 end1 fix0 end0" {
		t.Errorf("the follower was told: %s", got)
	}
	if inTurn, alive := w.State(); inTurn || !alive {
		t.Errorf("in a turn: %v, alive: %v", inTurn, alive)
	}
}
