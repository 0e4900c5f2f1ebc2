package browserpane

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

// Reading a page of a hundred thousand elements takes seconds.
const outlinePatience = time.Minute

// An Outline is a page as lines: its controls, headings and text, in order.
type Outline struct {
	URL, Title string
	// Scrolled is how far down the page is, of Scrollable, in CSS pixels.
	Scrolled, Scrollable int
	Lines                []Line
	// document tells two pages at one address apart.
	document string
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
		quoted := Quote(l.Value)
		text += ": " + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	}
	return text
}

func (l Line) label() string {
	if l.Name == "" {
		return l.Role
	}
	return l.Role + " " + Quote(l.Name)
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

// Outline reads the settled page, or the part of it that scope matches.
func (pg *Page) Outline(ctx context.Context, scope Target) (*Outline, error) {
	return read(ctx, pg, func(a *action) (*Outline, error) {
		root := Element{action: a}
		if !scope.Empty() {
			var err error
			if root, err = a.one(scope, forInput); err != nil {
				return nil, err
			}
		}
		o := &Outline{}
		if err := a.outline(o, root, 0); err != nil {
			return nil, err
		}
		if len(root.path) > 0 {
			state := a.State()
			o.URL, o.Title = state.URL, state.Title
		}
		a.redactLines(o.Lines)
		return o, nil
	})
}

// outline adds a frame's lines, with those of its local frames in their places.
func (a *action) outline(o *Outline, root Element, depth int) error {
	var reply struct {
		Document, URL, Title string
		Scrolled, Scrollable int
		Lines                []struct {
			D, I             int
			R, N, E, V, S, F string
		}
	}
	if err := a.callWithin(outlinePatience, root.path, "outline", root.handle, &reply); err != nil {
		return err
	}
	if depth == 0 {
		o.document, o.URL, o.Title = reply.Document, clip(a.Redact(reply.URL), 1000), clip(a.RedactText(reply.Title), 300)
		o.Scrolled, o.Scrollable = reply.Scrolled, reply.Scrollable
	}
	for _, l := range reply.Lines {
		line := Line{Depth: depth + l.D, Role: clip(l.R, 40), Name: l.N, Ref: l.E, Value: l.V, States: l.S, InView: l.I == 1}
		if l.F == "" {
			o.Lines = append(o.Lines, line)
			continue
		}
		refusal := a.checkFrame(l.F)
		if refusal != nil {
			line.States = "(not local, or not loaded: opaque)"
		}
		o.Lines = append(o.Lines, line)
		if refusal == nil {
			start := len(o.Lines)
			if err := a.outline(o, Element{action: a, path: root.path.child(l.F)}, line.Depth+1); err != nil && !isGone(err) {
				return err
			}
			for i := start; i < len(o.Lines); i++ {
				o.Lines[i].InView = o.Lines[i].InView && line.InView
			}
		}
	}
	return nil
}

// redactLines searches all the text at once, since a large page has too many lines to search each for every secret.
func (a *action) redactLines(lines []Line) {
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(line.Name + "\n" + line.Value + "\n" + line.States + "\n")
	}
	if text := all.String(); a.RedactText(text) == text {
		return
	}
	for i := range lines {
		line := &lines[i]
		line.Name, line.Value, line.States = a.RedactText(line.Name), a.RedactText(line.Value), a.RedactText(line.States)
	}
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
