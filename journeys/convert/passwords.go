package convert

import (
	"fmt"

	"porthole/journeys"
	"porthole/journeys/secrets"
)

// hidePasswords replaces what looks like a password with a secret, and says so. A recording does not say which fields
// were password fields.
func hidePasswords(j *journeys.Journey) []string {
	var notes []string
	names := map[string]string{}
	for i, step := range j.Steps {
		value := step.Val()
		if step.Action != journeys.Fill || !secrets.LooksLikePassword(step.Target.String(), value) {
			continue
		}
		if names[value] == "" {
			names[value] = secrets.Numbered("PASSWORD", len(names)+1)
		}
		secret := journeys.Credential{Kind: journeys.Secret, Name: names[value]}
		j.Steps[i].Value = new(secret.String())
		notes = append(notes, fmt.Sprintf("step %d: the password became %s; run `porthole journey secret %s`, or set %s%[3]s",
			i+1, secret, secret.Name, secrets.EnvPrefix))
	}
	return notes
}
