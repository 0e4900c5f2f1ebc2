package journeys

import "strings"

// A Form lists the fields of an action, for an editor. "target" stands for all the target's.
type Form struct {
	Action Action   `json:"action"`
	Fields []string `json:"fields"`
	// With lists the settings that go under "with".
	With []string `json:"with"`
}

// Forms has one for each action.
func Forms() (forms []Form) {
	for _, action := range Actions() {
		rules := grammars[action]
		forms = append(forms, Form{action, strings.Fields(rules.required + " " + rules.optional), withFields[action]})
	}
	return forms
}
