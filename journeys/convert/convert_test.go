package convert_test

import (
	"os"
	"strings"
	"testing"

	"porthole/journeys"
	"porthole/journeys/convert"
	"porthole/journeys/journeytest"
)

func sample(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestImportChromeRecording(t *testing.T) {
	j, notes, err := convert.Import("r.json", sample(t, "chrome.json"))
	if err != nil {
		t.Fatal(err)
	}
	journeytest.WantText(t, string(j.Format()), `"origin": "http://localhost:5173",
  "steps": [
    {"action": "viewport", "value": "900x700"},
    {"action": "open", "url": "/sign-in"},
    {"action": "fill", "name": "Email", "value": "{{{{ann}}@example.test"},
    {"action": "press", "keys": "Shift+Tab"},
    {"action": "fill", "selector": "#password", "value": "{{secret.PASSWORD}}"},
    {"action": "click", "role": "button", "name": "Go"},
    {"action": "expect", "url": "/home"},
    {"action": "click", "selector": "nav > i", "clicks": 2},
    {"action": "expect", "testid": "row", "count": 2, "timeout": 9000}
  ]`)
	journeytest.WantText(t, strings.Join(notes, "\n"), "line 12: scrolling", `only the CSS selector "nav > i"`,
		"waitForExpression is left out", "PORTHOLE_SECRET_PASSWORD")
}

func TestImportElyraJourney(t *testing.T) {
	j, notes, err := convert.Import("e.json", sample(t, "elyra.json"))
	if err != nil {
		t.Fatal(err)
	}
	journeytest.WantText(t, string(j.Format()), `"origin": "http://localhost:3000",
  "start": "shared",
  "steps": [
    {"action": "open", "url": "/?q=1#top"},
    {"action": "fill", "text": "search", "nth": 0, "match": "loose", "value": "42"},
    {"action": "press", "keys": "Enter"},
    {"action": "click", "text": "add", "selector": "button", "nth": 0, "match": "loose"},
    {"action": "open", "url": "/cart"},
    {"action": "expect", "text": "total", "match": "loose"}
  ]`)
	journeytest.WantText(t, strings.Join(notes, "\n"), `line 3: the unknown field "colour"`, `"force"`, "now fails the journey")
}

func TestAStepThatCannotBeConvertedIsNeverDropped(t *testing.T) {
	for step, want := range map[string]string{
		`{"expcet": {"text": "a"}}`:                         `e.json:2: step 1: unknown action "expcet"; did you mean "expect"?`,
		`{"expect": {}}`:                                    `needs "selector" or "text"`,
		`{"click": {"text": "a"}, "expect": {"text": "b"}}`: "two actions",
		`{"type": "click", "selectors": [["xpath///a"]]}`:   "XPath cannot be converted",
		`{"type": "setViewport", "height": 700}`:            "needs a width and a height",
		`{"action": "back"}`:                                "already a Porthole journey",
	} {
		_, _, err := convert.Import("e.json", []byte("{\"steps\": [\n"+step+"]}"))
		journeytest.WantError(t, err, want)
	}
}

func FuzzImport(f *testing.F) {
	f.Add(sample(f, "chrome.json"))
	f.Add(sample(f, "elyra.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if j, _, err := convert.Import("a.json", data); err == nil {
			if _, err := journeys.Parse("a.json", j.Format()); err != nil {
				t.Fatalf("the conversion cannot be read: %v\n%s", err, j.Format())
			}
		}
	})
}
