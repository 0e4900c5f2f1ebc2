// Package journeys is the step vocabulary: what a step is, how it is performed, and flows of steps saved as files.
package journeys

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"porthole/browserpane"
)

// Action is what a step does.
type Action string

// The actions.
const (
	Open     Action = "open"
	Back     Action = "back"
	Forward  Action = "forward"
	Reload   Action = "reload"
	Click    Action = "click"
	Hover    Action = "hover"
	Fill     Action = "fill"
	Type     Action = "type"
	Press    Action = "press"
	Paste    Action = "paste"
	Scroll   Action = "scroll"
	Drag     Action = "drag"
	Upload   Action = "upload"
	Download Action = "download"
	Dialog   Action = "dialog"
	Tab      Action = "tab"
	Viewport Action = "viewport"
	Emulate  Action = "emulate"
	Mock     Action = "mock"
	Expect   Action = "expect"
	Wait     Action = "wait"
	Extract  Action = "extract"
	Group    Action = "group"
	Use      Action = "use"
	Login    Action = "login"
)

// A Step is one action, whether an agent sent it, a person recorded it or a file holds it.
// Fields whose zero value has a meaning are pointers.
type Step struct {
	Action Action `json:"action"`
	browserpane.Target

	URL       string       `json:"url,omitempty"`
	Value     *string      `json:"value,omitempty"`
	Values    []string     `json:"values,omitempty"`
	Keys      string       `json:"keys,omitempty"`
	X         *float64     `json:"x,omitempty"`
	Y         *float64     `json:"y,omitempty"`
	Button    string       `json:"button,omitempty"`
	Clicks    int          `json:"clicks,omitempty"`
	Modifiers []string     `json:"modifiers,omitempty"`
	To        *Destination `json:"to,omitempty"`
	Files     []string     `json:"files,omitempty"`
	Accept    *bool        `json:"accept,omitempty"`

	State   string `json:"state,omitempty"`
	Count   *int   `json:"count,omitempty"`
	Title   string `json:"title,omitempty"`
	Request string `json:"request,omitempty"`
	// File is a download to check. Text then names its content rather than an element.
	File string `json:"file,omitempty"`

	With *With `json:"with,omitempty"`

	Attribute  string `json:"attribute,omitempty"`
	URLPattern string `json:"urlPattern,omitempty"`
	As         string `json:"as,omitempty"`

	Params map[string]string `json:"params,omitempty"`
	Steps  []Step            `json:"steps,omitempty"`

	// Timeout is in milliseconds.
	Timeout int `json:"timeout,omitempty"`
	// Background names requests that neither this step nor any later one waits for.
	Background    []string `json:"background,omitempty"`
	SkipIfEmpty   bool     `json:"skipIfEmpty,omitempty"`
	SkipIfMissing bool     `json:"skipIfMissing,omitempty"`
	AllowFailure  bool     `json:"allowFailure,omitempty"`
	Gate          bool     `json:"gate,omitempty"`
	Note          string   `json:"note,omitempty"`

	// TypesOnly is set by [Step.Before].
	TypesOnly bool `json:"-"`
	// LoadsTakeTheirTime keeps Timeout from applying to the page that the step leads to.
	LoadsTakeTheirTime bool `json:"-"`
}

// Before returns the step as it is to run ahead of some others. A fill chooses an autocomplete's option, unless the next
// step is about the open list: it presses a key, or names an option.
func (s Step) Before(rest ...Step) Step {
	if s.Action != Fill || s.Value == nil || len(rest) == 0 {
		return s
	}
	next := rest[0]
	names := func(target *browserpane.Target) bool {
		return target != nil && slices.Contains([]string{"option", "listbox", "menuitem"}, target.Role)
	}
	echoes := s.Val() != "" && strings.Contains(strings.ToLower(next.Text), strings.ToLower(s.Val()))
	s.TypesOnly = next.Action == Press && choosingKeys.MatchString(next.Keys) ||
		(names(&next.Target) || names(next.Within)) && !next.Condition().WantsNone() ||
		next.Action == Click && (echoes && next.Role == "" || optionSelector.MatchString(next.Selector+next.TestID))
	return s
}

var (
	choosingKeys   = regexp.MustCompile(`(?i)^\s*(enter|return|(arrow)?(down|up))\b`)
	optionSelector = regexp.MustCompile(`(?i)option|suggest|result`)
)

// A Destination is where a drag ends: on a target, at a position in it, or at a position in the viewport.
type Destination struct {
	browserpane.Target
	X *float64 `json:"x,omitempty"`
	Y *float64 `json:"y,omitempty"`
}

func (d Destination) String() string {
	if d.X == nil && d.Y == nil {
		return d.Target.String()
	}
	position := number(d.X) + "," + number(d.Y)
	if d.Empty() {
		return position
	}
	return d.Target.String() + " at " + position
}

// Val is the step's value, or "" if it has none.
func (s Step) Val() string {
	if s.Value == nil {
		return ""
	}
	return *s.Value
}

// Asks reports whether the step needs the person's permission: all but reading, navigating and checking do.
func (s Step) Asks() bool {
	switch s.Action {
	case Open, Back, Forward, Reload, Tab, Scroll, Hover, Viewport, Emulate, Expect, Wait, Extract:
		return false
	}
	return true
}

// Enters reports whether the step puts its value into a field.
func (s Step) Enters() bool { return s.Action == Fill || s.Action == Type || s.Action == Paste }

// Refs lists every ref that the step uses.
func (s Step) Refs() []string {
	refs := s.Target.Refs()
	if s.To != nil {
		refs = append(refs, s.To.Refs()...)
	}
	return refs
}

// String names the step in a line, such as `click button "Pay"`. It leaves out what is typed, which may be secret.
func (s Step) String() string {
	parts := []string{string(s.Action)}
	add := func(prefix, text string) {
		if text != "" {
			parts = append(parts, prefix+text)
		}
	}
	quoted := func(prefix, text string) {
		if text != "" {
			add(prefix, browserpane.Quote(text))
		}
	}
	add("", s.Keys)
	quoted("file ", s.File)
	if s.Keys != "" {
		add("in ", s.Target.String())
	} else {
		add("", s.Target.String())
	}
	if s.X != nil || s.Y != nil {
		add(map[bool]string{true: "by ", false: "at "}[s.Action == Scroll], number(s.X)+","+number(s.Y))
	}
	if s.To != nil {
		add("to ", s.To.String())
	}
	switch s.Action {
	case Open:
		add("", s.WithAccountAsValue().URL)
	case Tab, Viewport:
		add("", s.Val())
	case Emulate:
		if s.With != nil {
			add("", s.With.String())
		}
	case Mock:
		add("", s.Request)
		if s.With == nil {
			add("", "off")
		} else {
			add("with ", s.With.String())
		}
	case Use, Login:
		quoted("", s.Val())
	case Dialog:
		add("", map[bool]string{true: "accept", false: "dismiss"}[s.Accept == nil || *s.Accept])
	case Expect, Wait:
		add("", s.State)
		if s.Value != nil {
			add("value ", browserpane.Quote(*s.Value))
		}
		if s.Count != nil {
			add("count ", strconv.Itoa(*s.Count))
		}
		add("url ", s.URL)
		quoted("title ", s.Title)
		add("request ", s.Request)
	}
	quoted("url ", s.URLPattern)
	add("as ", s.As)
	return strings.Join(parts, " ")
}

func number(n *float64) string {
	if n == nil {
		return "0"
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}
