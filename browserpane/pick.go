package browserpane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"strings"

	"porthole/browserpane/inpage"
	"porthole/browserpane/source"
	"porthole/internal/text"
)

// pickMargin is how much of an element's surroundings its picture shows, in CSS pixels.
const pickMargin = 24

// A Pick is an element that the person pointed at. It holds no password.
type Pick struct {
	inpage.Picked
	// URL is the page's. FrameURL is set for an element inside a frame.
	URL, FrameURL string `json:"-"`
	// Box is where the element is in the page's viewport, and Viewport that viewport's size, in CSS pixels.
	Box      Box             `json:"-"`
	Viewport image.Point     `json:"-"`
	Source   source.Location `json:"-"`
	// Picture is nil for an element that is out of view.
	Picture image.Image `json:"-"`
}

// String is what an agent reads.
func (p Pick) String() string {
	var text strings.Builder
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%s: %s\n", name, value)
		}
	}
	line("element", p.Description)
	line("page", p.URL)
	line("frame", p.FrameURL)
	line("component", p.Source.Component)
	line("source", p.Source.Place())
	line("selector", p.Selector)
	line("in the shadow root of", strings.Join(p.ShadowHosts, " >>> "))
	line("box", fmt.Sprintf("%.0f × %.0f at %.0f, %.0f in a %d × %d viewport", p.Box.Width, p.Box.Height, p.Box.X, p.Box.Y, p.Viewport.X, p.Viewport.Y))
	line("text", p.Text)
	line("value", p.Value)
	text.WriteString(strings.Join(p.Styles, "\n") + "\n")
	line("html", p.HTML)
	return text.String()
}

func locateSource(ctx context.Context, resolver *source.Resolver, origin inpage.Origin) source.Location {
	var clues []source.Clue
	if json.Unmarshal([]byte(origin.Clues), &clues) != nil {
		return source.Location{}
	}
	found := resolver.Element(ctx, origin.Document, clues[:min(len(clues), 16)])
	oneLine := func(s string) string { return text.Cut(text.Collapse(s), 300) }
	found.Component, found.File = oneLine(found.Component), oneLine(found.File)
	return found
}

// Source says where the element was written, as far as a dev build tells.
func (e Element) Source(ctx context.Context) source.Location {
	origin, err := e.script().Origin(e.handle)
	if err != nil {
		return source.Location{}
	}
	browser := e.action.pane.browser
	found := locateSource(ctx, browser.Sources(), origin)
	found.Component, found.File = browser.secrets.Text(found.Component), browser.secrets.Text(found.File)
	return found
}

var errPickGone = errors.New("the element left the page before it could be read")

// readPick reads and pictures the element that a frame has chosen.
func (t *tab) readPick(ctx context.Context, frameID string, index int) (Pick, error) {
	details, err := t.script(ctx, frameID).PickDetails(index)
	if err != nil {
		return Pick{}, err
	}
	if details == nil {
		return Pick{}, errPickGone
	}
	shot, err := t.shoot(ctx, false, false)
	_ = t.tell(frameID).PickPictured()
	if err != nil {
		return Pick{}, err
	}
	box, found := t.boxIn(ctx, mainFrame, frameID, details.Box)
	if !found {
		return Pick{}, errPickGone
	}

	browser, pick := t.pane.browser, Pick{Picked: details.Picked}
	pick.URL = locked(t.pane, func() string { return t.url })
	if frameID != mainFrame {
		pick.FrameURL = details.Document
	}
	pick.Box, pick.Viewport = box, image.Pt(int(math.Round(float64(shot.picture.Rect.Dx())/shot.at.ScaleX)), int(math.Round(float64(shot.picture.Rect.Dy())/shot.at.ScaleY)))
	if around := (Box{X: box.X - pickMargin, Y: box.Y - pickMargin, Width: box.Width + 2*pickMargin, Height: box.Height + 2*pickMargin}); shot.rectangle(around).Overlaps(shot.picture.Rect) {
		pick.Picture = shot.crop(around)
	}
	// A resolver of its own, since the code may have changed since the round began.
	pick.Source = locateSource(ctx, browser.Sources(), details.Origin)
	for _, text := range []*string{&pick.URL, &pick.FrameURL, &pick.HTML} {
		*text = browser.Redact(*text)
	}
	return pick, nil
}

// boxIn maps a box from an inner frame's viewport to an outer one's.
func (t *tab) boxIn(ctx context.Context, outer, inner string, box Box) (Box, bool) {
	if outer == inner {
		return box, true
	}
	// A frame that was removed never answers.
	asking, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	children, _ := t.script(asking, outer).FrameIds()
	for _, child := range children {
		if child == "" {
			continue
		}
		if within, found := t.boxIn(ctx, child, inner, box); found {
			if at, _ := t.script(ctx, outer).FramePlacement(child); at != nil {
				return at.Apply(within), true
			}
		}
	}
	return Box{}, false
}
