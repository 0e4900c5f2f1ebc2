package clients

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestEachClientIsAnsweredInItsOwnFormat(t *testing.T) {
	plain := [4]Answer{{Stdout: "inbox\n"}, {Stderr: "failed\n", Status: 2}, {Stdout: "notice\n"}, {}}
	claude := [4]Answer{plain[0], plain[1], {Stdout: `{"systemMessage":"notice"}` + "\n"}, {Stdout: "{}\n"}}
	gemini := [4]Answer{
		{Stdout: `{"hookSpecificOutput":{"additionalContext":"inbox","hookEventName":"BeforeAgent"}}` + "\n"},
		{Stdout: `{"decision":"deny","reason":"failed"}` + "\n"}, claude[2], claude[3],
	}
	cursor := [4]Answer{
		{Stdout: `{"additional_context":"inbox","continue":true}` + "\n"},
		{Stdout: `{"followup_message":"failed"}` + "\n"}, {Stdout: "{}\n", Stderr: "notice\n"}, claude[3],
	}
	for input, want := range map[string][4]Answer{
		``: plain, `not JSON`: plain, `{"hook_event_name": "New", "prompt": 7}`: plain,
		`{"hook_event_name": "UserPromptSubmit"}`: claude, `{"hook_event_name": "Stop", "turn_id": "t"}`: claude,
		`{"hook_event_name": "BeforeAgent"}`: gemini, `{"hook_event_name": "AfterAgent"}`: gemini,
		`{"hook_event_name": "beforeSubmitPrompt"}`: cursor, `{"hook_event_name": "Stop", "cursor_version": "3.2"}`: cursor,
	} {
		hook, err := ReadHook(strings.NewReader(input))
		if bad := input != "" && want == plain; bad != (err != nil) {
			t.Errorf("%s is read with the error %v", input, err)
		}
		if got := [4]Answer{hook.Start("inbox"), hook.End("failed", "notice"), hook.End("", "notice"), hook.End("", "")}; got != want {
			t.Errorf("%s is answered with %+v", input, got)
		}
		if hook.MayDropContext() != (want == cursor) {
			t.Errorf("%s: MayDropContext is %v", input, hook.MayDropContext())
		}
	}
}

func TestCursorNamesItsSessionAndFolderDifferently(t *testing.T) {
	hook, err := ReadHook(strings.NewReader(`{"hook_event_name": "stop", "conversation_id": "c", "generation_id": "g",
		"workspace_roots": ["/shop", "/docs"], "status": "aborted", "loop_count": 1, "user_email": null}`))
	if err != nil || hook.Session != "c" || hook.Dir != "/shop" || hook.Event != "g/1" || !hook.Aborted {
		t.Fatalf("got %+v, %v", hook, err)
	}
}

func TestASummaryFitsAndChangesOnlyWhatDoesNot(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for _, size := range rapid.SliceOfN(rapid.IntRange(0, 900), 0, 30).Draw(t, "paragraphs") {
			text += strings.Repeat("né", size) + "\n\n"
		}
		limit := rapid.IntRange(500, MaxOutput).Draw(t, "limit")
		if got := Summary(text, limit); len(got) > limit || !utf8.ValidString(got) || len(text) <= limit && got != text {
			t.Fatalf("%d bytes became %q", len(text), got)
		}
	})
}
