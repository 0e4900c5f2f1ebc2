package threads_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coder/acp-go-sdk"

	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/threads/agent"
	"porthole/e2e/scripted"
)

func TestAccessDecidesWhatIsAsked(t *testing.T) {
	edit := func(name string) func(*scripted.Turn) bool {
		return func(turn *scripted.Turn) bool { return turn.AskToEdit(name, "new") }
	}
	call := func(title string, options ...acp.ToolCallStartOpt) func(*scripted.Turn) bool {
		return func(turn *scripted.Turn) bool { return turn.Permitted(turn.Start(title, options...)) }
	}
	command := call("npm test", acp.WithStartKind(acp.ToolKindExecute))
	for _, c := range []struct {
		name   string
		access store.Access
		try    func(*scripted.Turn) bool
		asks   bool
	}{
		{"edit", store.AccessAsk, edit("a.txt"), true},
		{"gateway tool", store.AccessAsk, call("Click", acp.WithStartName("mcp__porthole__browser_click")), false},
		{"another server's tool", store.AccessAsk, call("Click", acp.WithStartName("mcp__other__browser_click")), true},
		{"command titled as a gateway tool", store.AccessAsk, call("mcp__porthole__browser_click", acp.WithStartName("Bash")), true},
		{"accepted edit", store.AccessEdits, edit("src/a.txt"), false},
		{"edit outside the folder", store.AccessEdits, edit("../a.txt"), true},
		{"edit through a link", store.AccessEdits, edit("elsewhere/a.txt"), true},
		{"edit of git's settings", store.AccessEdits, edit(".git/config"), true},
		{"edit that names no file", store.AccessEdits, call("Edit", acp.WithStartKind(acp.ToolKindEdit)), true},
		{"command", store.AccessEdits, command, true},
		{"command with full access", store.AccessFull, command, false},
		{"plan with full access", store.AccessFull, call("Ready?", acp.WithStartKind(acp.ToolKindSwitchMode)), true},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := start(t, func(turn *scripted.Turn) { want(t, "allowed", c.try(turn), !c.asks) })
			must(t, os.Symlink(t.TempDir(), filepath.Join(f.thread.Folder, "elsewhere")))
			must(t, f.SetAccess(f.id, c.access))
			must(t, f.Send(f.id, "Go"))
			if c.asks {
				must(t, f.Answer(f.id, f.openQuestion(), threads.Answer{Option: "reject"}))
			}
			f.awaitStatus(threads.Idle)
		})
	}
}

var yesOrNo = threads.Question{Title: "Well?", Input: "Code", Options: []threads.Option{{ID: "y", Label: "Yes"}, {ID: "n", Label: "No"}}}

func TestFirstAnswerWins(t *testing.T) {
	f := start(t)
	heard := make(chan threads.Answer)
	go func() {
		answer, _ := f.Ask(t.Context(), f.id, yesOrNo)
		heard <- answer
	}()
	id := f.openQuestion()
	f.awaitStatus(threads.Waiting)
	want(t, "an unknown option is refused", f.Answer(f.id, id, threads.Answer{Option: "maybe"}) != nil, true)

	var winners atomic.Int32
	var winner threads.Answer
	var answering sync.WaitGroup
	for i := range 20 {
		answering.Go(func() {
			if answer := (threads.Answer{Option: yesOrNo.Options[i%2].ID, Text: "492817"}); f.Answer(f.id, id, answer) == nil {
				winners.Add(1)
				winner = answer
			}
		})
	}
	answering.Wait()
	want(t, "winners", winners.Load(), 1)
	want(t, "answer", reflect.DeepEqual(<-heard, winner), true)
	want(t, "what was typed is stored", strings.Contains(string(f.entries()[0].Payload), "492817"), false)
}

func TestQuestionIsWithdrawn(t *testing.T) {
	for name, c := range map[string]struct {
		withdraw func(*fixture, context.CancelFunc)
		err      error
	}{
		"by its asker": {func(_ *fixture, cancel context.CancelFunc) { cancel() }, context.Canceled},
		"by Stop":      {func(f *fixture, _ context.CancelFunc) { f.Stop(f.id) }, threads.ErrWithdrawn},
		"by deletion":  {func(f *fixture, _ context.CancelFunc) { must(f.t, f.Delete(f.id)) }, threads.ErrWithdrawn},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			failed := make(chan error)
			go func() {
				_, err := f.Ask(ctx, f.id, yesOrNo)
				failed <- err
			}()
			id := f.openQuestion()
			c.withdraw(f, cancel)
			want(t, "error", errors.Is(<-failed, c.err), true)
			want(t, "a late answer is refused", f.Answer(f.id, id, threads.Answer{Option: "y"}) != nil, true)
		})
	}
}

func TestTrustIsAskedForUntilThePersonHasAnswered(t *testing.T) {
	var f *fixture
	f = startWith(t, threads.Options{Programs: func() []agent.Program {
		programs := agent.Catalog(nil)
		wary := programs[slices.IndexFunc(programs, agent.Program.NeedsTrust)]
		wary.Command, wary.Args, wary.Installed = f.agent.Setting().Command, f.agent.Setting().Args, true
		return []agent.Program{wary}
	}}, scripted.Reply("One"), scripted.Reply("Two"))
	must(t, f.Send(f.id, "Stopped at the question"))
	f.openQuestion()
	f.Stop(f.id)
	f.awaitStatus(threads.Idle)
	must(t, f.Send(f.id, "Asked again"))
	must(t, f.Answer(f.id, f.openQuestion(), threads.Answer{Option: "no"}))
	f.awaitStatus(threads.Idle)
	f.say("Not asked")
	want(t, "questions", len(cards(f, threads.QuestionCard)), 2)
}
