package convert_test

import (
	"strings"
	"testing"

	"porthole/journeys/convert"
	"porthole/journeys/journeytest"
)

func TestChromeStepsBecomeOnesThatReplay(t *testing.T) {
	t.Parallel()
	const town = `"selectors": [["form > *:nth-child(1)"], ["text/Oslo"]]`
	const picker = `"selectors": [["aria/Choose File"], ["input.photo"]]`
	leadsTo := func(path string) string {
		return `{"type": "click", "selectors": ["#buy"], "assertedEvents": [{"type": "navigation", "url": "http://localhost:1` + path + `"}]}`
	}
	for recorded, want := range map[string]struct{ steps, note string }{
		`{"type": "keyDown", "key": "AltGraph"}, {"type": "keyDown", "key": "Dead"}, {"type": "keyDown", "key": "LaunchMail"}`: {"", `"LaunchMail" is left out`},
		`{"type": "click", ` + town + `, "offsetX": 9, "offsetY": 9}, {"type": "change", ` + town + `, "value": "Oslob"}`: {
			`{"action": "click", "selector": "form > *:nth-child(1)"}{"action": "fill", "selector": "form > *:nth-child(1)", "value": "Oslob"}`, "does not record dialogs",
		},
		`{"type": "click", ` + picker + `}, {"type": "change", ` + picker + `, "value": "C:\\fakepath\\cat.png"}`: {
			`{"action": "upload", "selector": "input.photo", "files": ["cat.png"]}`, `put "cat.png" in the project`,
		},
		`{"type": "click", "selectors": [["aria/Mint"], ["xpath//html/body/table/tr[2]/td"]], "offsetX": 4, "offsetY": 2}`: {
			`{"action": "click", "name": "Mint", "selector": "td"}`, "lands at its middle",
		},
		`{"type": "click", "selectors": [["#bar"]], "offsetX": 360.4, "offsetY": 10}`: {`{"action": "click", "selector": "#bar", "x": 360, "y": 10}`, ""},
		leadsTo("/orders/41/paid"):        {`{"action": "click", "selector": "#buy"}{"action": "expect", "url": "orders/"}`, "seems to hold an id"},
		leadsTo("/done?ref=a8f3c09e77b1"): {`{"action": "click", "selector": "#buy"}{"action": "expect", "url": "done?ref="}`, "seems to hold an id"},
		leadsTo("/v2/thanks"):             {`{"action": "click", "selector": "#buy"}{"action": "expect", "url": "/v2/thanks"}`, ""},
	} {
		j, notes, err := convert.Import("r.json", []byte(`{"steps": [{"type": "navigate", "url": "http://localhost:1/"}, `+recorded+`]}`))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, step := range j.Steps[1:] {
			got += step.JSON()
		}
		if got != want.steps {
			t.Errorf("%s:\n got %s\nwant %s", recorded, got, want.steps)
		}
		journeytest.WantText(t, strings.Join(notes, "\n"), want.note)
	}
}
