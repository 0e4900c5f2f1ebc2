package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/gateway/schema"
	"porthole/internal/jsonc"
)

// spec is what an agent, and docs/tools.md, learn about a tool.
type spec struct {
	name        string
	description string
	schema      schema.Property
	readOnly    bool
	manual      string   // Markdown that only docs/tools.md shows, so it costs agents nothing
	positional  []string // the arguments that `porthole browser` takes without their names
}

type tool struct {
	spec
	run func(*call, json.RawMessage) error
}

// newTool makes a tool whose arguments are decoded, strictly, into In.
func newTool[In any](s spec, run func(*call, In) error) tool {
	return tool{s, func(c *call, arguments json.RawMessage) error {
		var in In
		if err := s.decode(arguments, &in); err != nil {
			return failure(err, fmt.Sprintf("call %s again; it takes %s", s.name, s.argumentList()))
		}
		return run(c, in)
	}}
}

func (s spec) argumentList() string {
	if len(s.schema.Fields) == 0 {
		return "no arguments"
	}
	return strings.Join(s.schema.FieldNames(), ", ")
}

// decode reads arguments as journey files are read, so a step means the same in both.
func (s spec) decode(arguments json.RawMessage, into any) error {
	if trimmed := string(bytes.TrimSpace(arguments)); trimmed == "" || trimmed == "null" {
		arguments = json.RawMessage("{}")
	}
	value, err := jsonc.Parse(s.name, arguments)
	if err != nil {
		return withoutPosition(err)
	}
	if value.Kind != jsonc.Object {
		return errors.New("the arguments must be a JSON object")
	}
	if err := decodeValue(value, into); err != nil {
		return err
	}
	for _, field := range s.schema.Fields {
		at := slices.IndexFunc(value.Members, func(m jsonc.Member) bool { return m.Name == field.Name && m.Value.Kind != jsonc.Null })
		if at < 0 {
			if field.Needed {
				return fmt.Errorf("%q is missing", field.Name)
			}
			continue
		}
		if word := value.Members[at].Value.Text; word != "" && field.Choices != nil && !slices.Contains(field.Choices, word) {
			return fmt.Errorf("%q is one of %s, not %q", field.Name, strings.Join(field.Choices, ", "), word)
		}
	}
	return nil
}

func decodeValue(value *jsonc.Value, into any) error {
	return withoutPosition(jsonc.Decode("", value, into))
}

// withoutPosition drops the file and line, which mean nothing in a call's arguments.
func withoutPosition(err error) error {
	if located, ok := errors.AsType[*jsonc.Error](err); ok {
		return errors.New(located.Cause)
	}
	return err
}

func (s spec) definition() *mcp.Tool {
	definition := &mcp.Tool{
		Name:        s.name,
		Description: s.description,
		InputSchema: s.schema,
		// Without this, Claude hides the tool behind a search.
		Meta: mcp.Meta{"anthropic/alwaysLoad": true},
	}
	if s.readOnly {
		definition.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	}
	return definition
}
