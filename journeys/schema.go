package journeys

import (
	"encoding/json"
	"maps"
	"strings"

	"porthole/browserpane"
)

type schema = map[string]any

func described(description string, s schema) schema {
	s["description"] = description
	return s
}

func textSchema(description string) schema {
	return described(description, schema{"type": []string{"string", "number", "boolean"}})
}

func typed(kind, description string) schema { return described(description, schema{"type": kind}) }

func listSchema(description string) schema {
	return described(description, schema{"type": "array", "items": schema{"type": []string{"string", "number"}}})
}

func countSchema(description string) schema {
	return described(description, schema{"type": "integer", "minimum": 0})
}

func paramsSchema(description string) schema {
	return described(description, schema{"type": "object", "additionalProperties": textSchema("A value.")})
}

func stepsSchema(description string) schema {
	return described(description, schema{"type": "array", "minItems": 1, "items": schema{"$ref": "#/definitions/step"}})
}

func objectSchema(properties schema) schema {
	return schema{"type": "object", "additionalProperties": false, "properties": properties}
}

func targetProperties() schema {
	return schema{
		"testid":      textSchema("The element's data-testid."),
		"role":        textSchema("Its ARIA role, such as button, link or row."),
		"name":        textSchema("Its whole accessible name."),
		"label":       textSchema("The whole text of its label."),
		"placeholder": textSchema("Its whole placeholder."),
		"text":        textSchema("Alone: the innermost element with this text. Beside other fields: words that it contains."),
		"selector":    textSchema("A CSS selector."),
		"within":      schema{"$ref": "#/definitions/target"},
		"nth":         countSchema("Which of the matches, from 0."),
		"match": described("How this target's texts are compared.", schema{
			"enum": []string{browserpane.MatchExact, browserpane.MatchSubstring, browserpane.MatchRegex, browserpane.MatchLoose},
		}),
	}
}

func destinationProperties() schema {
	properties := targetProperties()
	properties["x"], properties["y"] = typed("number", "Pixels from the left."), typed("number", "Pixels from the top.")
	return properties
}

func withProperties() schema {
	return schema{
		"colorScheme":   textSchema("emulate: light or dark."),
		"reducedMotion": textSchema("emulate: reduce or no-preference."),
		"locale":        textSchema("emulate: a language tag, such as de-DE."),
		"timezone":      textSchema("emulate: a time zone, such as Asia/Tokyo."),
		"time":          textSchema("emulate: the time that the clock runs on from, such as 2030-01-31T09:00:00Z."),
		"location":      textSchema("emulate: latitude and longitude, such as 59.9,10.7."),
		"touch":         typed("boolean", "emulate: whether the page has a touch screen."),
		"status":        countSchema("mock: the answer's status, 200 by default."),
		"body":          described("mock: the answer's body, as text or as JSON.", schema{}),
		"headers":       paramsSchema("mock: the answer's headers."),
		"delay":         countSchema("mock: milliseconds before the answer. Alone, it delays the server's own."),
		"fail":          typed("boolean", "mock: end the request with a network error."),
	}
}

func stepProperties() schema {
	properties := schema{
		"action":        described("What the step does.", schema{"enum": Actions()}),
		"url":           textSchema("A path, or a local address."),
		"value":         textSchema("What to enter or check; a tab, a size such as 390x844, the journey or login to run; or user:password for open."),
		"values":        listSchema("Several options of a select."),
		"keys":          textSchema("Such as Enter, Ctrl+a or Tab Tab Enter."),
		"x":             typed("number", "Pixels from the left, or to scroll by."),
		"y":             typed("number", "Pixels from the top, or to scroll by."),
		"button":        schema{"enum": []string{"left", "middle", "right"}},
		"clicks":        countSchema("2 for a double click."),
		"modifiers":     listSchema("Keys to hold: Ctrl, Shift, Alt, Meta."),
		"to":            described("Where a drag ends.", objectSchema(destinationProperties())),
		"with":          described("The settings of emulate or mock.", objectSchema(withProperties())),
		"files":         listSchema("Paths inside the project."),
		"accept":        typed("boolean", "Whether to accept the dialog."),
		"state":         described("hidden: not shown once the page is quiet. absent: not shown at any time since the last input.", schema{"enum": States()}),
		"count":         countSchema("How many elements must match."),
		"title":         textSchema("The page's title."),
		"request":       textSchema("A request since the last input, such as POST /orders 201; or those to mock, such as GET /api/items."),
		"file":          textSchema("A downloaded file, whose content text then checks."),
		"attribute":     textSchema("The attribute to extract."),
		"urlPattern":    textSchema("A regular expression with one group, applied to the address."),
		"as":            textSchema("The name of the result, for {{name}}."),
		"params":        paramsSchema("Values for the parameters of the journey used."),
		"steps":         stepsSchema("Steps that run only if the target is there."),
		"timeout":       countSchema("Milliseconds: 5000 by default, 30000 for a navigation."),
		"background":    listSchema("Requests that this step and later ones do not wait for, such as GET /updates."),
		"skipIfEmpty":   typed("boolean", "Skip the step if its value comes out empty."),
		"skipIfMissing": typed("boolean", "Skip the step if its target is not there."),
		"allowFailure":  typed("boolean", "Carry on if the step fails."),
		"gate":          typed("boolean", "Pause for the person before this step."),
		"note":          textSchema("A remark for readers."),
	}
	maps.Copy(properties, targetProperties())
	return properties
}

// actionRules requires of each action the fields that Validate does.
func actionRules() []schema {
	var rules []schema
	for _, action := range Actions() {
		if required := strings.Fields(strings.ReplaceAll(grammars[action].required, "target", "")); len(required) > 0 {
			rules = append(rules, schema{
				"if":   schema{"properties": schema{"action": schema{"const": action}}},
				"then": schema{"required": required},
			})
		}
	}
	return rules
}

// Schema is the JSON Schema of journey files, for editors.
func Schema() []byte {
	step := objectSchema(stepProperties())
	step["required"], step["allOf"] = []string{"action"}, actionRules()
	root := objectSchema(schema{
		"$schema":     schema{"type": "string"},
		"version":     described("The file format.", schema{"const": Version}),
		"name":        textSchema("The journey's name. Without one, the file's name serves."),
		"description": textSchema("What the journey proves."),
		"disabled":    typed("boolean", "Run it only when it is named, or used by another journey."),
		"origin":      textSchema("The site for paths when no other is known."),
		"start":       described("shared starts with the thread's cookies and storage.", schema{"enum": []string{StartClean, StartShared}}),
		"viewport":    textSchema("The size to start at. The default is 1280x720."),
		"byHand":      typed("boolean", "In a login: its signed-in state was saved by the person."),
		"params":      paramsSchema("Each parameter's default, for {{name}}."),
		"allowErrors": listSchema("Substrings of uncaught exceptions, 5xx responses and failed writes that do not fail the journey."),
		"background":  listSchema("Substrings of requests and sockets that never end and are not waited for, such as GET /updates."),
		"steps":       stepsSchema("The steps, in order."),
	})
	maps.Copy(root, schema{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Porthole journey", "required": []string{"steps"},
		"allowComments": true, "allowTrailingCommas": true,
		"definitions": schema{"step": step, "target": objectSchema(targetProperties())},
	})
	data, _ := json.MarshalIndent(root, "", "  ") // maps of strings and numbers always encode
	return append(data, '\n')
}
