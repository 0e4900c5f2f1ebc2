// Package report writes the results of replays for people and for CI.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"porthole/journeys/replay"
)

// A Tally counts results by status.
type Tally struct {
	Passed, Failed, Errors int
	Ms                     int64
}

// Count tallies results.
func Count(results []replay.Result) Tally {
	var t Tally
	for _, r := range results {
		t.Ms += r.Ms
		switch r.Status {
		case replay.Passed:
			t.Passed++
		case replay.Failed:
			t.Failed++
		default:
			t.Errors++
		}
	}
	return t
}

func (t Tally) String() string {
	parts := []string{fmt.Sprint(t.Passed, " passed")}
	if t.Failed > 0 {
		parts = append(parts, fmt.Sprint(t.Failed, " failed"))
	}
	if t.Errors > 0 {
		parts = append(parts, fmt.Sprint(t.Errors, " could not run"))
	}
	return strings.Join(parts, ", ")
}

// JSON writes one object. A problem that concerns no single journey goes in its "error" field.
func JSON(w io.Writer, results []replay.Result, problem error) error {
	out := struct {
		Journeys []replay.Result `json:"journeys"`
		Error    string          `json:"error,omitempty"`
	}{Journeys: append([]replay.Result{}, results...)}
	if problem != nil {
		out.Error = problem.Error()
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}
