package journeys

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"porthole/browserpane/redact"
)

var hiddenValue = regexp.MustCompile(`(?:([A-Za-z_][\w-]*)=)?` + regexp.QuoteMeta(redact.Hidden))

// SecretsAsParams replaces each secret in the texts of a step, written as in a file, with a parameter. So /in?token=x
// becomes /in?token={{token}}. The two functions hide the secrets in an address and in other text.
func (s Step) SecretsAsParams(inAddress, inText func(string) string) (_ Step, params []string) {
	return s.MapText(func(field Field, text string) string {
		// A text or a selector may say "[hidden]" itself. An address does so only where it had a secret.
		hide, parts := inText, strings.Split(text, redact.Hidden)
		if field.Syntax == Address {
			hide, parts = inAddress, []string{text}
		}
		for i, part := range parts {
			parts[i] = hiddenValue.ReplaceAllStringFunc(hide(part), func(found string) string {
				before := strings.TrimSuffix(found, redact.Hidden)
				name := strings.TrimSuffix(before, "=")
				if ValidateName(name) != nil {
					name = "secret"
				}
				params = append(params, name)
				return before + "{{" + name + "}}"
			})
		}
		return strings.Join(parts, redact.Hidden)
	}), params
}

// SpellsText reports whether the keys of a press step type any character.
func SpellsText(keys string) bool {
	for key := range strings.FieldsSeq(keys) {
		if utf8.RuneCountInString(strings.TrimPrefix(key, "Shift+")) == 1 {
			return true
		}
	}
	return false
}
