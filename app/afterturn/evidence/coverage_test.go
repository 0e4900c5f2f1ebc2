package evidence

import (
	"slices"
	"testing"

	"porthole/browserpane/source"
	"porthole/journeys/verify"
)

func TestOnlyChangedLinesWithCodeAreJudged(t *testing.T) {
	if got := changedLines(digestLines("a\r\nb\r\nc\r\nd\r\n"), digestLines("\uFEFFnew\n  a\nb\nd")); !slices.Equal(got, []int{1, 4}) {
		t.Errorf("the changed lines are %v", got)
	}
	ran, unreached, both := source.Line{Ran: true}, source.Line{Unreached: true}, source.Line{Ran: true, Unreached: true}
	lines := map[int]source.Line{1: ran, 3: both, 4: unreached, 6: unreached, 8: both, 9: ran, 10: unreached, 11: {Unsure: true}}
	for want, changed := range map[string][]int{
		"1 of 1 changed file ran.": {1, 2, 9},
		"0 of 1 changed file ran; nothing reached a.ts lines 4–6, 10; only part of a.ts line 8 ran.": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
		"0 of 1 changed file ran; unknown for a.ts (not traced to a script that a page loaded).":     {1, 11},
	} {
		if got := (&verify.Coverage{Files: []verify.ChangedFile{judge("a.ts", changed, lines)}}).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFlowsThatRanAChangedFileComeFirstUnlessTheirWritesStay(t *testing.T) {
	b := &verify.Baseline{
		Sources: map[string]string{"pay.ts": "1", "find.ts": "1"}, Calls: map[string][]string{"Find": {"find.ts"}, "Pay": {"pay.ts"}},
		Records: []verify.Record{{Flow: verify.Flow{Kind: verify.Journey, Name: "Find"}}, {Flow: verify.Flow{Kind: verify.Journey, Name: "Pay"}}},
	}
	now := &tracer{sources: map[string]string{"pay.ts": "2", "find.ts": "1"}}
	for restores, want := range map[bool]string{true: "Pay", false: "Find"} {
		if got := now.touchedFirst(b, verify.Options{Restores: restores}).Records[0].Flow.Name; got != want {
			t.Errorf("with restores %v, %s comes first", restores, got)
		}
	}
}
