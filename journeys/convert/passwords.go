package convert

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"porthole/browserpane/redact"
	"porthole/journeys"
	"porthole/journeys/secrets"
)

// hideSecrets keeps passwords and tokens out of an imported journey, and says what it did. A recording does not say
// which fields were password fields, so it also lists the values that stay readable. labels, if given, holds all
// that the recording calls each step's target.
func hideSecrets(j *journeys.Journey, labels []string) (notes []string) {
	var known redact.Redactor
	isSecret := make([]bool, len(j.Steps))
	for i, step := range j.Steps {
		if len(labels) <= i {
			labels = append(labels, step.Target.String())
		}
		label, value := labels[i], unescaped(step.Val())
		if isSecret[i] = step.Action == journeys.Fill && (redact.LooksLikePassword(label, value) || redact.LooksLikeToken(label, value)); isSecret[i] {
			known.AddPassword(value)
		}
	}
	names := map[string]string{}
	var readable []string
	inPassword := false
	for i := range j.Steps {
		step, value := &j.Steps[i], unescaped(j.Steps[i].Val())
		notef := func(format string, args ...any) {
			notes = append(notes, fmt.Sprintf("step %d: ", i+1)+fmt.Sprintf(format, args...))
		}
		if step.Action != journeys.Press || step.Keys == "Tab" || step.Keys == "Enter" {
			inPassword = isSecret[i]
		}
		switch {
		case step.Action == journeys.Fill && (isSecret[i] || known.IsSecret(value)):
			if names[value] == "" {
				names[value] = secrets.Numbered("PASSWORD", len(names)+1)
			}
			secret := journeys.Credential{Kind: journeys.Secret, Name: names[value]}
			step.Value = new(secret.String())
			notef("the password became %s; run `porthole journey secret %s`, or set %s%[2]s", secret, secret.Name, secrets.EnvPrefix)
			continue
		case step.Action == journeys.Press && inPassword && journeys.SpellsText(step.Keys):
			step.Keys = "End"
			notef("a key pressed in a password field is left out")
		case step.IsCheck() && redact.LooksLikePassword(labels[i], value):
			step.Value = nil
			notef("the check of a password's value is left out")
		case step.Action == journeys.Fill && value != "" && value != "true" && value != "false":
			readable = append(readable, strconv.Itoa(i+1))
		}
		if u, err := url.Parse(step.URL); err == nil && u.User != nil {
			u.User = nil
			step.URL = u.String()
		}
		var params []string
		*step, params = step.SecretsAsParams(known.Address, known.Text)
		for _, name := range slices.Compact(params) {
			if j.Params == nil {
				j.Params = map[string]string{}
			}
			j.Params[name] = ""
			notef("a secret became the parameter %q; give it with --param", name)
		}
	}
	if len(readable) > 0 {
		notes = append(notes, "what is typed in step "+strings.Join(readable, ", ")+" is saved as plain text; if it is a secret, replace it with {{secret.NAME}}")
	}
	return notes
}

func unescaped(value string) string { return strings.ReplaceAll(value, "{{{{", "{{") }
