package threads_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/acp-go-sdk"

	"porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/e2e/scripted"
)

func TestTurnIsWrittenInOrder(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) {
		turn.Update(acp.UpdateAgentThoughtText("Hm."))
		turn.Update(acp.UpdatePlan(acp.PlanEntry{Content: "Edit", Status: "in_progress", Priority: "high"}))
		turn.Say("One ")
		turn.Say("moment.")
		turn.Edit("src/a.txt", "one\ntwo\n")
		turn.Update(acp.UpdatePlan(acp.PlanEntry{Content: "Edit", Status: "completed", Priority: "high"}))
		turn.Start("Never finishes")
		turn.Say("Done.")
	})
	f.say("Make the cart total right, also when a coupon is applied twice")

	f.wantKinds("message", "thought", "plan", "reply", "tool", "tool", "reply")
	want(t, "first reply", cards(f, threads.ReplyCard)[0].Text, "One moment.")
	want(t, "plan", last(f, threads.PlanCard).Steps[0].Status, "completed")
	calls := cards(f, threads.ToolCard)
	want(t, "edited file", calls[0].Diffs[0].Path, "src/a.txt")
	want(t, "lines added", calls[0].Diffs[0].Added, 2)
	want(t, "unfinished call", calls[1].Status, "stopped")
	want(t, "title", f.List()[0].Title, "Make the cart total right, also when a coupon…")
}

func TestFloodAndHugeUpdatesKeepTheConnection(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) {
		for range 5000 {
			turn.Say("x")
		}
		turn.Start("Read", acp.WithStartContent([]acp.ToolCallContent{acp.ToolContent(acp.TextBlock(strings.Repeat("y", 11<<20)))}))
		for _, junk := range []string{"not json", `{"method":"session/update","params":7}`, `{"method":"session/update","params":{"update":{"sessionUpdate":"plan","entries":"x"}}}`, "[]"} {
			turn.Write(junk)
		}
		turn.Say("end")
	})
	f.say("Go")
	f.wantKinds("message", "reply", "tool", "reply")
	want(t, "streamed length", len(cards(f, threads.ReplyCard)[0].Text), 5000)
	if output := last(f, threads.ToolCard).Output; len(output) > 40<<10 || !strings.Contains(output, "left out") {
		t.Errorf("a tool's output of %d bytes was kept", len(output))
	}
}

func TestMessagesQueueAndStopHoldsThem(t *testing.T) {
	f := start(t,
		func(turn *scripted.Turn) { turn.Say("Working"); turn.Await(nil) },
		func(turn *scripted.Turn) { turn.Expect("second") },
		func(turn *scripted.Turn) { turn.Expect("third") },
	)
	for _, text := range []string{"first", "second", "third"} {
		must(t, f.Send(f.id, text))
	}
	last(f, threads.ReplyCard)
	f.Stop(f.id)
	f.awaitStatus(threads.Idle)
	f.wantKinds("message", "reply", "notice")

	f.restart()
	must(t, f.Resume(f.id))
	f.awaitStatus(threads.Idle)
	f.wantKinds("message", "reply", "notice", "message", "message")
}

func TestHooksSurroundTheTurnAndCanSendBack(t *testing.T) {
	f := start(t, scripted.Reply("Done"), func(turn *scripted.Turn) { turn.Expect("It failed") })
	var seen []string
	f.OnTurnStart(func(_ context.Context, turn *threads.Turn) { seen = append(seen, "start "+turn.Message.Text) })
	f.OnTurnEnd(func(_ context.Context, turn *threads.Turn) {
		<-turn.AgentDone
		seen = append(seen, string(turn.Outcome))
		if !turn.Message.Automatic {
			_, err := f.SendAutomatic(f.id, "It failed", "")
			must(t, err)
		}
	})
	f.say("Go")
	want(t, "hooks", strings.Join(seen, ", "), "start Go, completed, start It failed, completed")
}

func TestMessageOfThePersonEndsWhatRunsAfterATurn(t *testing.T) {
	f := start(t, scripted.Reply("Done"), func(turn *scripted.Turn) { turn.Expect("Never mind") })
	checking, sendBack := make(chan struct{}), make(chan error, 1)
	f.OnTurnEnd(func(ctx context.Context, turn *threads.Turn) {
		if turn.Message.Text == "Go" {
			close(checking)
			<-ctx.Done()
			_, err := f.SendAutomatic(f.id, "It failed", "")
			sendBack <- err
		}
	})
	must(t, f.Send(f.id, "Go"))
	<-checking
	f.say("Never mind")
	if err := <-sendBack; err == nil {
		t.Error("an automatic message was queued after the person's")
	}
}

func TestQueuedMessageTakesAFailureAlong(t *testing.T) {
	queued := make(chan struct{})
	f := start(t, func(*scripted.Turn) { <-queued }, func(turn *scripted.Turn) { turn.Expect("And the footer", "Before that: 0 results") })
	f.OnTurnEnd(func(_ context.Context, turn *threads.Turn) {
		if turn.Message.Text == "Go" {
			along, err := f.SendAutomatic(f.id, "It failed", "Before that: ", store.Attachment{Label: "Search", Text: "0 results"})
			if !along || err != nil {
				t.Errorf("SendAutomatic: %v, %v", along, err)
			}
		}
	})
	must(t, f.Send(f.id, "Go"))
	must(t, f.Send(f.id, "And the footer"))
	close(queued)
	f.awaitStatus(threads.Idle)
	f.wantKinds("message", "message")
}

func attachPicture(f *fixture, width int) (path string) {
	var data bytes.Buffer
	must(f.t, png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 100))))
	name, err := f.store.SavePicture(f.id, data.Bytes())
	must(f.t, err)
	must(f.t, f.Attach(f.id, store.Attachment{Kind: "element", Label: "Pay", Text: "selector: #pay", Pictures: []string{name}}))
	return f.store.PicturePath(name)
}

func TestAttachmentsGoAsTextAndFittedImages(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) {
		turn.Expect("Too low", "selector: #pay")
		if size, err := png.DecodeConfig(bytes.NewReader(turn.Images[0])); err != nil || size.Width != 1920 || size.Height != 50 {
			turn.Fatalf("the picture is %+v: %v", size, err)
		}
	})
	attachPicture(f, 3840)
	f.say("Too low")
	draft, err := f.Draft(f.id)
	must(t, err)
	want(t, "attachments left", len(draft.Attachments), 0)
}

func TestAgentWithoutImagesGetsPaths(t *testing.T) {
	f := start(t)
	f.agent.NoImages = true
	path := attachPicture(f, 100)
	f.agent.Then(func(turn *scripted.Turn) {
		turn.Expect(path)
		want(t, "images", len(turn.Images), 0)
	})
	f.say("")
}

func TestThreadResumesWithItsModelAndIgnoresTheReplay(t *testing.T) {
	f := start(t, scripted.Reply("First"), func(turn *scripted.Turn) {
		want(t, "resumed", turn.Resumed, true)
		want(t, "model", turn.Model, "thorough")
		want(t, "message", turn.Text, "Again")
	})
	must(t, f.Choose(t.Context(), f.id, "model", "thorough"))
	f.say("Go")
	must(t, f.SetDraftText(f.id, "half a thou"))
	f.restart()
	draft, err := f.Draft(f.id)
	must(t, err)
	want(t, "draft", draft.Text, "half a thou")
	f.say("Again")
	f.wantKinds("message", "reply", "message")
}

func TestAgentThatCannotResumeIsToldTheConversationOnce(t *testing.T) {
	f := start(t, scripted.Reply("Noted, teal."),
		func(turn *scripted.Turn) { turn.Expect("User: I like teal", "You: Noted, teal.", "Which colour?") },
		func(turn *scripted.Turn) { want(t, "message", turn.Text, "Thanks") })
	f.agent.NoResume = true
	f.say("I like teal")
	f.restart()
	f.say("Which colour?")
	f.say("Thanks")
}

func TestIdleAgentIsReleasedAndComesBack(t *testing.T) {
	f := startWith(t, threads.Options{IdleLimit: time.Millisecond}, scripted.Reply("First"),
		func(turn *scripted.Turn) { want(t, "resumed", turn.Resumed, true) })
	f.say("Go")
	projecttest.Await(t, "the agent has ended", func() bool { return f.agent.Running() == 0 })
	f.say("Again")
}

func TestThreadsRunSideBySideEachWithItsOwnAgentAndToken(t *testing.T) {
	tokens, release := make(chan string, 2), make(chan struct{})
	script := func(turn *scripted.Turn) {
		tokens <- turn.Gateway().Headers[0].Value
		turn.Await(release)
	}
	f := start(t, script, script)
	f.SetMCPSource(func(id string) (string, string, error) { return "http://127.0.0.1:1/mcp", id, nil })
	other, err := f.Create(threads.NewThread{ProjectID: f.thread.ProjectID})
	must(t, err)
	must(t, f.Send(f.id, "One"))
	must(t, f.Send(other.ID, "Two"))
	got := []string{<-tokens, <-tokens}
	if !slices.Contains(got, "Bearer "+f.id) || !slices.Contains(got, "Bearer "+other.ID) {
		t.Errorf("tokens: %q", got)
	}
	want(t, "processes", f.agent.Running(), 2)

	must(t, f.Delete(other.ID))
	projecttest.Await(t, "the deleted thread's agent has ended", func() bool { return f.agent.Running() == 1 })
	close(release)
	f.awaitStatus(threads.Idle)
	f.wantKinds("message")
}

func TestSearchFindsTitlesAndWordsInAnyCase(t *testing.T) {
	f := start(t, scripted.Reply("Der GRÖSSTE Rabatt ist 50% [a*b]"))
	f.say("Coupons")
	for text, found := range map[string]bool{"coupon": true, "grösste": true, "50% [a*b]": true, "a?b": false, "5*": false, "text": false} {
		ids, err := f.Search(text)
		must(t, err)
		want(t, "found "+text, len(ids) == 1, found)
	}
}
