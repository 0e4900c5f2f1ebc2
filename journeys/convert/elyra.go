package convert

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/internal/jsonc"
	"porthole/internal/local"
	"porthole/journeys"
)

// FromElyra converts an Elyra journey so that it behaves as it does there. The notes name ignored fields.
func FromElyra(file string, data []byte) (j *journeys.Journey, notes []string, err error) {
	root, err := jsonc.Parse(file, data)
	if err != nil {
		return nil, nil, err
	}
	return fromElyra(file, root)
}

func fromElyra(file string, root *jsonc.Value) (*journeys.Journey, []string, error) {
	j, err := newJourney(file, root.Get("name").Scalar(), root)
	if err != nil {
		return nil, nil, err
	}
	j.Description, j.Start, j.ErrorsOnlyWarn = root.Get("description").Scalar(), journeys.StartShared, true
	notes := ignoredFields(root, "name", "description", "steps")
	for i, source := range root.Get("steps").Items {
		step, err := elyraStep(j, source)
		if err == nil {
			err = addStep(j, step, source.Line)
		}
		if err != nil {
			return nil, nil, jsonc.Errorf(file, source.Line, "step %d: %v", i+1, err)
		}
		notes = append(notes, ignoredFields(source, string(step.Action))...)
		notes = append(notes, ignoredFields(source.Get(string(step.Action)), "selector", "text", "value", "key")...)
	}
	return j, notes, nil
}

func ignoredFields(object *jsonc.Value, known ...string) []string {
	var notes []string
	for _, m := range object.Members {
		if !slices.Contains(known, m.Name) {
			notes = append(notes, fmt.Sprintf("line %d: the unknown field %q is ignored", m.Line, m.Name))
		}
	}
	return notes
}

var elyraActions = []string{"open", "click", "fill", "press", "wait", "expect"}

func elyraStep(j *journeys.Journey, source *jsonc.Value) (journeys.Step, error) {
	var step journeys.Step
	for _, m := range source.Members {
		if !slices.Contains(elyraActions, m.Name) {
			continue
		}
		if step.Action != "" {
			return step, fmt.Errorf("it has two actions, %s and %s", step.Action, m.Name)
		}
		step.Action = journeys.Action(m.Name)
	}
	body := source.Get(string(step.Action))
	switch {
	case step.Action == "" && len(source.Members) > 0:
		name := source.Members[0].Name
		return step, fmt.Errorf("unknown action %q%s", name, jsonc.Suggest(name, elyraActions))
	case step.Action == "":
		return step, errors.New(`a step is an object such as {"click": {"text": "Save"}}`)
	case step.Action == journeys.Open:
		step.URL = onCurrentSite(j, strings.TrimSpace(body.Scalar()))
		return step, nil
	case step.Action == journeys.Fill && body.Get("value") != nil:
		step.Value = new(body.Get("value").Scalar())
	case step.Action == journeys.Press:
		step.Keys = keyName(body.Get("key").Scalar())
	}
	selector, text := strings.TrimSpace(body.Get("selector").Scalar()), strings.TrimSpace(body.Get("text").Scalar())
	if selector+text == "" {
		if step.Action == journeys.Press {
			return step, nil
		}
		return step, fmt.Errorf(`%s needs "selector" or "text"`, step.Action)
	}
	step.Target = browserpane.Target{Selector: selector, Text: text, Match: browserpane.MatchLoose}
	if !step.IsCheck() {
		step.Nth = new(0)
	}
	return step, nil
}

// onCurrentSite cuts an address down to its path, and remembers the first site named as the journey's origin.
func onCurrentSite(j *journeys.Journey, address string) string {
	if address == "" || strings.HasPrefix(address, "/") {
		return address
	}
	if host, _, _ := strings.Cut(address, "/"); !strings.Contains(address, "://") {
		u, err := url.Parse("http://" + host)
		if err != nil || u.Port() == "" && !local.IsLocalName(u.Hostname()) {
			return "/" + address
		}
		address = "http://" + address
	}
	origin := journeys.Origin(address)
	j.Origin = cmp.Or(j.Origin, origin)
	return journeys.Relative(address, origin)
}
