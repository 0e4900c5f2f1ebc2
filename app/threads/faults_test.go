package threads_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/coder/acp-go-sdk"

	"porthole/app/project/projecttest"
	"porthole/app/settings"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/threads/agent"
	"porthole/e2e/scripted"
)

func TestCrashIsExplainedAndRetryResumes(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) { turn.Say("Half a"); turn.Say(" reply"); turn.Crash() },
		func(turn *scripted.Turn) {
			want(t, "message", turn.Text, "Fix it")
			want(t, "resumed", turn.Resumed, true)
		})
	f.say("Fix it")
	problem := last(f, threads.ProblemCard)
	want(t, "title", problem.Title, "Scripted stopped unexpectedly")
	want(t, "says how it ended", strings.Contains(problem.Output, "the script hung up") && strings.Contains(problem.Output, "exit status 3"), true)
	want(t, "reply", last(f, threads.ReplyCard).Text, "Half a reply")
	must(t, f.Retry(f.id))
	f.awaitStatus(threads.Idle)
}

func TestMissingSignInIsRecognised(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) {
		turn.Fail(acp.NewInternalError(map[string]string{"details": "API key is missing"}))
	})
	f.say("At the prompt")
	f.restart()
	f.agent.NoResume, f.agent.Refuse = true, acp.NewAuthRequired(nil)
	f.say("At the start")
	problems := cards(f, threads.ProblemCard)
	want(t, "problems", len(problems), 2)
	for _, problem := range problems {
		want(t, "title", problem.Title, "Scripted is not signed in")
	}
}

func TestADeliveredMessageIsNotReportedAsUnsent(t *testing.T) {
	f := start(t)
	terminal, err := f.Create(threads.NewThread{ProjectID: f.thread.ProjectID, Kind: store.Terminal})
	must(t, err)
	f.OnTerminalMessage(func(string, threads.Message) error {
		f.store.Close() // nothing more can be stored
		return nil
	})
	if err := f.Send(terminal.ID, "Fix it"); err == nil || !strings.HasPrefix(err.Error(), "The agent will get the message") {
		t.Errorf("got %v", err)
	}
}

func TestProgramsThatAreNoAgent(t *testing.T) {
	for title, command := range map[string][]string{
		"X was not found":        {"/nonexistent/agent"},
		"X stopped unexpectedly": {"/bin/sh", "-c", "echo unknown flag; exit 2"},
		"X did not answer":       {"/bin/sh", "-c", "cat >/dev/null"},
	} {
		t.Run(title, func(t *testing.T) {
			options := threads.Options{Programs: func() []agent.Program {
				return agent.Catalog([]settings.Agent{{Name: "X", Command: command[0], Args: command[1:]}})[:1]
			}}
			if title == "X did not answer" {
				options.StartLimit = 50 * time.Millisecond
			}
			f := startWith(t, options)
			must(t, f.SetAgent(f.id, "custom:X"))
			f.say("Hello")
			want(t, "title", last(f, threads.ProblemCard).Title, title)
			want(t, "message kept", last(f, threads.MessageCard).Text, "Hello")
		})
	}
}

func TestVanishedFolderIsNamed(t *testing.T) {
	f := start(t)
	must(t, os.Remove(f.thread.Folder))
	f.say("Hello")
	want(t, "title", last(f, threads.ProblemCard).Title, "This thread's folder is gone")
}

func TestOversizedMessageEndsTheTurnClearly(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) { turn.Write(strings.Repeat("x", 65<<20)) })
	f.say("Hello")
	want(t, "cause", last(f, threads.ProblemCard).Output, "It sent a message of more than 64 MB.")
}

func TestSilenceOffersARetryAndCanEnd(t *testing.T) {
	speak := make(chan struct{})
	f := startWith(t, threads.Options{SilenceLimit: 20 * time.Millisecond}, func(turn *scripted.Turn) { turn.Await(speak) })
	must(t, f.Send(f.id, "Hello"))
	want(t, "offers a retry", last(f, threads.ProblemCard).Retry, true)
	close(speak)
	f.awaitStatus(threads.Idle)
	want(t, "over", last(f, threads.ProblemCard).Over, true)
}

func TestAgentThatIgnoresStopIsEnded(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	f := start(t, func(turn *scripted.Turn) { turn.Say("Stuck"); <-release })
	must(t, f.Send(f.id, "Hello"))
	last(f, threads.ReplyCard)
	f.Stop(f.id)
	f.awaitStatus(threads.Idle)
	projecttest.Await(t, "the agent has ended", func() bool { return f.agent.Running() == 0 })
}

func TestTurnCutShortIsMarkedOnce(t *testing.T) {
	f := start(t, func(turn *scripted.Turn) { turn.AskToEdit("a.txt", "a") })
	must(t, f.Send(f.id, "Hello"))
	f.openQuestion()
	f.restart()
	f.restart()
	f.wantKinds("message", "tool", "question", "problem")
	want(t, "question open", last(f, threads.QuestionCard).Open, false)
	want(t, "offers a retry", last(f, threads.ProblemCard).Retry, true)
}
