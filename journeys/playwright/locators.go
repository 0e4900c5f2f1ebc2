package playwright

import (
	"fmt"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
)

const onlyVisible = ".filter({ visible: true })"

// locator is the expression for a target. In a check, text is whole words; for input it is an element's whole text.
func (e *exporter) locator(t browserpane.Target, check bool) string {
	return e.matches(t, check) + onlyVisible + nth(t)
}

// anyVisibility is like locator, but also finds inputs that are hidden behind their labels.
func (e *exporter) anyVisibility(t browserpane.Target, check bool) string {
	return "shown(" + e.matches(t, check) + ")" + nth(t)
}

func nth(t browserpane.Target) string {
	if t.Nth == nil {
		return ""
	}
	return fmt.Sprintf(".nth(%d)", *t.Nth)
}

func (e *exporter) matches(t browserpane.Target, check bool) string {
	scope := "page"
	if t.Within != nil {
		scope = e.locator(*t.Within, true)
	}
	found := ""
	// and narrows what is found by a method of Playwright's, written with its dot, or by one of our helpers.
	and := func(format string, args ...any) {
		next := fmt.Sprintf(format, args...)
		switch onPage := strings.HasPrefix(next, "."); {
		case found != "" && onPage:
			found += ".and(page" + next + ")"
		case found != "":
			found += ".and(" + next + ")"
		case onPage:
			found = scope + next
		case t.Within != nil:
			found = scope + ".locator(" + next + ")"
		default:
			found = next
		}
	}
	if t.TestID != "" {
		and(".getByTestId(%s)", e.text(t.TestID))
	}
	switch {
	case t.Role != "" && t.Name != "":
		and(".getByRole(%s, { name: %s })", e.text(t.Role), e.pattern(t, t.Name, "whole"))
	case t.Role != "":
		and(".getByRole(%s)", e.text(t.Role))
	case t.Name != "":
		and("named(page, %s)", e.pattern(t, t.Name, "whole"))
	}
	if t.Label != "" {
		and("labelled(page, %s)", e.pattern(t, t.Label, "whole"))
	}
	if t.Placeholder != "" {
		and(".getByPlaceholder(%s)", e.pattern(t, t.Placeholder, "whole"))
	}
	if t.Selector != "" {
		and(".locator(%s)", e.escaped(t.Selector, journeys.CSS))
	}
	switch {
	case t.Text == "":
	case t.Match == browserpane.MatchLoose && found == "":
		and("loosely(page, %s)", e.text(t.Text))
	case t.Match == browserpane.MatchLoose:
		found = fmt.Sprintf("%s.filter({ hasText: %s }).or(%[1]s.and(loosely(page, %[2]s)))", found, e.text(t.Text))
	case found != "":
		found = fmt.Sprintf("containing(%s, %s)", found, e.pattern(t, t.Text, "words"))
	case check:
		and(".getByText(%s)", e.pattern(t, t.Text, "words"))
	default:
		and(".getByText(%s)", e.pattern(t, t.Text, "exactly"))
	}
	return found
}

// pattern is what Playwright matches a field with: the helper for its usual rule, unless the target overrides it.
func (e *exporter) pattern(t browserpane.Target, template, usual string) string {
	switch t.Match {
	case browserpane.MatchRegex:
		return "new RegExp(" + e.escaped(template, journeys.Pattern) + `, "i")`
	case browserpane.MatchExact:
		usual = "exactly"
	case browserpane.MatchSubstring, browserpane.MatchLoose:
		return e.text(template)
	}
	return usual + "(" + e.text(template) + ")"
}

func (e *exporter) text(template string) string { return e.escaped(template, journeys.Content) }

var escapers = map[journeys.Syntax]string{journeys.Address: "encodeURIComponent", journeys.CSS: "cssEscape", journeys.Pattern: "regexEscape"}

// escaped is the expression for a template, with each value escaped as the syntax needs.
func (e *exporter) escaped(template string, syntax journeys.Syntax) string {
	parts, _ := journeys.SplitTemplate(template) // the journey was validated when read
	if len(parts) == 0 {
		return `""`
	}
	terms := make([]string, len(parts))
	for i, part := range parts {
		terms[i] = literal(part.Text)
		if part.Name == "" {
			continue
		}
		terms[i] = e.values() + "[" + literal(part.Name) + "]"
		if credential, hidden := part.Credential(); hidden {
			terms[i] = credentialValue(credential)
		}
		if escaper := escapers[syntax]; escaper != "" && (i > 0 || syntax != journeys.Address) {
			terms[i] = escaper + "(" + terms[i] + ")"
		}
	}
	return strings.Join(terms, " + ")
}

func (e *exporter) list(templates []string) string {
	items := make([]string, len(templates))
	for i, template := range templates {
		items[i] = e.text(template)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
