package inpage

import "math"

// A Box is in the viewport's CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// A Placement says where a frame's viewport lies in its parent's.
type Placement struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	ScaleX float64 `json:"scaleX"`
	ScaleY float64 `json:"scaleY"`
	// SkewX and SkewY are how far x moves with y, and y with x, in a frame that is rotated or slanted.
	SkewX float64 `json:"skewX"`
	SkewY float64 `json:"skewY"`
}

// Apply returns the box in the parent that holds all of a box in the frame.
func (p Placement) Apply(b Box) Box {
	width := math.Abs(b.Width*p.ScaleX) + math.Abs(b.Height*p.SkewX)
	height := math.Abs(b.Width*p.SkewY) + math.Abs(b.Height*p.ScaleY)
	x, y := b.X+b.Width/2, b.Y+b.Height/2
	return Box{p.X + x*p.ScaleX + y*p.SkewX - width/2, p.Y + x*p.SkewY + y*p.ScaleY - height/2, width, height}
}

// An Outline is one frame as lines.
type Outline struct {
	Document   string `json:"document"`
	URL        string `json:"url"`
	Title      string `json:"title"`
	Scrolled   int    `json:"scrolled"`
	Scrollable int    `json:"scrollable"`
	Lines      []Line `json:"lines"`
	// Reading names these lines, for the next reading to refer to.
	Reading int `json:"reading,omitempty"`
}

// A Run is some consecutive lines of the reading before.
type Run struct {
	From  int `json:"from"`
	Count int `json:"count"`
}

// A Line has short keys, since a large page has a hundred thousand.
type Line struct {
	Depth  int    `json:"d"`
	Role   string `json:"r"`
	Name   string `json:"n,omitempty"`
	Ref    string `json:"e,omitempty"`
	Value  string `json:"v,omitempty"`
	States string `json:"s,omitempty"`
	Frame  string `json:"f,omitempty"`
	InView int    `json:"i,omitempty"`
	// Same is set in a line that only stands for others.
	Same *Run `json:"same,omitempty"`
}

// Details describe an element for an agent.
type Details struct {
	Description string            `json:"description"`
	Ref         string            `json:"ref"`
	Box         Box               `json:"box"`
	Text        string            `json:"text,omitempty"`
	Value       string            `json:"value,omitempty"`
	Password    bool              `json:"password,omitempty"`
	Styles      map[string]string `json:"styles"`
	HTML        string            `json:"html"`
	Options     []Option          `json:"options,omitempty"`
}

// An Option is one of a select's.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Selected bool   `json:"selected,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// A Survey lists what a picture may have to hide.
type Survey struct {
	Frames         []FrameBox `json:"frames"`
	Viewport       Box        `json:"viewport"`
	DocumentWidth  float64    `json:"documentWidth"`
	DocumentHeight float64    `json:"documentHeight"`
}

// A FrameBox is a frame that can be seen.
type FrameBox struct {
	Placement
	ID  string `json:"id"`
	Box Box    `json:"box"`
}

// Outline reads the frame, or the part under scope.
func (s Script) Outline(scope Handle) (Outline, error) {
	return ask[Outline](s, "outline", scope)
}

// Reread reads the whole frame, but a long list's items only where they may have changed. held names the last reading that the
// caller has, or is 0.
func (s Script) Reread(held int) (Outline, error) {
	return ask[Outline](s, "reread", held)
}

// Inspect describes an element. Its box is in this frame's viewport.
func (s Script) Inspect(element Handle) (Details, error) { return ask[Details](s, "inspect", element) }

// Box measures an element.
func (s Script) Box(element Handle) (Box, error) { return ask[Box](s, "box", element) }

// Extract reads an attribute or, without one, the value or text.
func (s Script) Extract(element Handle, attribute string) (Extracted, error) {
	return ask[Extracted](s, "extract", element, attribute)
}

// Extracted is a real value. Secret is set if its place marks it as one, as a CSRF token's does.
type Extracted struct {
	Value  string `json:"value"`
	Secret bool   `json:"secret"`
}

// HideValue hides a field in answers and pictures while it holds a value.
func (s Script) HideValue(element Handle, value string) error {
	return s.do("hideValue", element, value)
}

// ReadFields reads the matches of each CSS selector.
func (s Script) ReadFields(selectors map[string]string) (map[string][]string, error) {
	return ask[map[string][]string](s, "readFields", selectors)
}

// Title returns the document's title.
func (s Script) Title() (string, error) { return ask[string](s, "title") }

// Viewport returns the viewport's size.
func (s Script) Viewport() (Point, error) { return ask[Point](s, "viewport") }

// FrameIds lists the frames in this one. One without a document has the id "".
func (s Script) FrameIds() ([]string, error) { return ask[[]string](s, "frameIds") }

// FramePlacement returns nil for a frame that was removed.
func (s Script) FramePlacement(frame string) (*Placement, error) {
	return ask[*Placement](s, "framePlacement", frame)
}

// BeforePicture removes our highlight, and lists the frames on show.
func (s Script) BeforePicture() (Survey, error) { return ask[Survey](s, "beforePicture") }

// PageText returns all that the document may show as text, secrets included.
func (s Script) PageText() (string, error) { return ask[string](s, "pageText") }

// SecretBoxes locates some parts of PageText, and the readable fields that hold a secret.
func (s Script) SecretBoxes(parts []string) ([]Box, error) {
	return ask[[]Box](s, "secretBoxes", parts)
}

// Conceal hides what SecretBoxes locates, and all other frames, for printing.
func (s Script) Conceal(parts, localFrames []string) error {
	return s.do("conceal", parts, localFrames)
}

// Reveal undoes Conceal.
func (s Script) Reveal() error { return s.do("reveal") }
