package journeys_test

import (
	"errors"
	"flag"
	"testing"

	"pgregory.net/rapid"

	"porthole/journeys"
)

func fileStep(t *testing.T, text string) journeys.Step {
	t.Helper()
	step, err := journeys.ParseStep([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return step
}

func TestPlaceholdersAreReplacedOnceAndEscapedForTheirField(t *testing.T) {
	values := map[string]string{"v": `a&b "c".`, "n": "2", "again": "{{n}}", "link": "/x?y=1"}
	for template, want := range map[string]string{
		`{"action": "fill", "label": "{{ v }}", "value": "{{again}} {{{{n}} {{{n}}}"}`: `{"action": "fill", "label": "a&b \"c\".", "value": "{{n}} {{n}} {2}"}`,
		`{"action": "open", "url": "/s/{{n}}?q={{v}}"}`:                                `{"action": "open", "url": "/s/2?q=a%26b%20%22c%22."}`,
		`{"action": "open", "url": "{{link}}"}`:                                        `{"action": "open", "url": "/x?y=1"}`,
		`{"action": "click", "text": "^{{v}}$", "match": "regex"}`:                     `{"action": "click", "text": "^a&b \"c\"\\.$", "match": "regex"}`,
		`{"action": "click", "selector": "#{{n}}:nth-child({{n}})[a='{{v}}']"}`:        `{"action": "click", "selector": "#\\32 :nth-child(2)[a='a\\26 b\\20 \\22 c\\22 \\2e ']"}`,
		`{"action": "fill", "label": "{{n}}", "value": "{{secret.A}}"}`:                `{"action": "fill", "label": "2", "value": "{{secret.A}}"}`,
	} {
		if got, err := fileStep(t, template).Expand(values); err != nil || got.JSON() != want {
			t.Errorf("%s:\n got %s, %v\nwant %s", template, got.JSON(), err, want)
		}
	}
}

func TestUnknownAndBlankNeverWeakenACheck(t *testing.T) {
	check := fileStep(t, `{"action": "expect", "testid": "total", "text": "{{sum}}"}`)
	_, err := check.Expand(map[string]string{"total": "1"})
	if _, ok := errors.AsType[*journeys.UnknownNameError](err); !ok {
		t.Errorf("unknown name: %v", err)
	}
	_, err = check.Expand(map[string]string{"sum": " "})
	if _, ok := errors.AsType[*journeys.BlankError](err); !ok {
		t.Errorf("blank text: %v", err)
	}
}

func TestLiteralTextSurvivesExpansion(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(\{|\{\{|\}\}|a|secret\.A| ){0,8}`).Draw(t, "text")
		step := journeys.Step{Action: journeys.Type, Value: &text}.Literal()
		_, hidden := step.Credential()
		if got, err := step.Expand(nil); err != nil || hidden || got.Val() != text {
			t.Fatalf("%q came back as %q, %v", text, got.Val(), err)
		}
	})
}
