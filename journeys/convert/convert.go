// Package convert reads the recordings of other tools as journeys.
package convert

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"porthole/internal/jsonc"
	"porthole/journeys"
)

// Import converts an Elyra journey or a Chrome DevTools recording to a journey. The notes say what it could not preserve.
func Import(file string, data []byte) (j *journeys.Journey, notes []string, err error) {
	root, err := jsonc.Parse(file, data)
	if err != nil {
		return nil, nil, err
	}
	steps := root.Get("steps").List()
	has := func(field string) bool {
		return len(steps) > 0 && !slices.ContainsFunc(steps, func(s *jsonc.Value) bool { return s.Get(field) == nil })
	}
	var labels []string
	switch {
	case has("action"):
		return nil, nil, jsonc.Errorf(file, 0, "this is already a Porthole journey; copy it to .porthole/journeys")
	case has("type"):
		j, labels, notes, err = fromChrome(file, root)
	default:
		if j, notes, err = fromElyra(file, root); err == nil {
			j.ErrorsOnlyWarn = false
			notes = append(notes,
				"an uncaught exception or a 5xx now fails the journey, where it only warned; name harmless ones in allowErrors",
				`targets still take the first loose match ("nth": 0); record the flow again for strict ones`)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if !journeys.Any(j.Steps, func(s journeys.Step) bool { return s.Action == journeys.Expect }) {
		notes = append(notes, "it checks nothing: add an expect step, or its replay will be an error")
	}
	return j, append(notes, hideSecrets(j, labels)...), nil
}

func newJourney(file, name string, root *jsonc.Value) (*journeys.Journey, error) {
	if len(root.Get("steps").List()) == 0 {
		return nil, jsonc.Errorf(file, root.Line, `a journey needs a list of "steps"`)
	}
	name = cmp.Or(strings.TrimSpace(name), strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	return &journeys.Journey{Version: journeys.Version, Name: name, Lines: map[string]int{}}, nil
}

// addStep appends a converted step, whose text is all literal.
func addStep(j *journeys.Journey, step journeys.Step, line int) error {
	step = step.Literal()
	j.Steps = append(j.Steps, step)
	j.Lines[journeys.Position{len(j.Steps)}.String()] = line
	return step.ValidateForFile()
}

func keyName(key string) string {
	if key == " " {
		return "Space"
	}
	return key
}
