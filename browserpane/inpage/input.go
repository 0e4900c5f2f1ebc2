package inpage

// A Point is in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Use is what an element is aimed at for.
type Use string

// The uses.
const (
	ToClick Use = "click"
	ToHover Use = "hover"
	ToFocus Use = "focus"
	ToDrop  Use = "drop"
)

// An Aim is a point that reaches an element, or the reason why there is none.
type Aim struct {
	X        float64 `json:"x,omitempty"`
	Y        float64 `json:"y,omitempty"`
	Obstacle string  `json:"obstacle,omitempty"`
	Cover    string  `json:"cover,omitempty"`
	// Away is where the pointer could go, in case it is what holds the cover open.
	Away *Point `json:"away,omitempty"`
	// Again is set after a scroll, which may have changed the page.
	Again bool `json:"again,omitempty"`
	// AwaitsScript is set if nothing listens to the element yet, and Expecting if a timer may still change that.
	AwaitsScript bool `json:"awaitsScript,omitempty"`
	Expecting    bool `json:"expecting,omitempty"`
}

// A Hit is an element, or a frame to ask next, and a point within it.
type Hit struct {
	Point
	Handle Handle `json:"handle,omitempty"`
	Frame  string `json:"frame,omitempty"`
}

// A Focus is the element that has the keyboard, or a frame to ask next.
type Focus struct {
	Handle   Handle `json:"handle,omitempty"`
	Frame    string `json:"frame,omitempty"`
	Password bool   `json:"password,omitempty"`
	Editable bool   `json:"editable,omitempty"`
}

// An InputKind is what the page is told to expect.
type InputKind string

// The kinds of input.
const (
	Click   InputKind = "click"
	Press   InputKind = "press"
	Release InputKind = "release"
	// Drop is a release that the page does not hear, as after HTML drag and drop.
	Drop InputKind = "drop"
	Move InputKind = "move"
	Key  InputKind = "key"
	Text InputKind = "text"
)

// An Expectation tells the page what input is about to come.
type Expectation struct {
	Token  int       `json:"token"`
	Kind   InputKind `json:"kind"`
	Handle Handle    `json:"handle"`
	Clicks int       `json:"clicks"`
	// AtPoint is set if the step chose where the click lands, which may then be on a control inside the element.
	AtPoint bool `json:"atPoint"`
	// Pressed is set if the page has had this click's press already, and is to get only the rest.
	Pressed bool `json:"pressed"`
	// Replaces is set if the input is to replace all that the field holds, which has been selected.
	Replaces bool `json:"replaces"`
	// Continued is set for all but the first input of a step.
	Continued bool `json:"continued"`
	Highlight bool `json:"highlight"`
	// Clipboard is "copy", "cut" or "paste" for such a key, and Content is what it would paste.
	Clipboard string            `json:"clipboard,omitempty"`
	Content   map[string]string `json:"content,omitempty"`
}

// A Field is what a target stands for when it takes a value.
type Field struct {
	Handle Handle `json:"handle"`
	// Kind is one of those in src/fields.ts, or empty if it is no field.
	Kind        string `json:"kind,omitempty"`
	Description string `json:"description"`
	Holds       string `json:"holds,omitempty"`
	Password    bool   `json:"password,omitempty"`
	// Checked is "true", "false" or "mixed".
	Checked    string `json:"checked,omitempty"`
	Folder     bool   `json:"folder,omitempty"`
	Radio      bool   `json:"radio,omitempty"`
	SingleLine bool   `json:"singleLine,omitempty"`
	Multiple   bool   `json:"multiple,omitempty"`
	Visible    bool   `json:"visible,omitempty"`
	ReadOnly   bool   `json:"readOnly,omitempty"`
	Empty      bool   `json:"empty,omitempty"`
}

// A FieldState compares what a field holds with the value that it was given.
type FieldState struct {
	// Taken is set if it holds the value exactly, or formatted.
	Exact   bool   `json:"exact"`
	Taken   bool   `json:"taken"`
	Checked string `json:"checked"`
	Holds   string `json:"holds"`
	Reason  string `json:"reason,omitempty"`
}

// ValueSet has what a field holds after SetValue, or what was in the way.
type ValueSet struct {
	Set      string `json:"set,omitempty"`
	Obstacle string `json:"obstacle,omitempty"`
}

// Aim finds a point on an element. offset is from its top left corner.
func (s Script) Aim(element Handle, use Use, offset *Point) (Aim, error) {
	return ask[Aim](s, "aim", element, use, offset)
}

// AimThrough maps a point from a frame to its parent, and checks that nothing covers it.
func (s Script) AimThrough(frame string, at Point) (Aim, error) {
	return ask[Aim](s, "aimThrough", frame, at)
}

// Under returns what is at a point.
func (s Script) Under(at Point) (Hit, error) { return ask[Hit](s, "under", at) }

// ExpectInput watches for input, and reports it with a "receipt" event.
func (s Script) ExpectInput(expect Expectation) error { return s.do("expectInput", expect) }

// StopExpecting undoes ExpectInput.
func (s Script) StopExpecting(token int) error { return s.do("stopExpecting", token) }

// Field describes the field that an element stands for.
func (s Script) Field(element Handle) (Field, error) { return ask[Field](s, "field", element) }

// Focus reports whether the element took the focus.
func (s Script) Focus(element Handle, selectAll bool) (bool, error) {
	return ask[bool](s, "focus", element, selectAll)
}

// FocusFrame gives a frame the focus.
func (s Script) FocusFrame(frame string) error { return s.do("focusFrame", frame) }

// Focused returns what keys would go to.
func (s Script) Focused() (Focus, error) { return ask[Focus](s, "focused") }

// SetValue sets a field whose picker is native.
func (s Script) SetValue(field Handle, values []string, highlight bool) (ValueSet, error) {
	return ask[ValueSet](s, "setValue", field, values, highlight)
}

// ReadBack reads a field that was given a value.
func (s Script) ReadBack(field Handle, value string) (FieldState, error) {
	return ask[FieldState](s, "readBack", field, value)
}

// ChooseFiles opens the chooser of a hidden file input.
func (s Script) ChooseFiles(input Handle) error { return s.do("chooseFiles", input) }

// FilesChosen waits until the page has the files.
func (s Script) FilesChosen(limitMs int64) error { return s.do("filesChosen", limitMs) }

// Scroll reports whether anything moved.
func (s Script) Scroll(element Handle, by *Point) (bool, error) {
	return ask[bool](s, "scroll", element, by)
}

// ScrollThrough brings in what loads on scrolling, and returns what a picture of the whole page will still lack.
func (s Script) ScrollThrough() (string, error) { return ask[string](s, "scrollThrough") }

// Summoned is what was found of a target among the hidden elements.
type Summoned struct {
	// OnHover counts the matches that show on hover, and Hover is the element that shows the first.
	OnHover int    `json:"onHover,omitempty"`
	Hover   Handle `json:"hover,omitempty"`
}

// Summon looks for a target that has no match. It scrolls to one that may fade in.
func (s Script) Summon(search Search) (Summoned, error) { return ask[Summoned](s, "summon", search) }
