package convert

import (
	"fmt"
	"regexp"

	"porthole/journeys"
	"porthole/journeys/secrets"
)

// A recording does not say which fields were password fields, so their targets must.
var passwordWords = regexp.MustCompile(`(?i)pass(word|wort|wd|code|phrase)|\bpwd\b|mot de passe|contraseña|senha|пароль|密码|パスワード`)

// hidePasswords replaces what looks like a password with a secret, and says so.
func hidePasswords(j *journeys.Journey) []string {
	var notes []string
	names := map[string]string{}
	for i, step := range j.Steps {
		value := step.Val()
		if step.Action != journeys.Fill || value == "" || value == "true" || value == "false" || !passwordWords.MatchString(step.Target.String()) {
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
