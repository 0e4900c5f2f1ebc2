package inpage

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// The values of Target.Match.
const (
	MatchExact     = "exact"
	MatchSubstring = "substring"
	MatchRegex     = "regex"
	// MatchLoose serves imported journeys: text is a substring of an element's text, label or placeholder.
	MatchLoose = "loose"
)

// A Target describes elements. Its fields are combined with AND.
type Target struct {
	// Ref comes from a snapshot, and is valid while its element keeps its role, name and row.
	Ref         string `json:"ref,omitempty"`
	TestID      string `json:"testid,omitempty"`
	Role        string `json:"role,omitempty"`
	Name        string `json:"name,omitempty"`
	Label       string `json:"label,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Text        string `json:"text,omitempty"`
	Selector    string `json:"selector,omitempty"`
	// Within must match exactly one element.
	Within *Target `json:"within,omitempty"`
	// Nth counts from 0, and applies last.
	Nth   *int   `json:"nth,omitempty"`
	Match string `json:"match,omitempty"`
}

// Empty reports whether no field is set.
func (t Target) Empty() bool { return t == Target{} }

// Validate reports a target that could never be resolved.
func (t Target) Validate() error {
	if strings.TrimSpace(t.Ref+t.TestID+t.Role+t.Name+t.Label+t.Placeholder+t.Text+t.Selector) == "" {
		return errors.New("a target needs one of ref, testid, role, name, label, placeholder, text or selector")
	}
	for _, field := range []string{t.Name, t.Label, t.Placeholder, t.Text} {
		if field != "" && strings.TrimSpace(field) == "" {
			return errors.New("a target's text is only white space")
		}
	}
	if t.Nth != nil && *t.Nth < 0 {
		return fmt.Errorf("nth counts from 0, so it cannot be %d", *t.Nth)
	}
	switch t.Match {
	case "", MatchExact, MatchSubstring, MatchRegex, MatchLoose:
	default:
		return fmt.Errorf("match is exact, substring or regex, not %q", t.Match)
	}
	if t.Within != nil {
		if err := t.Within.Validate(); err != nil {
			return fmt.Errorf("within: %w", err)
		}
	}
	return nil
}

// Refs lists the refs in the target and in its scopes.
func (t Target) Refs() []string {
	var refs []string
	for scope := &t; scope != nil; scope = scope.Within {
		if scope.Ref != "" {
			refs = append(refs, scope.Ref)
		}
	}
	return refs
}

// String reads as a person would say it: `button "Add" in article "Sencha"`.
func (t Target) String() string {
	var parts []string
	add := func(prefix, value string) {
		if value != "" {
			parts = append(parts, prefix+strconv.QuoteToGraphic(value))
		}
	}
	for _, word := range []string{t.Role, t.Ref} {
		if word != "" {
			parts = append(parts, word)
		}
	}
	add("", t.Name)
	add("testid ", t.TestID)
	add("label ", t.Label)
	add("placeholder ", t.Placeholder)
	add("selector ", t.Selector)
	if len(parts) == 0 {
		add("", t.Text)
	} else {
		add("with ", t.Text)
	}
	if t.Nth != nil {
		parts = append(parts, "(nth "+strconv.Itoa(*t.Nth)+")")
	}
	if t.Within != nil {
		parts = append(parts, "in "+t.Within.String())
	}
	return strings.Join(parts, " ")
}
