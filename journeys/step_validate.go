package journeys

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/internal/jsonc"
)

// MaxTimeout is the longest timeout that a step may ask for, in milliseconds.
const MaxTimeout = 600_000

// A grammar lists an action's fields. "target" stands for all the target's.
type grammar struct{ required, optional string }

var (
	pointerGrammar = grammar{optional: "target x y button clicks modifiers"}
	checkGrammar   = grammar{optional: "target state value count url title request file"}
	grammars       = map[Action]grammar{
		Open:     {required: "url", optional: "value"},
		Back:     {},
		Forward:  {},
		Reload:   {},
		Click:    pointerGrammar,
		Hover:    pointerGrammar,
		Fill:     {required: "target", optional: "value values"},
		Type:     {required: "value", optional: "target"},
		Press:    {required: "keys", optional: "target"},
		Paste:    {optional: "target value"},
		Scroll:   {optional: "target x y"},
		Drag:     {required: "to", optional: "target x y"},
		Upload:   {required: "target files"},
		Download: {required: "target", optional: "as"},
		Dialog:   {optional: "accept value"},
		Tab:      {required: "value"},
		Viewport: {required: "value"},
		Emulate:  {required: "with"},
		Mock:     {required: "request", optional: "with"},
		Expect:   checkGrammar,
		Wait:     checkGrammar,
		Extract:  {optional: "target attribute urlPattern as"},
		Group:    {required: "target steps"},
		Use:      {required: "value", optional: "params"},
		Login:    {required: "value"},
	}
)

// Actions lists every action, in the order of the docs.
func Actions() []Action {
	return []Action{
		Open, Back, Forward, Reload, Click, Hover, Fill, Type, Press, Paste, Scroll, Drag, Upload, Download, Dialog, Tab,
		Viewport, Emulate, Mock, Expect, Wait, Extract, Group, Use, Login,
	}
}

// States lists the values of a check's state.
func States() []string {
	return []string{"visible", "hidden", browserpane.Absent, "enabled", "disabled", "checked", "unchecked"}
}

// Validate reports a step that cannot be performed as written. A field that its action would ignore is an error,
// since its author expected it to count. It does not look into a group's steps.
func (s Step) Validate() error {
	rules, known := grammars[s.Action]
	if !known {
		return fmt.Errorf("unknown action %q; the actions are %s", s.Action, strings.Trim(fmt.Sprint(Actions()), "[]"))
	}
	present := s.fields()
	for _, field := range strings.Fields(rules.required) {
		if !slices.Contains(present, field) {
			return fmt.Errorf("%s needs %s", s.Action, fieldName(field))
		}
	}
	allowed := strings.Fields(rules.required + " " + rules.optional)
	for _, field := range present {
		if !slices.Contains(allowed, field) {
			return fmt.Errorf("%s does not take %s", s.Action, fieldName(field))
		}
	}
	if s.Timeout < 0 || s.Timeout > MaxTimeout {
		return fmt.Errorf("timeout is in milliseconds, up to %d, not %d", MaxTimeout, s.Timeout)
	}
	if slices.ContainsFunc(s.Background, isBlank) {
		return errBlankBackground
	}
	if !s.Target.Empty() {
		if err := s.Target.Validate(); err != nil {
			return err
		}
	}
	if s.To != nil {
		if err := s.To.Validate(); err != nil {
			return fmt.Errorf("to: %w", err)
		}
	}
	if s.With != nil {
		if err := s.With.validate(s.Action); err != nil {
			return err
		}
	}
	return s.validateCombination()
}

// Validate reports a destination that could never be found.
func (d Destination) Validate() error {
	switch {
	case (d.X == nil) != (d.Y == nil):
		return errHalfPosition
	case d.X != nil && d.Empty():
		return nil
	}
	return d.Target.Validate()
}

var errHalfPosition = errors.New("x and y go together")

var errBlankBackground = errors.New("an empty entry in background would name every request")

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func fieldName(field string) string {
	if field == "target" {
		return "a target (ref, testid, role, name, label, placeholder, text or selector)"
	}
	return `"` + field + `"`
}

func (s Step) fields() []string {
	var present []string
	for field, set := range map[string]bool{
		"target": !s.Target.Empty(), "url": s.URL != "", "value": s.Value != nil, "values": s.Values != nil,
		"keys": s.Keys != "", "x": s.X != nil, "y": s.Y != nil, "button": s.Button != "", "clicks": s.Clicks != 0,
		"modifiers": len(s.Modifiers) > 0, "to": s.To != nil, "files": len(s.Files) > 0, "accept": s.Accept != nil,
		"state": s.State != "", "count": s.Count != nil, "title": s.Title != "", "request": s.Request != "",
		"file": s.File != "", "attribute": s.Attribute != "", "urlPattern": s.URLPattern != "", "as": s.As != "",
		"params": len(s.Params) > 0, "steps": len(s.Steps) > 0, "with": s.With != nil,
	} {
		if set {
			present = append(present, field)
		}
	}
	slices.Sort(present)
	return present
}

func (s Step) validateCombination() error {
	hasTarget := !s.Target.Empty()
	switch s.Action {
	case Click, Hover, Drag:
		switch {
		case (s.X == nil) != (s.Y == nil):
			return errHalfPosition
		case !hasTarget && s.X == nil:
			return fmt.Errorf("%s needs %s, or x and y", s.Action, fieldName("target"))
		case s.Clicks < 0 || s.Clicks > 3:
			return fmt.Errorf("clicks is 1, 2 or 3, not %d", s.Clicks)
		case !slices.Contains([]string{"left", "middle", "right"}, cmp.Or(s.Button, "left")):
			return fmt.Errorf("button is left, middle or right, not %q", s.Button)
		}
	case Fill:
		if (s.Value == nil) == (s.Values == nil) {
			return errors.New(`fill needs "value" (which may be empty), or "values" for a select`)
		}
	case Scroll:
		if !hasTarget && s.X == nil && s.Y == nil {
			return errors.New("scroll needs a target, or x or y in pixels")
		}
	case Extract:
		if hasTarget == (s.URLPattern != "") {
			return errors.New("extract needs either a target or urlPattern")
		}
		if s.Attribute != "" && !hasTarget {
			return errors.New("attribute needs a target")
		}
	case Expect, Wait:
		return s.validateCheck()
	}
	return nil
}

func (s Step) validateCheck() error {
	hasTarget := !s.Target.Empty()
	aboutTarget := s.State != "" || s.Value != nil || s.Count != nil
	besideText := s.Target
	besideText.Text, besideText.Match = "", ""
	switch {
	case s.File != "" && (aboutTarget || !besideText.Empty()):
		return errors.New("a check of a file takes only text")
	case !hasTarget && aboutTarget:
		return fmt.Errorf("state, value and count need %s", fieldName("target"))
	case !hasTarget && s.URL+s.Title+s.Request+s.File == "":
		return fmt.Errorf("%s needs a target, url, title, request or file", s.Action)
	case !slices.Contains(States(), cmp.Or(s.State, "visible")):
		return fmt.Errorf("state is one of %s, not %q", strings.Join(States(), ", "), s.State)
	case s.Count != nil && *s.Count < 0:
		return fmt.Errorf("count cannot be %d; it is 0 or more", *s.Count)
	case (s.State == "hidden" || s.State == browserpane.Absent) && (s.Value != nil || s.Count != nil && *s.Count > 0):
		return fmt.Errorf("state %s cannot go with value or count", s.State)
	}
	return nil
}

// ValidateSteps checks steps at every depth for a file.
func ValidateSteps(steps []Step) error {
	for at, step := range Walk(steps) {
		if err := step.ValidateForFile(); err != nil {
			return fmt.Errorf("step %s: %w", at, err)
		}
	}
	return nil
}

// ValidateForFile adds to Validate the rules that hold in files.
func (s Step) ValidateForFile() error {
	if s.Action == "" {
		return errors.New(`a step needs an "action"`)
	}
	if !slices.Contains(Actions(), s.Action) {
		var known []string
		for _, action := range Actions() {
			known = append(known, string(action))
		}
		return fmt.Errorf("unknown action %q%s", s.Action, jsonc.Suggest(string(s.Action), known))
	}
	if err := s.Validate(); err != nil {
		return err
	}
	others := s
	if _, whole := s.Credential(); whole {
		others.Value = nil
	}
	names, err := others.Placeholders()
	switch {
	case err != nil:
		return err
	case len(s.Refs()) > 0:
		return errors.New("a ref lasts only as long as its page; in a file, use testid, role and name, label or text")
	case s.AllowFailure && Any([]Step{s}, func(s Step) bool { return s.Gate }):
		return errors.New("allowFailure is refused on a gated step: a payment or deletion must not fail unnoticed")
	case s.SkipIfMissing && s.Target.Empty():
		return errors.New("skipIfMissing needs a target")
	case s.Action == Use && strings.Contains(s.Val(), "{{"):
		return errors.New("the journey to use must be written out, without {{…}}")
	case s.As != "":
		if err := ValidateName(s.As); err != nil {
			return err
		}
	}
	allowed := s.AddressCredentials()
	for _, name := range names {
		credential, hidden := parseCredential(name)
		if i := slices.Index(allowed, credential); hidden && i >= 0 {
			allowed = slices.Delete(allowed, i, i+1)
		} else if hidden {
			return fmt.Errorf("{{%s}} may only be the whole value of fill, type, paste, dialog or open, or a query value or the password in open's url", name)
		}
	}
	return nil
}
