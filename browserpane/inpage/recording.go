package inpage

// DescribeOptions say what a durable target is for.
type DescribeOptions struct {
	Purpose Purpose `json:"purpose"`
	// Reads is set if the step reads the element's text, so that the target must not be made of it.
	Reads bool `json:"reads,omitempty"`
	// Text and Match are a check's own, which the target keeps.
	Text  string `json:"text,omitempty"`
	Match string `json:"match,omitempty"`
	// AtPoint is set if the element was hit by coordinates, and so stands for the control around it.
	AtPoint bool `json:"atPoint,omitempty"`
	// FactsOnly leaves out the targets, which take the most time.
	FactsOnly bool `json:"factsOnly,omitempty"`
}

// A Durable target matched exactly one element when it was made, and should do so in later runs.
type Durable struct {
	Target Target `json:"target"`
	// Warning says why it may not last.
	Warning string `json:"warning,omitempty"`
}

// A Description is an element as it was before a step. It holds no secret.
type Description struct {
	// Targets has the best first. It is empty for an element that cannot be seen.
	Targets []Durable `json:"targets"`
	// Wording is its name or, for a field, the name of its form's submit button.
	Wording     string `json:"wording"`
	Password    bool   `json:"password"`
	OneTimeCode bool   `json:"oneTimeCode"`
	// Positional is set if it matters where in the element a click lands.
	Positional bool `json:"positional"`
	// Submits is set if a click on it, or Enter in it, sends a form.
	Submits bool    `json:"submits"`
	Text    string  `json:"text"`
	Value   *string `json:"value,omitempty"`
	Checked *bool   `json:"checked,omitempty"`
	Enabled *bool   `json:"enabled,omitempty"`
	// Left and Top are its corner in its frame's viewport.
	Left float64 `json:"left"`
	Top  float64 `json:"top"`
}

// Record switches the reports of the person's steps on or off.
func (s Script) Record(on bool) error { return s.do("record", on) }

// Describe works out up to that many durable targets.
func (s Script) Describe(element Handle, options DescribeOptions, targets int) (Description, error) {
	return ask[Description](s, "describe", element, options, targets)
}

// DescribeFrame works out a durable target for a frame's element.
func (s Script) DescribeFrame(frame string) ([]Durable, error) {
	return ask[[]Durable](s, "describeFrame", frame)
}

// MayActUnseen reports whether a click on an element could have an effect outside the DOM.
func (s Script) MayActUnseen(element Handle) (bool, error) {
	return ask[bool](s, "mayActUnseen", element)
}
