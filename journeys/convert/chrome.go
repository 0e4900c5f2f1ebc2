package convert

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"porthole/browserpane"
	"porthole/internal/jsonc"
	"porthole/journeys"
)

// chromeImport converts the JSON that the Recorder panel of Chrome DevTools exports.
type chromeImport struct {
	journey *journeys.Journey
	notes   []string
	source  *jsonc.Value
	// held lists the modifier keys that are down.
	held []string
	// changes has the steps that enter a value, by their selectors.
	changes map[string]*jsonc.Value
}

func fromChrome(file string, root *jsonc.Value) (j *journeys.Journey, labels, notes []string, err error) {
	j, err = newJourney(file, root.Get("title").Scalar(), root)
	if err != nil {
		return nil, nil, nil, err
	}
	j.Description = "Imported from a Chrome DevTools recording."
	c := &chromeImport{journey: j, changes: changesBySelector(root.Get("steps").Items)}
	for i, source := range root.Get("steps").Items {
		c.source = source
		steps, err := c.convert()
		for _, step := range steps {
			step.Timeout = min(integer(cmp.Or(source.Get("timeout"), root.Get("timeout"))), journeys.MaxTimeout)
			err = cmp.Or(err, addStep(j, step, source.Line))
			labels = append(labels, allText(source.Get("selectors")))
		}
		if err != nil {
			return nil, nil, nil, jsonc.Errorf(file, source.Line, "step %d: %v", i+1, err)
		}
	}
	if len(j.Steps) == 0 {
		return nil, nil, nil, jsonc.Errorf(file, root.Line, "none of its steps can be converted")
	}
	if journeys.Any(j.Steps, func(s journeys.Step) bool { return s.Action == journeys.Click }) {
		c.notes = append(c.notes, `Chrome does not record dialogs: if a click opens an alert, confirm or prompt, the replay stops there until you add {"action": "dialog", "accept": true} after it`)
	}
	if journeys.Any(j.Steps, func(s journeys.Step) bool { return s.Action == journeys.Click && s.X == nil }) {
		c.notes = append(c.notes, `a click on something with a name or text lands at its middle; where the recorded offset matters, as on a slider, add "x" and "y"`)
	}
	return j, labels, c.notes, nil
}

func allText(v *jsonc.Value) string {
	all := v.Scalar()
	for _, item := range v.List() {
		all += " " + allText(item)
	}
	return all
}

func integer(v *jsonc.Value) int {
	n, _ := strconv.ParseFloat(strings.TrimSpace(v.Scalar()), 32)
	return int(n)
}

func (c *chromeImport) field(name string) string { return c.source.Get(name).Scalar() }

func (c *chromeImport) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf("line %d: ", c.source.Line)+fmt.Sprintf(format, args...))
}

var chromeTypes = []string{
	"navigate", "setViewport", "click", "doubleClick", "hover", "change", "keyDown", "keyUp", "scroll", "close",
	"waitForElement", "waitForExpression", "emulateNetworkConditions", "customStep",
}

func (c *chromeImport) convert() ([]journeys.Step, error) {
	if page := c.field("target"); page != "" && page != "main" && c.field("type") != "keyUp" {
		c.note("it was recorded in another tab; put a tab step before it if that tab is not the current one")
	}
	var step journeys.Step
	var err error
	switch kind := c.field("type"); kind {
	case "navigate":
		c.journey.Origin = cmp.Or(c.journey.Origin, journeys.Origin(c.field("url")))
		if journeys.Origin(c.field("url")) == "" {
			c.note("opening %q is left out: it is not an http address", c.field("url"))
			return nil, nil
		}
		// Chrome notes where an address led, but the user did not ask for that to be checked.
		return []journeys.Step{{Action: journeys.Open, URL: journeys.Relative(c.field("url"), c.journey.Origin)}}, nil
	case "setViewport":
		size := image.Pt(integer(c.source.Get("width")), integer(c.source.Get("height")))
		if size.X <= 0 || size.Y <= 0 {
			return nil, errors.New("setViewport needs a width and a height")
		}
		step = journeys.Step{Action: journeys.Viewport, Value: new(journeys.SizeText(size))}
		if c.field("isMobile") == "true" || c.field("hasTouch") == "true" {
			c.note("the size and a touch screen are kept, but clicks stay those of a mouse, and the user agent a desktop's")
			return []journeys.Step{step, {Action: journeys.Emulate, With: &journeys.With{Touch: new(true)}}}, nil
		}
	case "click", "doubleClick", "hover":
		if _, isFile := chosenFile(c.changeOf(c.source)); isFile {
			return nil, nil // the upload step opens the chooser itself
		}
		step, err = c.pointer(kind)
	case "change":
		step = journeys.Step{Action: journeys.Fill, Value: new(c.field("value"))}
		if name, isFile := chosenFile(c.source); isFile {
			step = journeys.Step{Action: journeys.Upload, Files: []string{name}}
			c.note("Chrome records only the name of a chosen file; put %q in the project's folder, or give its path in the upload step", name)
		}
		step.Target, err = c.target()
	case "keyDown", "keyUp":
		if step = c.key(kind == "keyDown"); step.Keys == "" {
			return c.navigations(), nil
		}
	case "scroll":
		c.note("scrolling to a position is left out; each step scrolls its target into view")
		return nil, nil
	case "close":
		step = journeys.Step{Action: journeys.Tab, Value: new("close")}
	case "waitForElement":
		step, err = c.check()
	case "waitForExpression", "emulateNetworkConditions", "customStep":
		c.note("%s is left out: journeys have no such step", kind)
		return nil, nil
	default:
		err = fmt.Errorf("unknown type %q%s", kind, jsonc.Suggest(kind, chromeTypes))
	}
	return append([]journeys.Step{step}, c.navigations()...), err
}

// navigations turns the addresses that a step must lead to into checks.
func (c *chromeImport) navigations() []journeys.Step {
	var checks []journeys.Step
	for _, event := range c.source.Get("assertedEvents").List() {
		if address := event.Get("url").Scalar(); event.Get("type").Scalar() == "navigation" && address != "" {
			if check, ok := c.arrival(address); ok {
				checks = append(checks, check)
			}
		}
	}
	return checks
}

func (c *chromeImport) pointer(kind string) (step journeys.Step, err error) {
	step.Action, step.Modifiers = journeys.Click, slices.Clone(c.held)
	switch kind {
	case "hover":
		step.Action = journeys.Hover
	case "doubleClick":
		step.Clicks = 2
	}
	switch button := c.field("button"); button {
	case "", "primary":
	case "secondary":
		step.Button = "right"
	case "auxiliary":
		step.Button = "middle"
	case "back", "forward":
		return journeys.Step{Action: journeys.Action(button)}, nil
	default:
		return step, fmt.Errorf("unknown button %q", button)
	}
	if step.Target, err = c.target(); c.source.Get("offsetX") != nil && c.isSurface() {
		step.X, step.Y = new(float64(integer(c.source.Get("offsetX")))), new(float64(integer(c.source.Get("offsetY"))))
	}
	return step, err
}

var chromeModifiers = map[string]string{"Control": "Ctrl", "Shift": "Shift", "Alt": "Alt", "Meta": "Meta"}

// These only change what other keys type, which the recording has as a change.
var composingKeys = []string{"AltGraph", "CapsLock", "NumLock", "ScrollLock", "Fn", "Dead", "Compose", "Process", "Unidentified"}

// key returns a press when a key other than a modifier goes down.
func (c *chromeImport) key(down bool) journeys.Step {
	step := journeys.Step{Action: journeys.Press}
	if modifier, ok := chromeModifiers[c.field("key")]; ok {
		if c.held = slices.DeleteFunc(c.held, func(m string) bool { return m == modifier }); down {
			c.held = append(c.held, modifier)
		}
	} else if down && !slices.Contains(composingKeys, c.field("key")) {
		step.Keys = strings.Join(append(slices.Clone(c.held), keyName(c.field("key"))), "+")
		if _, err := browserpane.ParseKeys(step.Keys); err != nil {
			c.note("the key %q is left out: it cannot be pressed", c.field("key"))
			step.Keys = ""
		}
	}
	return step
}

func (c *chromeImport) check() (step journeys.Step, err error) {
	step.Action = journeys.Expect
	if step.Target, err = c.target(); err != nil {
		return step, err
	}
	count, operator := 1, cmp.Or(c.field("operator"), ">=")
	if c.source.Get("count") != nil {
		count = integer(c.source.Get("count"))
	}
	switch {
	case c.field("visible") == "false", count == 0 && operator != ">=":
		step.State = "hidden"
	case operator == "==":
		step.Count = &count
	case operator == ">=" && count > 1:
		step.Nth = new(count - 1)
	case operator == "<=":
		step.Nth, step.State = &count, "hidden"
	}
	if attributes := c.source.Get("attributes"); attributes != nil && len(attributes.Members) > 0 {
		c.note("the check of attributes is left out")
	}
	if properties := c.source.Get("properties"); properties != nil {
		for _, m := range properties.Members {
			c.checkProperty(&step, m.Name, m.Value.Scalar())
		}
	}
	return step, nil
}

func (c *chromeImport) checkProperty(step *journeys.Step, name, value string) {
	states := map[string]string{"checked true": "checked", "checked false": "unchecked", "disabled true": "disabled", "disabled false": "enabled"}
	switch state := states[name+" "+value]; {
	case step.State == "" && state != "":
		step.State = state
	case step.State != "hidden" && name == "value":
		step.Value = &value
	case (name == "innerText" || name == "textContent") && strings.TrimSpace(value) != "":
		step.Text = value
	default:
		c.note("the check of the property %q is left out", name)
	}
}
