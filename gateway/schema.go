package gateway

import (
	"encoding/json"
	"strings"
)

// A property is one argument of a tool. Schemas are written with these rather than inferred from Go types, because
// agents pay for every byte and some refuse $ref, oneOf, type lists and recursion.
type property struct {
	name        string
	kind        string // a JSON Schema type
	description string
	choices     []string
	item        *property  // of an array
	fields      []property // of an object
	needed      bool
}

func stringArg(name, description string) property {
	return property{name: name, kind: "string", description: description}
}

func integerArg(name, description string) property {
	return property{name: name, kind: "integer", description: description}
}

func numberArg(name, description string) property {
	return property{name: name, kind: "number", description: description}
}

func booleanArg(name, description string) property {
	return property{name: name, kind: "boolean", description: description}
}

func choiceArg(name, description string, choices ...string) property {
	return property{name: name, kind: "string", description: description, choices: choices}
}

func listArg(name, description string, item property) property {
	return property{name: name, kind: "array", description: description, item: &item}
}

func stringsArg(name, description string) property {
	return listArg(name, description, stringArg("", ""))
}

// objectArg without fields takes any object.
func objectArg(name, description string, fields ...property) property {
	return property{name: name, kind: "object", description: description, fields: fields}
}

// object is a tool's whole schema.
func object(fields ...property) property {
	return objectArg("", "", append([]property{}, fields...)...)
}

func (p property) required() property {
	p.needed = true
	return p
}

func (p property) fieldNames() []string {
	var names []string
	for _, field := range p.fields {
		names = append(names, field.name)
	}
	return names
}

// MarshalJSON keeps the fields in the order written, which is the order that a model should think of them.
func (p property) MarshalJSON() ([]byte, error) {
	schema := struct {
		Type        string          `json:"type"`
		Description string          `json:"description,omitempty"`
		Enum        []string        `json:"enum,omitempty"`
		Items       *property       `json:"items,omitempty"`
		Properties  json.RawMessage `json:"properties,omitempty"`
		Required    []string        `json:"required,omitempty"`
	}{Type: p.kind, Description: p.description, Enum: p.choices, Items: p.item}

	var members []string
	for _, field := range p.fields {
		encoded, err := json.Marshal(field)
		if err != nil {
			return nil, err
		}
		members = append(members, `"`+field.name+`":`+string(encoded))
		if field.needed {
			schema.Required = append(schema.Required, field.name)
		}
	}
	if p.fields != nil {
		schema.Properties = json.RawMessage("{" + strings.Join(members, ",") + "}")
	}
	return json.Marshal(schema)
}
