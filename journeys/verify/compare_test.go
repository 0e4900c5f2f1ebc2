package verify

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"porthole/browserpane"
	"porthole/browserpane/outline"
	"porthole/journeys"
	"porthole/journeys/draft"
)

var noon = time.Date(2030, 5, 6, 12, 0, 0, 0, time.UTC)

// saw makes a walk of one page, whose lines of text are separated by "|".
func saw(lines string, later time.Duration) Walk {
	seen := Observation{Step: 1, URL: "/", At: noon.Add(later)}
	for name := range strings.SplitSeq(lines, "|") {
		seen.Lines = append(seen.Lines, outline.Line{Role: "text", Name: name})
	}
	return Walk{Seen: []Observation{seen}}
}

func recordOf(walks ...string) Record {
	record := Record{Flow: pageFlow("/", false)}
	for _, lines := range walks {
		record.add(saw(lines, 0))
	}
	return record
}

func messages(findings []Finding) (list []string) {
	for _, f := range findings {
		list = append(list, string(f.Verdict)+" "+f.Message)
	}
	return list
}

func TestNoiseIsMaskedAndChangesAreNot(t *testing.T) {
	for name, c := range map[string]struct {
		before []string
		after  string
		want   string
	}{
		"a total":               {[]string{"Cart|Total $18.00"}, "Cart|Total $20.00", `changed /: "Total $18.00" is now "Total $20.00"`},
		"a line gone":           {[]string{"Cart|Tea|Pay"}, "Cart|Pay", `changed /: gone: "Tea"`},
		"shapes":                {[]string{"now|Page: 3ms|commit 3fa9c1d|id 1700000000123"}, "20 minutes ago|Page: 12ms|commit 77be0aa|id 1700000999123", ""},
		"a clock":               {[]string{"It is 11:59:58 AM"}, "It is 12:20:01 PM", ""},
		"opening hours":         {[]string{"Opens at 9:00"}, "Opens at 10:00", `changed /: "Opens at 9:00" is now "Opens at 10:00"`},
		"a date, on the day":    {[]string{"Due 2030-06-01"}, "Due 2030-06-02", `changed /: "Due 2030-06-01" is now "Due 2030-06-02"`},
		"a counter":             {[]string{"Cart|17 visitors today", "Cart|18 visitors today"}, "Cart|40 visitors today", ""},
		"the counter's wording": {[]string{"17 visitors today", "18 visitors today"}, "40 guests today", `changed /: "17 visitors today" is now "40 guests today"`},
		"a bare number":         {[]string{"Seen|17|Total|18", "Seen|21|Total|18"}, "Seen|40|Total|20", `changed /: "18" is now "20"`},
		"one of two ways":       {[]string{"Menu|Loading|End", "Menu|Tea|Cups|End|Help"}, "Menu|Tea|Cups|End|Help", ""},
		"a random list":         {[]string{"Try|a|b|End", "Try|c|d|e|End"}, "Try|f|End", ""},
	} {
		record := recordOf(c.before...)
		got := messages(newComparer([]Record{record}).compare(record, saw(c.after, 20*time.Minute)))
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNoiseIsLearnedAcrossPages(t *testing.T) {
	steady, varying := recordOf("Teas|Served by node 1"), recordOf("Cart|Served by node 1", "Cart|Served by node 2")
	if got := newComparer([]Record{steady, varying}).compare(steady, saw("Teas|Served by node 3", 0)); got != nil {
		t.Errorf("got %q", messages(got))
	}
}

func TestWhatTheBaselineSawIsNeverAFindingAndAnEditAlwaysIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfNDistinct(rapid.StringMatching(`[g-m]{3,6}( [g-m]{3,6}){0,3}`), 2, 30, rapid.ID).Draw(t, "lines")
		noisy := rapid.IntRange(0, len(lines)-1).Draw(t, "noisy")
		edited := (noisy + rapid.IntRange(1, len(lines)-1).Draw(t, "edited")) % len(lines)
		with := func(count string, edit bool) string {
			all := slices.Clone(lines)
			if all[noisy] += " seen " + count; edit {
				all[edited] = "something else"
			}
			return strings.Join(all, "|")
		}
		record := recordOf(with("1", false), with("2", false))
		c := newComparer([]Record{record})
		if same, changed := c.compare(record, saw(with("3", false), 0)), c.compare(record, saw(with("3", true), 0)); len(same) != 0 || len(changed) != 1 {
			t.Fatalf("unchanged: %q; edited: %q", messages(same), messages(changed))
		}
	})
}

func TestRequestsMustDoubleAndRiseByTwenty(t *testing.T) {
	sending := func(n int) Walk {
		return Walk{Seen: []Observation{{Step: 1, URL: "/", Requests: map[string]int{"GET /api/teas/:id 200": n}, Queries: 1}}}
	}
	record := Record{Flow: pageFlow("/", false), Walks: []Walk{sending(15)}}
	for n, want := range map[int]Verdict{34: Changed, 35: Broken} {
		if got := newComparer(nil).compare(record, sending(n)); len(got) != 1 || got[0].Verdict != want {
			t.Errorf("%d: %q", n, messages(got))
		}
	}
}

func TestWhatIsNoLongerThereIsBroken(t *testing.T) {
	page := func(heading, request string) Walk {
		return Walk{Seen: []Observation{{Step: 1, URL: "/", Lines: []outline.Line{{Role: "heading", Name: heading}}, Requests: map[string]int{request: 1}}}}
	}
	record := Record{Flow: pageFlow("/", false), Walks: []Walk{page("Teas", "GET /api/teas 200")}}
	for want, walk := range map[string]Walk{
		`broken /: a link leads here, and the page says "Not Found"`: page("Not Found", "GET /api/teas 200"),
		`broken /: GET /api/tea answers 404`:                         page("Teas", "GET /api/tea 404"),
		`changed /: heading "Teas" is now heading "Tea not found"`:   page("Tea not found", "GET /api/teas 200"),
	} {
		if got := messages(newComparer(nil).compare(record, walk)); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOneFlowConfirmsWhatManyShow(t *testing.T) {
	footer, total := Finding{Verdict: Changed, Key: "footer"}, Finding{Verdict: Changed, Key: "total"}
	trials := []*trial{{walks: 1, found: []Finding{footer}}, {walks: 1, found: []Finding{footer}}, {walks: 1, found: []Finding{footer, total}}}
	if got := toWalkAgain(trials, true); !slices.Equal(got, []*trial{trials[0], trials[2]}) {
		t.Errorf("%d flows are walked again", len(got))
	}
	trials[0].walks, trials[0].found, trials[2].walks, trials[2].found = 2, nil, walks, []Finding{total}
	if got := toWalkAgain(trials, false); !slices.Equal(got, trials[1:2]) {
		t.Errorf("%d flows are walked again for a change that none has shown three times", len(got))
	}
}

func TestRememberedFlowsAreMergedBoundedAndForgotten(t *testing.T) {
	memory := Memory{Dir: t.TempDir()}
	keep := func(session string, clicks ...string) {
		var done draft.Draft
		for _, name := range clicks {
			item := draft.Item{Page: "http://localhost:3000/cart", Step: journeys.Step{Action: journeys.Click}, Requests: true}
			item.Step.Name = name
			done.Items = append(done.Items, item, draft.Item{Step: journeys.Step{Action: journeys.Expect}})
		}
		if err := memory.Keep(session, FlowsOf(done)); err != nil {
			t.Fatal(err)
		}
	}
	keep("one", "Add")
	keep("two", "Add", "Pay now")
	keep("three", "Add", "Pay now")
	flows, _ := memory.Flows()
	if len(flows) != 1 || flows[0].Name != "/cart › Add › Pay now" || len(flows[0].Steps) != 3 || flows[0].Steps[1].Gated || !flows[0].Steps[2].Gated {
		t.Fatalf("got %+v", flows)
	}
	for n := range 2 * keptSessions {
		keep(strings.Repeat("s", n+1), strings.Repeat("x", n+1))
	}
	if flows, _ = memory.Flows(); len(flows) != MaxFlows || len(memory.sessions()) != keptSessions || memory.Forget(flows[0].ID) != nil {
		t.Fatalf("%d flows in %d files", len(flows), len(memory.sessions()))
	}
	if _, err := memory.Find(flows[0].ID); err == nil {
		t.Error("a forgotten flow is back")
	}
}

func TestAPagesTextStaysTextInReports(t *testing.T) {
	result := Result{Verdict: Changed, Findings: []Finding{{Verdict: Changed, Message: "/cart, after Apply: \"a *b*\" is now `` <script>\n# @ann www.shop.test (and 2 more)"}}}
	var markdown, html strings.Builder
	if err := errors.Join(result.Markdown(&markdown), result.HTML(&html)); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(markdown.String(), "- `/cart`, after Apply: `\"a *b*\"` is now ``` `` ``` `<script>` `#` `@ann` `www.shop.test` (and 2 more)\n") || strings.Contains(html.String(), "<script>") {
		t.Errorf("got\n%s\n%s", &markdown, &html)
	}
}

func TestASignInIsTakenWithoutWhatCameBeforeIt(t *testing.T) {
	item := func(page string, action journeys.Action, name string, writes bool) draft.Item {
		step := journeys.Step{Action: action}
		if step.Name = name; action == journeys.Fill {
			step.Value = new(map[bool]string{true: "{{secret.PASSWORD}}", false: "ann"}[name == "Password"])
		}
		return draft.Item{Page: "http://localhost" + page, Step: step, Requests: writes, Writes: writes}
	}
	flow := FlowsOf(draft.Draft{Items: []draft.Item{
		item("/", journeys.Click, "Delete", false), item("/", journeys.Click, "Yes", true), item("/", journeys.Click, "Sign in", false),
		item("/login", journeys.Fill, "User", false), item("/login", journeys.Fill, "Password", false), item("/login", journeys.Click, "Go", true),
	}})[0]
	var way []string
	for _, step := range signInOf(flow.Steps) {
		way = append(way, cmp.Or(step.Do.URL, step.Do.Name))
	}
	if !slices.Equal(way, []string{"/login", "User", "Password", "Go"}) || flow.Steps[1].Gated || !flow.Steps[2].Gated || flow.Steps[3].Gated {
		t.Errorf("signs in by %q, in %+v", way, flow.Steps)
	}
}

func TestAFlowHasNoIdleClickOrFailedSignInAndIsNamedByItsButtons(t *testing.T) {
	item := func(page string, action journeys.Action, target browserpane.Target, value string) draft.Item {
		step := journeys.Step{Action: action, Target: target}
		if value != "" {
			step.Value = &value
		}
		return draft.Item{Page: "http://localhost" + page, Step: step, Writes: target.Name == "Go"}
	}
	idle := item("/", journeys.Click, browserpane.Target{Text: "Welcome"}, "")
	idle.Idle = true
	if flows := FlowsOf(draft.Draft{Items: []draft.Item{idle, idle}}); len(flows) > 0 {
		t.Errorf("clicks on nothing made %+v", flows)
	}
	password, send := item("/login", journeys.Fill, browserpane.Target{Label: "Password"}, "{{secret.PASSWORD}}"), item("/login", journeys.Click, browserpane.Target{Name: "Go"}, "")
	flow := FlowsOf(draft.Draft{Items: []draft.Item{
		password, send, password, send, idle,
		item("/posts", journeys.Click, browserpane.Target{Text: "Title Body Tags Save Delete"}, ""), item("/posts", journeys.Click, browserpane.Target{Name: "Export"}, ""),
	}})[0]
	if flow.Name != "/posts › Export" || len(flow.Steps) != 6 || len(signInOf(flow.Steps)) != 4 {
		t.Errorf("got %+v", flow)
	}
}

func TestIgnoringOneButtonDoesNotIgnoreThemAll(t *testing.T) {
	renamed := func(above, was, is string) string {
		page := func(name string) *Observation {
			return &Observation{Lines: []outline.Line{{Role: "link", Name: above}, {Role: "button", Name: name}}}
		}
		return patterns(nil).edits([]*Observation{page(was)}, page(is))[0].pattern()
	}
	ignored := renamed("Profile", "Ann", "Ben")
	if !matches(ignored, renamed("Profile", "Ben", "Cy")) || matches(ignored, renamed("Cart", "Pay", "Delete")) {
		t.Errorf("%s fits the wrong buttons", ignored)
	}
}

func TestNonsenseIsKnownWhateverItIsGluedTo(t *testing.T) {
	for text, want := range map[string]bool{"Worth undefined0.00": true, "$NaN": true, "NaNkg": true, "isNaN": false, "Nan's tea": false} {
		if nonsense.MatchString(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
