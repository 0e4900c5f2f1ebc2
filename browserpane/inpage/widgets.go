package inpage

// Choices is what a drawn select, an autocomplete or a radio group offers for a label.
type Choices struct {
	// Option is the first of Count options that have the label and can be seen.
	Option   Handle `json:"option,omitempty"`
	Count    int    `json:"count"`
	Disabled bool   `json:"disabled"`
	// Chosen is set if the field holds that label already.
	Chosen bool `json:"chosen"`
	// Beside is set if the label shows in the field's box, as its value or only as a prefix.
	Beside bool `json:"beside"`
	// Open is set if the field says that it is Expanded, or if any option is Drawn.
	Open     bool `json:"open"`
	Expanded bool `json:"expanded"`
	Drawn    bool `json:"drawn"`
	// Related is set if some option contains the label.
	Related bool `json:"related"`
	// Search is the search box in its popup.
	Search Handle `json:"search,omitempty"`
	// Active identifies the option that Enter would choose.
	Active     string   `json:"active,omitempty"`
	ActiveIsIt bool     `json:"activeIsIt"`
	Labels     []string `json:"labels"`
}

// A Range is a drawn slider's value and limits.
type Range struct {
	Now float64 `json:"now"`
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// A Segment is one part of a date or a code, with its part of a value.
type Segment struct {
	Handle Handle `json:"handle"`
	Text   string `json:"text"`
	// Holds is set if it has that text now.
	Holds bool `json:"holds"`
}

// Choices looks for an option.
func (s Script) Choices(field Handle, label string) (Choices, error) {
	return ask[Choices](s, "choices", field, label)
}

// Unwanted returns what to click to take away a chosen value that is not among some, or 0.
func (s Script) Unwanted(field Handle, labels []string) (Handle, error) {
	return ask[Handle](s, "unwanted", field, labels)
}

// Range reads a drawn slider.
func (s Script) Range(field Handle) (Range, error) { return ask[Range](s, "range", field) }

// Segments shares a value out among a field's parts.
func (s Script) Segments(field Handle, value string) ([]Segment, error) {
	return ask[[]Segment](s, "segments", field, value)
}

// Prefill puts in what cannot be typed, and returns the rest.
func (s Script) Prefill(field Handle, text string) (string, error) {
	return ask[string](s, "prefill", field, text)
}

// Paste reports whether anything took the content, which is text by its media type.
func (s Script) Paste(element Handle, content map[string]string) (bool, error) {
	return ask[bool](s, "paste", element, content)
}
