package journeys

import (
	"bytes"
	"encoding/json"
	"strings"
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
	field("origin", j.Origin, j.Origin != "")
	field("start", j.Start, j.Start != "")
	field("viewport", j.Viewport, j.Viewport != "")
	field("byHand", j.ByHand, j.ByHand)
	field("params", j.Params, len(j.Params) > 0)
	field("allowErrors", j.AllowErrors, len(j.AllowErrors) > 0)
	b.WriteString(`  "steps": `)
	formatSteps(&b, j.Steps, "  ")
	b.WriteString("\n}\n")
	return []byte(b.String())
}

// JSON is the step as one line of a file.
func (s Step) JSON() string { return oneLine(s) }

func formatSteps(b *strings.Builder, steps []Step, indent string) {
	b.WriteString("[\n")
	for i, step := range steps {
		inner := step.Steps
		step.Steps = nil
		line := indent + "  " + step.JSON()
		if len(inner) == 0 {
			b.WriteString(line)
		} else {
			b.WriteString(strings.TrimSuffix(line, "}") + `, "steps": `)
			formatSteps(b, inner, indent+"  ")
			b.WriteString("}")
		}
		if i < len(steps)-1 {
			b.WriteString(",")
		}
		b.WriteString("\n")
	}
	b.WriteString(indent + "]")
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
