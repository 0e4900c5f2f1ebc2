package devserver

import (
	"os"
	"strings"

	"porthole/browserpane/redact"
	"porthole/journeys/secrets"
)

// Redact hides the secrets in a command or its output, for an error that may end up in a report or a CI log.
func Redact(output string) string {
	var known redact.Redactor
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, secrets.EnvPrefix) {
			known.AddSecret(value)
		}
	}
	return known.Data(output)
}
