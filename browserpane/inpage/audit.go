package inpage

import _ "embed" // for the script

// Axe runs axe-core in the isolated world. It is large, so it is sent only to the pages that are checked.
//
//go:embed dist/axe.js
var Axe string

// An Audit is how a page is drawn, where it links to, and what is wrong with its layout.
type Audit struct {
	Marks []Mark `json:"marks"`
	// Styles are the looks that marks refer to, each as "name: value" pairs between semicolons.
	Styles  []string `json:"styles"`
	Links   []Link   `json:"links"`
	Defects []Defect `json:"defects"`
	// Structure is a hash of all that axe-core's findings depend on.
	Structure string `json:"structure"`
	// Markup is a hash of the whole document, hidden parts too, without its tokens and the digits of its text.
	Markup string `json:"markup"`
}

// A Mark is one thing that is drawn: a text, a control, a picture or a decorated box. Its keys are short, since a page
// has many.
type Mark struct {
	Label string `json:"l"`
	// Box is x, y, width and height, in the document's CSS pixels.
	Box []int `json:"b"`
	// Style is its index in Audit.Styles, or -1 while it is hovered or animated.
	Style int `json:"s"`
	// Content is a link's path, or a hash of a picture.
	Content string `json:"c,omitempty"`
	// Text is what a control shows, where its name says something else.
	Text string `json:"t,omitempty"`
}

// A Link leads to another page of the same origin.
type Link struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// A Defect is something that makes part of a page unusable.
type Defect struct {
	// Kind is covered, cut, unreadable or overflow.
	Kind   string `json:"kind"`
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
	Box    []int  `json:"box"`
}

// Audit reads the frame. A thorough one has the Markup, and also tries the controls that are out of view.
func (s Script) Audit(thorough bool) (Audit, error) { return ask[Audit](s, "audit", thorough) }

// Misfits is the part of an audit that finds overflow and cut text.
func (s Script) Misfits() ([]Defect, error) { return ask[[]Defect](s, "misfits") }
