package source

import (
	"context"
	"encoding/base64"
	"maps"
	"strings"
	"testing"

	"porthole/browserpane/engine"
)

func TestCoverageFollowsTheMapAndNeverGuesses(t *testing.T) {
	t.Parallel()
	// The three calls come from lines 1, 2 and 3. The emoji is two units long.
	const generated, sourceMap = `a("🍵");b();c()`, `{"version": 3, "sources": ["Tea.ts"], "sourcesContent": ["a\nb\nc"], "mappings": "AAAA,QACA,IACA"}`
	code := generated + "\n//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(sourceMap))
	length := len(code) - 2
	cover := func(spans ...engine.Span) (*Coverage, []*Covered) {
		c := new(Coverage)
		fetch := func(context.Context, string) ([]byte, error) { return []byte(code), nil }
		return c, c.Add(t.Context(), fetch, []engine.ScriptCoverage{{URL: "http://localhost/src/tea.js", Spans: spans}})
	}
	loaded := engine.Span{End: length, Count: 1, TopLevel: true}

	c, called := cover(loaded, engine.Span{Start: 8, End: 11, Function: true})
	want := map[int]Line{1: {Ran: true}, 2: {Unreached: true}, 3: {Ran: true}}
	if got := c.Sources[0]; got.Path != "src/Tea.ts" || !maps.Equal(got.Lines(), want) || len(called) > 0 {
		t.Errorf("a function that was only loaded gave %s %v, and %d called", got.Path, got.Lines(), len(called))
	}
	c, called = cover(loaded, engine.Span{Start: 8, End: 11, Function: true, Count: 1, Unsure: true})
	if line := c.Sources[0].Lines()[2]; line != (Line{Unsure: true}) || len(called) != 1 {
		t.Errorf("a function whose branches were not counted gave %+v", line)
	}
	if c, _ = cover(engine.Span{End: strings.Index(code, "\n"), Count: 1, TopLevel: true}); len(c.Sources) > 0 {
		t.Error("a script that is not the one that ran was traced")
	}
}

func TestCodeAfterACaughtExceptionIsNotSaidToHaveRun(t *testing.T) {
	t.Parallel()
	const code = "import {jsxDEV} from '/react_jsx-dev-runtime.js'\nbefore('🍵')\ntry {\nrisky()\nafter()\n} catch {\nmend()\n}"
	fetch := func(context.Context, string) ([]byte, error) { return []byte(code), nil }
	length := len(code) - 2
	// Of two tries, so many have thrown.
	for caught, want := range []Line{{Ran: true}, {Ran: true}, {Thrown: true}} {
		c := new(Coverage)
		c.Add(t.Context(), fetch, []engine.ScriptCoverage{{URL: "http://localhost/a.js", Spans: []engine.Span{
			{End: length, Count: 2, TopLevel: true}, {Start: strings.Index(code, "catch") - 2, End: length, Count: caught},
		}}})
		if lines := c.Sources[0].Lines(); lines[1] != (Line{}) || lines[2] != (Line{Ran: true}) || lines[5] != want || c.Caught != (caught > 0) {
			t.Errorf("%d caught: %+v", caught, lines)
		}
	}
}

func TestAPromisesCatchCountsOnlyIfItsFunctionRan(t *testing.T) {
	t.Parallel()
	const code = "save().catch(() => mend())"
	fetch := func(context.Context, string) ([]byte, error) { return []byte(code), nil }
	for calls := range 2 {
		c := new(Coverage)
		c.Add(t.Context(), fetch, []engine.ScriptCoverage{{URL: "http://localhost/a.js", Spans: []engine.Span{
			{End: len(code), Count: 1, TopLevel: true}, {Start: strings.Index(code, "() =>"), End: len(code) - 1, Count: calls, Function: true},
		}}})
		if c.Caught != (calls > 0) {
			t.Errorf("%d calls: caught is %v", calls, c.Caught)
		}
	}
}
