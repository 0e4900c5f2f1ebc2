// Package schema describes a tool's arguments. They are written by hand rather than inferred from Go types, because
// agents pay for every byte and some refuse $ref, oneOf, type lists and recursion.
package schema

import (
	"encoding/json"
	"strings"
)

// Property is one argument.
type Property struct {
	Name, Type, Description string
	Choices                 []string
	Item                    *Property  // of an array
	Fields                  []Property // of an object
	Needed                  bool
}

func String(name string) Property  { return Property{Name: name, Type: "string"} }
func Integer(name string) Property { return Property{Name: name, Type: "integer"} }
func Number(name string) Property  { return Property{Name: name, Type: "number"} }
func Boolean(name string) Property { return Property{Name: name, Type: "boolean"} }
func Strings(name string) Property { return List(name, String("")) }
func List(name string, item Property) Property {
	return Property{Name: name, Type: "array", Item: &item}
}

func Choice(name string, choices ...string) Property {
	return Property{Name: name, Type: "string", Choices: choices}
}

// Object without fields takes any object.
func Object(name string, fields ...Property) Property {
	return Property{Name: name, Type: "object", Fields: fields}
}

// Of is a tool's whole schema.
func Of(fields ...Property) Property { return Object("", append([]Property{}, fields...)...) }

func (p Property) Doc(description string) Property {
	p.Description = description
	return p
}

func (p Property) Required() Property {
	p.Needed = true
	return p
}

func (p Property) FieldNames() (names []string) {
	for _, field := range p.Fields {
		names = append(names, field.Name)
	}
	return names
}

// MarshalJSON keeps the fields in the order written, which is the order that a model should think of them.
func (p Property) MarshalJSON() ([]byte, error) {
	schema := struct {
		Type        string          `json:"type"`
		Description string          `json:"description,omitempty"`
		Enum        []string        `json:"enum,omitempty"`
		Items       *Property       `json:"items,omitempty"`
		Properties  json.RawMessage `json:"properties,omitempty"`
		Required    []string        `json:"required,omitempty"`
	}{Type: p.Type, Description: p.Description, Enum: p.Choices, Items: p.Item}

	var members []string
	for _, field := range p.Fields {
		encoded, err := json.Marshal(field)
		if err != nil {
			return nil, err
		}
		members = append(members, `"`+field.Name+`":`+string(encoded))
		if field.Needed {
			schema.Required = append(schema.Required, field.Name)
		}
	}
	if p.Fields != nil {
		schema.Properties = json.RawMessage("{" + strings.Join(members, ",") + "}")
	}
	return json.Marshal(schema)
}
