package journeys

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"porthole/internal/jsonc"
)

// Unique is the placeholder that is new in each run.
const Unique = "unique"

// A CredentialKind says where a hidden value comes from.
type CredentialKind string

// The kinds of Credential.
const (
	Secret CredentialKind = "secret" // the stored value itself
	TOTP   CredentialKind = "totp"   // the current code for a stored seed
	Ask    CredentialKind = "ask"    // a code that the person is asked for
)

// A Credential is a placeholder such as {{secret.PASSWORD}}, whose value is never shown.
type Credential struct {
	Kind CredentialKind
	Name string
}

func (c Credential) String() string { return "{{" + c.Key() + "}}" }

// Key is the name under which [Step.Expand] looks for its value. No parameter can have it.
func (c Credential) Key() string { return string(c.Kind) + "." + c.Name }

var (
	plainName      = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_-]*$`)
	credentialName = regexp.MustCompile(`^(secret|totp|ask)\.(\w+)$`)
)

func parseCredential(name string) (Credential, bool) {
	m := credentialName.FindStringSubmatch(name)
	if m == nil {
		return Credential{}, false
	}
	return Credential{CredentialKind(m[1]), m[2]}, true
}

// Credential returns the credential that is the step's whole value, if it may have one.
func (s Step) Credential() (Credential, bool) {
	parts, _ := SplitTemplate(s.Val())
	if len(parts) != 1 || !slices.Contains([]Action{Open, Fill, Type, Paste, Dialog}, s.Action) {
		return Credential{}, false
	}
	return parseCredential(parts[0].Name)
}

// SignsIn reports whether any of some steps types a credential, or is a login step.
func SignsIn(steps []Step) bool {
	return Any(steps, func(s Step) bool {
		_, types := s.Credential()
		return types || s.Action == Login
	})
}

// ValidateName checks the name of a parameter or an output.
func ValidateName(name string) error {
	switch {
	case name == Unique:
		return fmt.Errorf("%q is built in; choose another name", name)
	case !plainName.MatchString(name):
		return fmt.Errorf("%q cannot be a name; use letters, digits, _ and -", name)
	}
	return nil
}

// A Part of a template is literal Text, or the Name of a placeholder.
type Part struct{ Text, Name string }

// Credential returns the credential that the part stands for, if it does.
func (p Part) Credential() (Credential, bool) { return parseCredential(p.Name) }

// SplitTemplate parses text with {{placeholders}}, in which {{{{ is a literal {{.
func SplitTemplate(template string) ([]Part, error) {
	var parts []Part
	literal := func(text string) {
		if text != "" {
			parts = append(parts, Part{Text: text})
		}
	}
	for {
		before, rest, found := strings.Cut(template, "{{")
		literal(before)
		if !found {
			return parts, nil
		}
		if after, escaped := strings.CutPrefix(rest, "{{"); escaped {
			literal("{{")
			template = after
			continue
		}
		if after, braced := strings.CutPrefix(rest, "{"); braced {
			literal("{")
			rest = after
		}
		name, after, closed := strings.Cut(rest, "}}")
		name = strings.TrimSpace(name)
		if !closed || !plainName.MatchString(name) && !credentialName.MatchString(name) {
			return nil, fmt.Errorf("%.40q is not a placeholder such as {{name}}; write {{{{ for a literal {{", "{{"+rest)
		}
		parts = append(parts, Part{Name: name})
		template = after
	}
}

// Placeholders lists the names that the step's own fields refer to, once for each use.
func (s Step) Placeholders() ([]string, error) {
	var names []string
	var failure error
	s.MapText(func(_ Field, text string) string {
		parts, err := SplitTemplate(text)
		failure = cmp.Or(failure, err)
		for _, part := range parts {
			if part.Name != "" {
				names = append(names, part.Name)
			}
		}
		return text
	})
	return names, failure
}

// Literal escapes each {{ in the step, so that a file does not read its text as placeholders.
func (s Step) Literal() Step {
	return s.MapText(func(_ Field, text string) string { return strings.ReplaceAll(text, "{{", "{{{{") })
}

// UnknownNameError reports a placeholder that has no value.
type UnknownNameError struct {
	Name  string
	Known []string
}

func (e *UnknownNameError) Error() string {
	return fmt.Sprintf("{{%s}} is neither a parameter nor the result of an earlier step%s",
		e.Name, jsonc.Suggest(e.Name, e.Known))
}

// BlankError reports a condition that came out empty, which would otherwise match anything.
type BlankError struct{ Field string }

func (e *BlankError) Error() string {
	return fmt.Sprintf("its %s came out empty; set skipIfEmpty if the step is optional", e.Field)
}

// Expand replaces the placeholders in the step's own fields, once, escaping each value as its field needs.
// A credential is left in place, except one in an address whose value is given.
func (s Step) Expand(values map[string]string) (Step, error) {
	var invalid, blank error
	_, hidden := s.Credential()
	expanded := s.MapText(func(field Field, template string) string {
		if hidden && field.Name == "value" {
			return template
		}
		parts, err := SplitTemplate(template)
		invalid = cmp.Or(invalid, err)
		var text strings.Builder
		for _, part := range parts {
			if part.Name == "" {
				text.WriteString(part.Text)
				continue
			}
			value, known := values[part.Name]
			if credential, hidden := parseCredential(part.Name); hidden && !known && field.Name == "url" {
				text.WriteString(credential.String())
				continue
			}
			if !known && invalid == nil {
				invalid = &UnknownNameError{part.Name, slices.Sorted(maps.Keys(values))}
			}
			text.WriteString(field.Syntax.escape(text.String(), value))
		}
		if field.Syntax != Content && strings.TrimSpace(text.String()) == "" && blank == nil {
			blank = &BlankError{field.Name}
		}
		return text.String()
	})
	return expanded, cmp.Or(invalid, blank)
}
