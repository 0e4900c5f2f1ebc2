// Package draft holds the steps recorded in a thread, edits them, and turns them into a journey.
package draft

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/journeys"
	"porthole/journeys/library"
)

// MaxItems bounds a draft, which grows with every step that an agent tries. The oldest steps go first.
const MaxItems = 1000

// A Draft is a journey that has not been saved yet. Its JSON is stored. It never holds a secret's value.
type Draft struct {
	Items  []Item            `json:"items"`
	Params map[string]string `json:"params,omitempty"`
	// Origin is the site that paths in the steps refer to.
	Origin string `json:"origin,omitempty"`
	// WholeAddresses is set in one that may span several sites, and so has no origin.
	WholeAddresses bool `json:"-"`
	// Source is set when the draft is an existing journey being edited.
	Source *Source `json:"source,omitempty"`
	// Lost counts the steps that were dropped to stay within MaxItems.
	Lost int `json:"lost,omitempty"`
	// Missed names the steps that were done but could not be recorded.
	Missed []string `json:"missed,omitempty"`
}

// HeldSecret ends an entry of Missed for a check that was left out because of its text.
const HeldSecret = " (it spells out a secret)"

// Source is the file that a draft was loaded from, as it was then.
type Source struct {
	File     string `json:"file"`
	Revision string `json:"revision"`
	// Header is the journey without its steps and parameters.
	Header journeys.Journey `json:"header"`
}

// An Item is a step, in the form that a file holds, with what was observed when it was recorded.
type Item struct {
	Step journeys.Step `json:"step"`
	// ByPerson tells the person's own steps from the agent's.
	ByPerson bool `json:"byPerson,omitempty"`
	// Page is the address that the step was made on.
	Page string `json:"page,omitempty"`
	// Viewport is the size that the page had, unless that was the default.
	Viewport string `json:"viewport,omitempty"`
	// Idle is set if the step was seen to do nothing.
	Idle bool `json:"idle,omitempty"`
	// Chose is set if a fill chose an autocomplete's option.
	Chose bool `json:"chose,omitempty"`
	// Submits is set if the step sent a form or a writing request, and Destroys if that request was a DELETE.
	Submits  bool `json:"submits,omitempty"`
	Destroys bool `json:"destroys,omitempty"`
	// Requests is set if the step sent any request, and Writes if one was not a GET.
	Requests bool `json:"requests,omitempty"`
	Writes   bool `json:"writes,omitempty"`
	// Answer is the status of its first write, if that had come.
	Answer int `json:"answer,omitempty"`
	// Wording is what the control, or the dialog that it opened, said.
	Wording string `json:"wording,omitempty"`
	// Took is what an extract read.
	Took *string `json:"took,omitempty"`
	// Warning says why the step may break when the page changes.
	Warning string `json:"warning,omitempty"`
	// Params names the parameters that stand in for secrets in the step.
	Params []string `json:"params,omitempty"`
	// Reviewed is set for a step that someone wrote or edited, whose gate is then left as they set it.
	Reviewed bool `json:"reviewed,omitempty"`
}

// Load makes a draft of an existing journey.
func Load(entry library.Entry) Draft {
	header := *entry.Journey
	d := Draft{Params: maps.Clone(header.Params), Origin: header.Origin}
	for _, step := range header.Steps {
		d.Items = append(d.Items, Item{Step: step, Reviewed: true})
	}
	header.Steps, header.Params, header.Lines = nil, nil, nil
	d.Source = &Source{File: entry.File, Revision: entry.Revision, Header: header}
	return d
}

// Clone returns a draft that can be edited without changing d.
func (d Draft) Clone() Draft {
	d.Items, d.Params, d.Missed = slices.Clone(d.Items), maps.Clone(d.Params), slices.Clone(d.Missed)
	return d
}

// Steps are the draft's steps as they stand.
func (d Draft) Steps() []journeys.Step {
	steps := make([]journeys.Step, len(d.Items))
	for i, item := range d.Items {
		steps[i] = item.Step
	}
	return steps
}

// Record appends what was just done. Addresses on the draft's own site become paths, and the person's successive
// edits of one field become one fill.
func (d *Draft) Record(item Item) {
	if d.Origin == "" && !d.WholeAddresses {
		if d.Origin = journeys.Origin(item.Page); item.Step.Action == journeys.Open && journeys.Origin(item.Step.URL) != "" {
			d.Origin = journeys.Origin(item.Step.URL)
		}
	}
	if !d.WholeAddresses {
		item.Step.URL = journeys.Relative(item.Step.URL, d.Origin)
	}
	if last := len(d.Items) - 1; last >= 0 && item.ByPerson && d.Items[last].ByPerson && refills(d.Items[last].Step, item.Step) {
		item.Page = d.Items[last].Page
		d.Items = d.Items[:last]
	}
	item.Step.TypesOnly = false
	// Before a key, a replay would take the fill for one that only types.
	if last := len(d.Items) - 1; last >= 0 && d.Items[last].Chose && item.Step.Action == journeys.Press {
		if fill := &d.Items[last].Step; fill.Before(item.Step).TypesOnly {
			fill.Values, fill.Value = []string{fill.Val()}, nil
		}
	}
	d.Items = append(d.Items, item)
	if extra := len(d.Items) - MaxItems; extra > 0 {
		d.Items, d.Lost = slices.Delete(d.Items, 0, extra), d.Lost+extra
	}
}

// refills reports whether next makes previous needless: a fill focuses its field and replaces its text.
// Ticking a box twice is two steps.
func refills(previous, next journeys.Step) bool {
	focuses := previous.Action == journeys.Click && previous.Button == "" && len(previous.Modifiers) == 0
	return (focuses || previous.Action == journeys.Fill) && next.Action == journeys.Fill && next.Val() != "true" && next.Val() != "false" &&
		previous.Target.String() == next.Target.String()
}

// SecretsAsParams puts parameters in place of the secrets in the item's step, and warns of that.
func (i *Item) SecretsAsParams(inAddress, inText func(string) string) {
	if i.Step, i.Params = i.Step.SecretsAsParams(inAddress, inText); len(i.Params) > 0 {
		i.SetSecretParams(i.Params)
	}
}

// SetSecretParams names the parameters that stand in for secrets, and replaces the warning with one about them.
func (i *Item) SetSecretParams(params []string) {
	if i.Params, i.Warning = params, ""; len(params) > 0 {
		i.Warning = fmt.Sprintf("it held a secret, which became the parameter %q; give it a value in each run, or extract it under that name", params[0])
	}
}

// Line describes an item to an agent.
func (i Item) Line() string {
	parts := []string{i.Step.JSON()}
	if i.Took != nil {
		parts = append(parts, fmt.Sprintf("took %.200q", *i.Took))
	}
	if i.Idle {
		parts = append(parts, "did nothing")
	}
	if i.Warning != "" {
		parts = append(parts, i.Warning)
	}
	return strings.Join(parts, " · ")
}
