package draft_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/journeytest"
)

const page = "http://localhost:3000/cart?a=1"

func step(t *testing.T, text string) journeys.Step {
	t.Helper()
	s, err := journeys.ParseStep([]byte(text))
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compile(d draft.Draft, o draft.Options) (*journeys.Journey, []string, error) {
	o.Name, o.Description = "A", "B."
	return d.Compile(o, func(string) bool { return false })
}

func summary(steps []journeys.Step) string {
	var lines []string
	for _, s := range steps {
		lines = append(lines, s.String()+map[bool]string{true: " GATE"}[s.Gate])
	}
	return strings.Join(lines, "; ")
}

func TestCompileTidiesAndGates(t *testing.T) {
	d := draft.Draft{Params: map[string]string{"spare": "1"}}
	for _, item := range []draft.Item{
		{Step: step(t, `{"action": "click", "text": "Nothing"}`), Idle: true},
		{Step: step(t, `{"action": "click", "label": "Search"}`), Idle: true},
		{Step: step(t, `{"action": "press", "keys": "Enter"}`), Submits: true},
		{Step: step(t, `{"action": "click", "testid": "go"}`), Wording: "Pay now"},
		{Step: step(t, `{"action": "click", "text": "Payments"}`), Wording: "Payments"},
		{Step: step(t, `{"action": "click", "selector": "i"}`), Warning: "CSS"},
		{Step: step(t, `{"action": "dialog", "accept": true}`), Destroys: true},
		{Step: step(t, `{"action": "open", "url": "http://localhost:8025/mail"}`)},
		{Step: step(t, `{"action": "expect", "url": "http://localhost:3000/done"}`)},
	} {
		item.Page = page
		d.Record(item)
	}
	j, notes, err := compile(d, draft.Options{})
	must(t, err)
	want := `open /cart?a=1; click label "Search"; press Enter; click testid "go" GATE; click "Payments"; ` +
		`click selector "i" GATE; dialog accept; open http://localhost:8025/mail; expect url /done`
	if got := summary(j.Steps); got != want || j.Origin != "http://localhost:3000" || len(j.Params) > 0 {
		t.Errorf("got %s\n%+v", got, j)
	}
	journeytest.WantText(t, strings.Join(notes, "\n"), "dropped 1 of", `unused parameter "spare"`, `warning: step 6, click selector "i": CSS`)

	j, _, err = compile(d, draft.Options{From: 3, GateSubmits: true})
	must(t, err)
	journeytest.WantText(t, summary(j.Steps), "open /cart?a=1; press Enter GATE;")

	must(t, d.Drop(9, 9))
	if _, _, err := compile(d, draft.Options{}); !errors.Is(err, draft.ErrNoCheck) {
		t.Errorf("saved without a check: %v", err)
	}
	_, _, err = d.Compile(draft.Options{Name: "A"}, nil)
	journeytest.WantError(t, err, "needs a description")
}

func TestEdits(t *testing.T) {
	var d draft.Draft
	must(t, d.Insert(0, step(t, `{"action": "expect", "text": "tea"}`), step(t, `{"action": "back"}`)))
	must(t, d.Insert(1, step(t, `{"action": "fill", "label": "Search", "value": "tea"}`)))
	must(t, d.Move(3, 1))
	must(t, d.Replace(1, step(t, `{"action": "open", "url": "/"}`)))
	must(t, d.Parameterize(2, "q"))
	other := journeytest.NewProject(t).JourneyWith("other", `"params": {"code": "X", "idle": ""},`,
		`{"action": "reload"}`, `{"action": "fill", "label": "Coupon", "value": "{{code}}"}`, `{"action": "back"}`)
	must(t, d.Copy(other.Journey, 2, 2, 0))
	d.SkipEmptyInputs()

	journeytest.WantError(t, d.Drop(4, 5), "has 4 steps, so there are no steps 4 to 5")
	journeytest.WantError(t, d.Move(0, 1), "no step 0")
	journeytest.WantError(t, d.Parameterize(2, "again"), "already comes from a parameter")
	journeytest.WantError(t, d.Insert(1, journeys.Step{Action: journeys.Open}), `needs "url"`)

	j, _, err := compile(d, draft.Options{})
	must(t, err)
	journeytest.WantText(t, string(j.Format()), `"params": {"code": "X", "q": "tea"},
  "steps": [
    {"action": "open", "url": "/"},
    {"action": "fill", "label": "Search", "value": "{{q}}", "skipIfEmpty": true},
    {"action": "expect", "text": "{{q}}"},
    {"action": "fill", "label": "Coupon", "value": "{{code}}", "skipIfEmpty": true}
  ]`)
}

func TestADraftIsBoundedAndSaysWhatItLost(t *testing.T) {
	var d draft.Draft
	for i := range draft.MaxItems + 2 {
		d.Record(draft.Item{Step: journeys.Step{Action: journeys.Open, URL: fmt.Sprint("/", i)}})
	}
	if len(d.Items) != draft.MaxItems || d.Lost != 2 || d.Items[0].Step.URL != "/2" {
		t.Errorf("%d items from %s, %d lost", len(d.Items), d.Items[0].Step.URL, d.Lost)
	}
}

func TestAnAddressKeepsItsPlaceholdersWhenItBecomesAPath(t *testing.T) {
	for _, path := range []string{"/orders/{{order}}", "/?q={{word}}#{{part}}", "/a{{{{b"} {
		var d draft.Draft
		d.Record(draft.Item{Page: page, Step: journeys.Step{Action: journeys.Expect, URL: "http://localhost:3000" + path}})
		if got := d.Items[0].Step.URL; got != path {
			t.Errorf("%s became %s", path, got)
		}
	}
}
