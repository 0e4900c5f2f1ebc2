package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// What a run should find. The first four label edits.
const (
	broken    = "broken"
	wrong     = "wrong"
	harmless  = "harmless"
	intended  = "intended"
	unchanged = "unchanged" // Gitea's runs
	control   = "control"   // another app with no edit
)

// report is what `porthole verify --json` prints.
type report struct {
	Verdict  string
	Findings []struct{ Verdict, Kind, Flow, Message string }
	Walked   struct{ Journeys, Flows, Pages int }
	Skipped  []struct{ Flow, Why string }
}

type outcome struct {
	report
	id, label, problem string
}

func (o outcome) judged() bool { return o.Verdict != "unknown" && o.Verdict != "error" }

func (o outcome) right() bool {
	switch o.label {
	case broken:
		return o.Verdict == "broken"
	case wrong:
		return o.Verdict == "broken" || o.Verdict == "changed"
	case intended:
		return o.Verdict == "changed" || o.Verdict == "same"
	}
	return o.Verdict == "same"
}

type dataCheck struct {
	app, after string
	differing  []string // tables
}

type results struct {
	outcomes              []outcome
	verifyTimes, runTimes []time.Duration
	// editedTimes are those of the shop after a harmless edit, when no layout on a phone can be taken from the baseline.
	editedTimes []time.Duration
	dataChecks  []dataCheck
}

func mark(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

// count returns how many runs with these labels are such, and how many there are.
func (r *results) count(such func(outcome) bool, labels ...string) (n, of int) {
	for _, o := range r.outcomes {
		if slices.Contains(labels, o.label) {
			of++
			if such(o) {
				n++
			}
		}
	}
	return n, of
}

// print shows each miss and then the goals, and reports whether all that were measured are met.
func (r *results) print() bool {
	r.printMisses()
	allMet := true
	fmt.Println("\nThe edits were labelled by a model.\n\n| | Goal | Result | |\n| --- | --- | --- | --- |")
	row := func(title, goal, result string, met bool) {
		allMet = allMet && met
		fmt.Printf("| %s | %s | %s | %s |\n", title, goal, result, mark(met))
	}
	share := func(title, goal string, such func(outcome) bool, least, most float64, labels ...string) {
		n, of := r.count(such, labels...)
		if of == 0 {
			fmt.Printf("| %s | %s | not run | |\n", title, goal)
			return
		}
		percent := float64(100*n) / float64(of)
		row(title, goal, fmt.Sprintf("%d of %d (%.1f%%)", n, of, percent), least <= percent && percent <= most)
	}
	missed := func(o outcome) bool { return !o.right() }
	share("Faults that are wrong by any standard, called `broken`", "90%", outcome.right, 90, 100, broken)
	share("Wrong results with no error, at least `changed`", "90%", outcome.right, 90, 100, wrong)
	share("Intended changes called `broken`", "None", func(o outcome) bool { return o.Verdict == "broken" }, 0, 0, intended)
	share("Harmless refactors, and runs on unchanged Gitea, called anything but `same`", "At most 2%", missed, 0, 2, harmless, unchanged)
	share("Control runs, with no edit, called anything but `same`", "None", missed, 0, 0, control)
	share("Runs with no verdict", "None", func(o outcome) bool { return !o.judged() }, 0, 0, broken, wrong, intended, harmless, unchanged, control)
	if len(r.runTimes) > 0 {
		verify, run := median(r.verifyTimes), median(r.runTimes)
		row("The example shop, warm", "No more than 3× `porthole run`",
			fmt.Sprintf("%.1f s against %.1f s: %.1f×, medians of %d", verify, run, verify/run, len(r.runTimes)), verify <= 3*run)
		if len(r.editedTimes) > 0 {
			edited := median(r.editedTimes)
			fmt.Printf("| The same after a harmless edit | | %.1f s: %.1f×, the median of %d | |\n", edited, edited/run, len(r.editedTimes))
		}
	}
	for _, name := range strings.Split(*appNames, ",") {
		checks := slices.DeleteFunc(slices.Clone(r.dataChecks), func(c dataCheck) bool { return c.app != name })
		if of := len(checks); of > 0 {
			kept := len(slices.DeleteFunc(checks, func(c dataCheck) bool { return len(c.differing) > 0 }))
			row("The data of "+name+" afterwards", "As it was", fmt.Sprintf("after %d of %d runs", kept, of), kept == of)
		}
	}
	return allMet
}

func (r *results) printMisses() {
	for _, o := range r.outcomes {
		if o.right() {
			continue
		}
		fmt.Printf("\n%s was called %s, after %d journeys, %d flows and %d pages\n", o.id, o.Verdict, o.Walked.Journeys, o.Walked.Flows, o.Walked.Pages)
		if o.problem != "" {
			fmt.Printf("  %.2000s\n", o.problem)
		}
		for _, f := range o.Findings {
			fmt.Printf("  %s, %s, in %s: %.300s\n", f.Verdict, f.Kind, f.Flow, f.Message)
		}
		for _, s := range o.Skipped {
			fmt.Printf("  skipped %s: %.300s\n", s.Flow, s.Why)
		}
	}
	for _, c := range r.dataChecks {
		if len(c.differing) > 0 {
			fmt.Printf("\n%s left other data in: %s\n", c.after, strings.Join(c.differing, ", "))
		}
	}
}

func median(times []time.Duration) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]).Seconds() / 2
}
