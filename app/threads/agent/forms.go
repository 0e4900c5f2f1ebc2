package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coder/acp-go-sdk"
	"github.com/google/jsonschema-go/jsonschema"

	"porthole/internal/text"
)

// Form is a question that an agent asks the person. ACP calls it an elicitation.
type Form struct {
	Message string
	Fields  []Field
}

// Field is one thing that a form asks for.
type Field struct {
	Name        string `json:"name"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
	// Choices is empty for a field that the person types in.
	Choices  []Choice `json:"choices,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	Required bool     `json:"required,omitempty"`
	// Secret hides what is typed, and keeps it out of the conversation.
	Secret  bool     `json:"secret,omitempty"`
	Default []string `json:"default,omitempty"`

	schema *jsonschema.Schema
}

// Values are what the person typed or chose, by the field's name.
type Values map[string][]string

// Reply is how the person dealt with a form.
type Reply struct {
	// Action is accept, decline, or cancel if the form was withdrawn.
	Action  string         `json:"action"`
	Content map[string]any `json:"content,omitzero"`
}

func (s *Session) elicit(ctx context.Context, params json.RawMessage) (any, *acp.RequestError) {
	form, err := readForm(params)
	if err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	return s.listener.Ask(ctx, form), nil
}

func readForm(params json.RawMessage) (Form, error) {
	var request struct {
		Mode, Message   string
		RequestedSchema struct {
			Properties json.RawMessage
			Required   []string
		}
	}
	if err := json.Unmarshal(params, &request); err != nil {
		return Form{}, err
	}
	if request.Mode != "form" {
		return Form{}, errors.New("Porthole shows only forms")
	}
	form := Form{Message: text.ClipMiddle(request.Message, maxToolOutput)}
	// A map would lose the order of the questions.
	properties := json.NewDecoder(bytes.NewReader(request.RequestedSchema.Properties))
	for opening, _ := properties.Token(); opening == json.Delim('{') && properties.More(); {
		name, _ := properties.Token()
		var schema *jsonschema.Schema
		if err := properties.Decode(&schema); err != nil {
			return Form{}, fmt.Errorf("the field %v: %w", name, err)
		}
		field := newField(fmt.Sprint(name), cmp.Or(schema, &jsonschema.Schema{}))
		field.Required = slices.Contains(request.RequestedSchema.Required, field.Name)
		form.Fields = append(form.Fields, field)
	}
	return form, nil
}

func newField(name string, schema *jsonschema.Schema) Field {
	field := Field{Name: name, Label: cmp.Or(schema.Title, name), Description: schema.Description, Choices: choicesOf(schema), schema: schema}
	if schema.Items != nil {
		field.Choices, field.Multiple = choicesOf(schema.Items), true
	}
	meta, _ := schema.Extra["_meta"].(map[string]any)
	codex, _ := meta["codex"].(map[string]any)
	field.Secret = codex["isSecret"] == true
	if preset := string(schema.Default); preset != "" && json.Unmarshal(schema.Default, &field.Default) != nil {
		_ = json.Unmarshal(schema.Default, &preset) // a number or a boolean stays as it is written
		field.Default = []string{preset}
	}
	return field
}

func choicesOf(schema *jsonschema.Schema) (choices []Choice) {
	if schema.Type == "boolean" {
		return []Choice{{Value: "true", Name: "Yes"}, {Value: "false", Name: "No"}}
	}
	for _, value := range schema.Enum {
		choices = append(choices, Choice{Value: fmt.Sprint(value), Name: fmt.Sprint(value)})
	}
	for _, option := range slices.Concat(schema.OneOf, schema.AnyOf) {
		if option != nil && option.Const != nil {
			value := fmt.Sprint(*option.Const)
			choices = append(choices, Choice{Value: value, Name: cmp.Or(option.Title, value), Description: option.Description})
		}
	}
	return choices
}

// Fill returns the reply that accepts the form with these values. Its error tells the person what to correct.
func (f Form) Fill(values Values) (Reply, error) {
	reply := Reply{Action: "accept", Content: map[string]any{}}
	for _, field := range f.Fields {
		given := field.given(values)
		if len(given) == 0 {
			if field.Required {
				return Reply{}, fmt.Errorf("%s needs an answer.", field.Label)
			}
			continue
		}
		value, err := field.parse(given)
		if err != nil {
			return Reply{}, fmt.Errorf("%s: %w", field.Label, err)
		}
		reply.Content[field.Name] = value
	}
	return reply, nil
}

// Describe lists the answers for the conversation, without secret ones.
func (f Form) Describe(values Values) string {
	var answers []string
	for _, field := range f.Fields {
		for _, value := range field.given(values) {
			if i := slices.IndexFunc(field.Choices, func(c Choice) bool { return c.Value == value }); i >= 0 {
				value = field.Choices[i].Name
			}
			if !field.Secret {
				answers = append(answers, value)
			}
		}
	}
	return strings.Join(answers, ", ")
}

func (f Field) given(values Values) []string {
	return slices.DeleteFunc(slices.Clone(values[f.Name]), func(value string) bool { return value == "" })
}

func (f Field) parse(given []string) (value any, err error) {
	switch {
	case f.Multiple:
		value = given
	case f.schema.Type == "boolean":
		value = given[0] == "true"
	case f.schema.Type == "number", f.schema.Type == "integer":
		if value, err = strconv.ParseFloat(strings.TrimSpace(given[0]), 64); err != nil || !json.Valid([]byte(fmt.Sprint(value))) {
			return nil, errors.New("enter a number")
		}
	default:
		value = given[0]
	}
	rules := *f.schema
	// Two options with one value would make either fail oneOf.
	rules.OneOf, rules.AnyOf = nil, slices.Concat(rules.OneOf, rules.AnyOf)
	// A rule that Go cannot read, such as a pattern with a lookahead, is left to the agent.
	if resolved, err := rules.Resolve(nil); err == nil {
		if err := resolved.Validate(value); err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "validating root: "))
		}
	}
	return value, nil
}
