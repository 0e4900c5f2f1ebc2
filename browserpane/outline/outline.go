// Package outline is a page as lines of text: the snapshot that an agent reads, its pages, find, and the difference
// between two. It is pure, and needs no browser.
package outline

import (
	"encoding/json"
	"strconv"
	"strings"
)

// An Outline is a page as lines: its controls, headings and text, in order.
type Outline struct {
	URL, Title string
	// Scrolled is how far down the page is, of Scrollable, in CSS pixels.
	Scrolled, Scrollable int
	Lines                []Line
	// Document tells two pages at one address apart.
	Document string
}

// A Line is one thing on a page.
type Line struct {
	Depth int    `json:"depth"`
	Role  string `json:"role"`
	Name  string `json:"name,omitempty"`
	Ref   string `json:"ref,omitempty"`
	Value string `json:"value,omitempty"`
	// States is such as "disabled checked".
	States string `json:"states,omitempty"`
	InView bool   `json:"-"`
}

// String gives the line without its indent, such as `textbox "Coupon" [e2]: SUMMER`.
func (l Line) String() string {
	text := l.label()
	if l.Ref != "" {
		text += " [" + l.Ref + "]"
	}
	if l.States != "" {
		text += " " + l.States
	}
	if l.Value != "" {
		// Escaped like a name, so that a value cannot pass for a line of ours.
		quoted := strconv.QuoteToGraphic(l.Value)
		text += ": " + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	}
	return text
}

func (l Line) label() string {
	if l.Name == "" {
		return l.Role
	}
	return l.Role + " " + strconv.QuoteToGraphic(l.Name)
}

// Describe names a ref's element, such as `button "Pay"`. It is empty if the outline has no such ref.
func (o *Outline) Describe(ref string) string {
	if o != nil && ref != "" {
		for _, line := range o.Lines {
			if line.Ref == ref {
				return line.label()
			}
		}
	}
	return ""
}

// JSON is Render's selection as a JSON object.
func (o *Outline) JSON(find string, page int) (string, error) {
	size := func(line Line) int {
		data, _ := json.Marshal(line)
		return len(data) + 1
	}
	part, err := o.part(o.filter(find), page, size)
	if err != nil {
		return "", err
	}
	lines := []Line{}
	for _, i := range part.lines {
		lines = append(lines, o.Lines[i])
	}
	data, err := json.Marshal(struct {
		URL        string `json:"url"`
		Title      string `json:"title"`
		Scrolled   int    `json:"scrolled"`
		Scrollable int    `json:"scrollable"`
		Page       int    `json:"page"`
		Pages      int    `json:"pages"`
		Lines      []Line `json:"lines"`
	}{o.URL, o.Title, o.Scrolled, o.Scrollable, part.page, part.pages, lines})
	return string(data), err
}
