// Package replay runs journeys strictly: it never guesses a target or heals a step.
package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/browserpane/history"
)

// A Status is how a journey or a step ended.
type Status string

// The statuses. Only a step can be Skipped or Tolerated, and only a journey can be Error.
const (
	Passed    Status = "passed"
	Failed    Status = "failed"
	Error     Status = "error" // it could not run, so nothing is known about the app
	Skipped   Status = "skipped"
	Tolerated Status = "tolerated" // it failed under allowFailure
)

// A Result is the outcome of one replay. Its JSON is what `porthole run --json` prints.
type Result struct {
	Name    string            `json:"name"`
	File    string            `json:"file"`
	Status  Status            `json:"status"`
	Ms      int64             `json:"ms"`
	Base    string            `json:"base,omitempty"`
	Login   string            `json:"login,omitempty"`
	Outputs map[string]string `json:"outputs"`
	// Engine, such as "WebKit", is set if the journey ran in several. OnlyHere is set if it passed in all the others.
	Engine   string `json:"engine,omitempty"`
	OnlyHere bool   `json:"failsOnlyHere,omitempty"`
	// Failure is set unless the journey passed.
	Failure *Failure `json:"failure,omitempty"`
	// Errors are the page's errors since the start, whether or not they failed the journey.
	Errors   []string `json:"errors,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	Steps []StepResult `json:"-"`
	// Causes are the errors of a journey that did not pass, less those that it allows, with their details.
	Causes []Cause `json:"-"`
	// Interrupted is set when someone stopped the run, and NeedsApproval when a gate did.
	Interrupted   bool `json:"-"`
	NeedsApproval bool `json:"-"`
	// NoServer is set when nothing answered at the base address.
	NoServer bool `json:"-"`
}

// A Cause is one of a page's errors: a console entry or a request, without secrets.
type Cause struct {
	Line    string
	Console *history.ConsoleEntry
	Request *history.Request
}

// Uncaught is the cause for an exception.
func Uncaught(entry history.ConsoleEntry) Cause {
	return Cause{Line: "uncaught exception: " + entry.Text, Console: &entry}
}

// A Failure says why a journey did not pass.
type Failure struct {
	// Step counts top-level steps from 1. It is 0 if no step is at fault.
	Step    int    `json:"step,omitempty"`
	Message string `json:"message"`
	URL     string `json:"url,omitempty"`
	// Title is the page's, and PageStatus the HTTP status that it came with.
	Title      string `json:"title,omitempty"`
	PageStatus int    `json:"pageStatus,omitempty"`
	// Matches is how many elements the step's target matched, if it has one.
	Matches    *int     `json:"matches,omitempty"`
	Candidates []string `json:"candidates,omitempty"`
	SignInPage bool     `json:"signInPage,omitempty"`
	// PageError is set when an uncaught exception, a 5xx, a failed write or an error overlay failed the step.
	PageError bool `json:"pageError,omitempty"`
	// Picture is a PNG.
	Picture []byte `json:"-"`
	// Cause is the error behind Message. Unlike Message, it has not been cleared of secrets.
	Cause error `json:"-"`
}

// A StepResult is one step that was reached, at any depth.
type StepResult struct {
	At     string `json:"at"`
	Step   string `json:"step"`
	Status Status `json:"status"`
	Ms     int64  `json:"ms"`
	// Detail is the value that it extracted, or why it was skipped or failed.
	Detail  string `json:"detail,omitempty"`
	Picture []byte `json:"-"`
}

// Refused is the result of a journey that could not start.
func Refused(name, file string, cause error) Result {
	return Result{Name: name, File: file, Status: Error, Outputs: map[string]string{}, Failure: &Failure{Message: cause.Error()}}
}

// Title is the journey's name, with the login that it ran as and its engine.
func (r Result) Title() string {
	if r.Login != "" {
		return r.Name + " (as " + r.Login + ")" + r.inEngine()
	}
	return r.Name + r.inEngine()
}

// Headline reads "Journey passed: Search".
func (r Result) Headline() string {
	return map[Status]string{Passed: "Journey passed: ", Failed: "Journey failed: ", Error: "Journey could not run: "}[r.Status] + r.Title()
}

// Details are the lines below the headline. They quote the page.
func (r Result) Details() []string {
	var lines []string
	list := func(label string, items []string) {
		for _, item := range items {
			lines = append(lines, label+": "+item)
		}
	}
	if f := r.Failure; f != nil {
		lines = append(lines, f.Message)
		if f.URL != "" {
			lines = append(lines, "address: "+f.URL)
		}
		if f.Title != "" {
			lines = append(lines, fmt.Sprintf("title: %q", f.Title))
		}
		if f.PageStatus != 0 {
			lines = append(lines, fmt.Sprint("status: ", f.PageStatus))
		}
		if f.Matches != nil {
			lines = append(lines, fmt.Sprintf("matches: %d", *f.Matches))
		}
		list("nearest", f.Candidates)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Outputs)) {
		lines = append(lines, fmt.Sprintf("output %s: %q", name, r.Outputs[name]))
	}
	list("page error", r.Errors)
	list("warning", r.Warnings)
	return lines
}

// Summary is the headline with the time and the base.
func (r Result) Summary() string {
	if r.Base == "" {
		return r.Headline()
	}
	return fmt.Sprintf("%s (%d ms, on %s)", r.Headline(), r.Ms, r.Base)
}

// Text is the whole result, for an agent.
func (r Result) Text() string {
	return strings.Join(append([]string{r.Summary()}, r.Details()...), "\n")
}
