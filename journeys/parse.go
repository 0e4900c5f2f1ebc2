package journeys

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/jsonc"
)

// Parse reads a journey file. Its errors are *jsonc.Error. It cannot tell whether the names in placeholders are
// known, since they may come from other journeys: library.Plan does that.
func Parse(file string, data []byte) (*Journey, error) {
	root, err := jsonc.Parse(file, data)
	if err != nil {
		return nil, err
	}
	// A newer file is refused as such, before its new fields are called unknown.
	if v, _ := strconv.ParseFloat(root.Get("version").Scalar(), 64); v > Version {
		return nil, jsonc.Errorf(file, root.Get("version").Line,
			"the file has version %v and this Porthole reads version %d; update Porthole", v, Version)
	}
	j := &Journey{Version: Version, Lines: map[string]int{}}
	if err := jsonc.Decode(file, root, j); err != nil {
		return nil, err
	}
	if strings.TrimSpace(j.Name) == "" {
		j.Name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	}
	if field, err := j.validateHeader(); err != nil {
		return nil, jsonc.Errorf(file, lineOf(root, field), "%v", err)
	}
	for at, step := range Walk(j.Steps) {
		source := root
		for _, n := range at {
			source = source.Get("steps").Items[n-1]
		}
		j.Lines[at.String()] = source.Line
		if err := validateSource(step, source); err != nil {
			return nil, jsonc.Errorf(file, lineOf(source, "action"), "step %s: %v", at, err)
		}
	}
	return j, nil
}

// ParseStep reads one step as it would stand in a file.
func ParseStep(data []byte) (Step, error) {
	const name = "the step"
	source, err := jsonc.Parse(name, data)
	if err != nil {
		return Step{}, err
	}
	var step Step
	if err := jsonc.Decode(name, source, &step); err != nil {
		return Step{}, err
	}
	if err := validateSource(step, source); err != nil {
		return Step{}, err
	}
	return step, ValidateSteps(step.Steps)
}

func lineOf(object *jsonc.Value, field string) int {
	if v := object.Get(field); v != nil {
		return v.Line
	}
	return object.Line
}

// validateHeader also returns the field at fault.
func (j *Journey) validateHeader() (string, error) {
	starts := []string{StartClean, StartShared}
	switch {
	case j.Version != Version:
		return "version", fmt.Errorf("version must be %d, not %d", Version, j.Version)
	case len(j.Steps) == 0:
		return "steps", errors.New(`a journey needs "steps"`)
	case j.Start != "" && !slices.Contains(starts, j.Start):
		return "start", fmt.Errorf("unknown start %q%s", j.Start, jsonc.Suggest(j.Start, starts))
	case j.Origin != "" && Origin(j.Origin) == "":
		return "origin", fmt.Errorf("origin must be an address such as http://localhost:3000, not %q", j.Origin)
	case slices.ContainsFunc(j.AllowErrors, isBlank):
		return "allowErrors", errors.New("an empty entry in allowErrors would allow every error")
	case slices.ContainsFunc(j.Background, isBlank):
		return "background", errBlankBackground
	}
	if _, err := parseSize(j.Viewport); err != nil && j.Viewport != "" {
		return "viewport", err
	}
	for _, name := range slices.Sorted(maps.Keys(j.Params)) {
		if err := ValidateName(name); err != nil {
			return "params", err
		}
	}
	return "", nil
}

func validateSource(step Step, source *jsonc.Value) error {
	if err := step.ValidateForFile(); err != nil {
		return err
	}
	return refuseBlankConditions(source)
}

var conditionFields = []string{
	"testid", "role", "name", "label", "placeholder", "text", "selector", "url", "title", "request", "file",
}

// refuseBlankConditions finds conditions that would vanish on decoding, and leave a check weaker than it reads.
func refuseBlankConditions(source *jsonc.Value) error {
	for _, m := range source.Members {
		if m.Value.Kind == jsonc.String && m.Value.Text == "" && slices.Contains(conditionFields, m.Name) {
			return fmt.Errorf("%q is empty, so it would match anything; give it text or remove it", m.Name)
		}
		if m.Name == "within" || m.Name == "to" {
			if err := refuseBlankConditions(m.Value); err != nil {
				return err
			}
		}
	}
	return nil
}
