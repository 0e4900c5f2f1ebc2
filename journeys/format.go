package journeys

import (
	"bytes"
	"encoding/json"
	"strings"

	"porthole/internal/jsonc"
)

// Format writes a journey one step a line, so that diffs read well.
func (j *Journey) Format() []byte {
	var b strings.Builder
	b.WriteString("{\n")
	field := func(name string, value any, present bool) {
		if present {
			b.WriteString(`  "` + name + `": ` + oneLine(value) + ",\n")
		}
	}
	field("$schema", j.Schema, j.Schema != "")
	field("version", Version, true)
	field("name", j.Name, true)
	field("description", j.Description, j.Description != "")
	field("disabled", j.Disabled, j.Disabled)
	field("origin", j.Origin, j.Origin != "")
	field("start", j.Start, j.Start != "")
	field("viewport", j.Viewport, j.Viewport != "")
	field("byHand", j.ByHand, j.ByHand)
	field("params", j.Params, len(j.Params) > 0)
	field("allowErrors", j.AllowErrors, len(j.AllowErrors) > 0)
	field("background", j.Background, len(j.Background) > 0)
	b.WriteString(`  "steps": ` + formatSteps(j.Steps, "  ") + "\n}\n")
	return []byte(b.String())
}

// Patch returns a journey's file with the top-level steps that differ replaced. Its comments and layout stay.
func Patch(file string, data []byte, steps []Step) ([]byte, error) {
	j, err := Parse(file, data)
	if err != nil {
		return nil, err
	}
	if len(steps) != len(j.Steps) {
		return nil, jsonc.Errorf(file, 0, "it has %d steps, and the patched journey %d", len(j.Steps), len(steps))
	}
	return jsonc.Replace(file, data, func(root *jsonc.Value) map[*jsonc.Value]string {
		changes := map[*jsonc.Value]string{}
		for i, step := range steps {
			if step.JSON() != j.Steps[i].JSON() {
				changes[root.Get("steps").Items[i]] = formatStep(step, "    ")
			}
		}
		return changes
	})
}

// JSON is the step as one line of a file.
func (s Step) JSON() string { return oneLine(s) }

func formatSteps(steps []Step, indent string) string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = indent + "  " + formatStep(step, indent+"  ")
	}
	return "[\n" + strings.Join(lines, ",\n") + "\n" + indent + "]"
}

func formatStep(step Step, indent string) string {
	inner := step.Steps
	if step.Steps = nil; len(inner) == 0 {
		return step.JSON()
	}
	return strings.TrimSuffix(step.JSON(), "}") + `, "steps": ` + formatSteps(inner, indent) + "}"
}

// oneLine is JSON with a space after each comma and colon.
func oneLine(value any) string {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(value) // strings, finite numbers and lists of them always encode
	// Inside strings, tabs and line breaks are escaped, so the raw ones are all layout.
	return strings.NewReplacer(",\n", ", ", "\n", "", "\t", "").Replace(buf.String())
}
