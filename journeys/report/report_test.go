package report_test

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"

	"porthole/journeys/journeytest"
	"porthole/journeys/replay"
	"porthole/journeys/report"
)

const markup = "<img src=x>\x1b[2J]]>"

var results = []replay.Result{
	{Name: "Good", Status: replay.Passed, Ms: 1500, Steps: []replay.StepResult{{At: "1", Step: markup, Picture: []byte("\x89PNG\r\n\x1a\n")}}},
	{Name: markup, Status: replay.Failed, Failure: &replay.Failure{Step: 2, Message: markup}},
	replay.Refused("Broken", "broken.json", errors.New("cannot be read")),
}

func TestJUnitIsWellFormedAndCounts(t *testing.T) {
	var b strings.Builder
	if err := errors.Join(report.JUnit(&b, results), xml.Unmarshal([]byte(b.String()), new(struct{}))); err != nil {
		t.Fatal(err)
	}
	journeytest.WantText(t, b.String(), `<testsuite name="journeys" tests="3" failures="1" errors="1" time="1.500">`,
		`<failure message="&lt;img`, `<error message="cannot be read">`)
}

func TestTextFromPagesStaysText(t *testing.T) {
	var b strings.Builder
	if err := report.HTML(&b, results); err != nil {
		t.Fatal(err)
	}
	journeytest.WantText(t, b.String(), `src="data:image/png;base64,`, "&lt;img src=x&gt;", "1 passed, 1 failed, 1 could not run")
	if strings.Contains(b.String(), "<img src=x>") || strings.Contains(report.Lines(results[1]), "\x1b") {
		t.Error("markup or a terminal command got through")
	}
}

func TestJSONAlwaysHasAListOfJourneys(t *testing.T) {
	var b strings.Builder
	if err := report.JSON(&b, nil, errors.New("none found")); err != nil {
		t.Fatal(err)
	}
	journeytest.WantText(t, b.String(), `"journeys": []`, `"error": "none found"`)
}
