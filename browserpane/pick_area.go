package browserpane

import (
	"context"
	"fmt"
	"image"
	"strings"

	"porthole/browserpane/inpage"
	"porthole/browserpane/source"
)

// mostListed bounds the elements that an area's text names.
const mostListed = 15

// An Area is a part of a page that the person dragged out. It holds no password.
type Area struct {
	URL string
	// Box is where it is in the page's viewport, and Viewport that viewport's size, in CSS pixels.
	Box      Box
	Viewport image.Point
	// Around is the smallest element that holds all of it. Inside are the controls, pictures and texts in it.
	Around  AreaElement
	Inside  []AreaElement
	Picture image.Image
}

// An AreaElement is in an area, or around it. Its box is in the page's viewport.
type AreaElement struct {
	inpage.AreaElement
	Source source.Location
}

func (e AreaElement) String() string {
	if place := e.Source.Place(); place != "" {
		return fmt.Sprintf("%s (%s), at %s", e.Description, e.Selector, place)
	}
	return fmt.Sprintf("%s (%s)", e.Description, e.Selector)
}

// String is what an agent reads.
func (a Area) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "page: %s\nbox: %s\naround it: %s\n", a.URL, boxInViewport(a.Box, a.Viewport), a.Around)
	if len(a.Inside) > 0 {
		text.WriteString("in it:\n")
	}
	for _, element := range a.Inside[:min(len(a.Inside), mostListed)] {
		fmt.Fprintf(&text, "  %s\n", element)
	}
	if len(a.Inside) > mostListed {
		text.WriteString("  and more\n")
	}
	return text.String()
}

// readArea reads and pictures a part of a frame's viewport.
func (t *tab) readArea(ctx context.Context, frameID string, box Box) (Area, error) {
	elements, err := t.script(ctx, frameID).PickArea(box)
	if err != nil {
		return Area{}, err
	}
	shot, err := t.shoot(ctx, false, false)
	if err != nil {
		return Area{}, err
	}
	placed, found := t.boxIn(ctx, mainFrame, frameID, box)
	if !found || len(elements) == 0 {
		return Area{}, errPickGone
	}
	browser := t.pane.browser
	area := Area{URL: browser.Redact(locked(t.pane, func() string { return t.url })), Box: placed, Viewport: shot.viewport(), Picture: shot.crop(placed)}
	toPage := inpage.Placement{ScaleX: placed.Width / box.Width, ScaleY: placed.Height / box.Height}
	toPage.X, toPage.Y = placed.X-box.X*toPage.ScaleX, placed.Y-box.Y*toPage.ScaleY
	resolver := browser.Sources()
	for _, element := range elements {
		element.Box, element.Description = toPage.Apply(element.Box), browser.secrets.Text(element.Description)
		area.Inside = append(area.Inside, AreaElement{element, locateSource(ctx, resolver, element.Origin).Nearest()})
	}
	area.Around, area.Inside = area.Inside[0], area.Inside[1:]
	return area, nil
}
