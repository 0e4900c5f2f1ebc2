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
	Box      Box         `json:"-"`
	Viewport image.Point `json:"-"`
	// Chain leads from the element outwards, and Source is its nearest use.
	Chain  source.Chain    `json:"-"`
	Source source.Location `json:"-"`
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
	if wrappers, uses := p.Chain.Split(); len(p.Chain) > 1 {
		fmt.Fprintf(&text, "components, nearest use first:\n  %s\n", strings.Join(uses.Lines(), "\n  "))
		line("rendered by", strings.Join(wrappers.Lines(), "; "))
	}
	line("selector", p.Selector)
	line("in the shadow root of", strings.Join(p.ShadowHosts, " >>> "))
	line("box", boxInViewport(p.Box, p.Viewport))
	line("text", p.Text)
	line("value", p.Value)
	text.WriteString(strings.Join(p.Styles, "\n") + "\n")
	line("html", p.HTML)
	return text.String()
}

func boxInViewport(box Box, viewport image.Point) string {
	return fmt.Sprintf("%.0f × %.0f at %.0f, %.0f in a %d × %d viewport", box.Width, box.Height, box.X, box.Y, viewport.X, viewport.Y)
}

func (s shot) viewport() image.Point {
	return image.Pt(int(math.Round(float64(s.picture.Rect.Dx())/s.at.ScaleX)), int(math.Round(float64(s.picture.Rect.Dy())/s.at.ScaleY)))
}

func locateSource(ctx context.Context, resolver *source.Resolver, origin inpage.Origin) source.Chain {
	var clues []source.Clue
	if json.Unmarshal([]byte(origin.Clues), &clues) != nil {
		return nil
	}
	return withNames(resolver.Chain(ctx, origin.Document, clues[:min(len(clues), 16)]), func(name string) string {
		return text.Cut(text.Collapse(name), 300)
	})
}

// withNames rewrites all that a page may have put in a chain.
func withNames(chain source.Chain, rewrite func(string) string) source.Chain {
	for i := range chain {
		link := &chain[i]
		link.Component, link.File, link.Tag = rewrite(link.Component), rewrite(link.File), rewrite(link.Tag)
	}
	return chain
}

// Source says where the element was written and used, as far as a dev build tells.
func (e Element) Source(ctx context.Context) source.Chain {
	origin, err := e.script().Origin(e.handle)
	if err != nil {
		return nil
	}
	browser := e.action.pane.browser
	return withNames(locateSource(ctx, browser.Sources(), origin), browser.secrets.Text)
}

var errPickGone = errors.New("the element left the page before it could be read")

// readPick reads and pictures the element that a frame has chosen.
func (t *tab) readPick(ctx context.Context, frameID string, index int, bare bool) (Pick, error) {
	details, err := t.script(ctx, frameID).PickDetails(index)
	if err != nil {
		return Pick{}, err
	}
	if details == nil {
		return Pick{}, errPickGone
	}
	if bare {
		return Pick{Picked: details.Picked}, nil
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
	pick.Box, pick.Viewport = box, shot.viewport()
	if around := (Box{X: box.X - pickMargin, Y: box.Y - pickMargin, Width: box.Width + 2*pickMargin, Height: box.Height + 2*pickMargin}); shot.rectangle(around).Overlaps(shot.picture.Rect) {
		pick.Picture = shot.crop(around)
	}
	// A resolver of its own, since the code may have changed since the round began.
	pick.Chain = locateSource(ctx, browser.Sources(), details.Origin)
	pick.Source = pick.Chain.Nearest()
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
