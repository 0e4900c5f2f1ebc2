package browserpane

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"time"

	"porthole/browserpane/engine"
)

// A control that nothing listens to may be waiting for a script that is still to come. It gets at most this long.
const hydrationPatience = 3 * time.Second

var isScript = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte)(\?|$)`)

// A Point is in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Spot is where the pointer goes: a target, a point in the viewport, or a point from a target's top left corner.
type Spot struct {
	Target Target
	Point  *Point
}

// ClickOptions default to one click of the left button.
type ClickOptions struct {
	Button    engine.Button
	Clicks    int
	Modifiers engine.Modifiers
}

// A use is what an element is aimed at for. See inpage/src/aim.ts.
type use string

const (
	toClick use = "click"
	toHover use = "hover"
	toFocus use = "focus"
	toDrop  use = "drop"
)

type aimReply struct {
	Point
	Obstacle, Cover         string
	Again                   bool
	AwaitsScript, Expecting bool
}

func (r aimReply) err() error {
	switch {
	case r.Again:
		return errAgain
	case r.Cover != "":
		return &CoveredError{Cover: r.Cover}
	case r.Obstacle != "":
		return &NotReadyError{Reason: r.Obstacle}
	}
	return nil
}

// aim returns a point of the viewport at which the pointer reaches the element and nothing else.
func (a *action) aim(e Element, offset *Point, why use) (Point, error) {
	reply, err := ask(e, func(f *foreseen) **aimReply { return &f.Aim }, "aim", object{"handle": e.handle, "offset": offset, "use": why})
	if err != nil || reply.err() != nil {
		return Point{}, cmp.Or(err, reply.err())
	}
	if reply.AwaitsScript && a.scriptMayCome(reply.Expecting) {
		return Point{}, &NotReadyError{Reason: "nothing listens to it yet"}
	}
	at := reply.Point
	for path := e.path; len(path) > 0; path = path.parent() {
		var outer aimReply
		if err := a.call(path.parent(), "aimThrough", object{"frame": path.id(), "x": at.X, "y": at.Y}, &outer); err != nil || outer.err() != nil {
			return Point{}, cmp.Or(err, outer.err())
		}
		at = outer.Point
	}
	return at, nil
}

func (a *action) scriptMayCome(hasTimers bool) bool {
	waited := a.timeout - time.Until(a.deadline)
	if waited > min(hydrationPatience, a.timeout*3/4) {
		return false
	}
	return hasTimers || locked(a.pane, func() bool {
		for _, r := range a.tab.resources {
			if isScript.MatchString(r.url) {
				return true
			}
		}
		return false
	})
}

// spot resolves a spot to an element, and to a point on it if the spot has one.
func (a *action) spot(spot Spot, why use) (Element, *Point, error) {
	if !spot.Target.Empty() {
		e, err := a.oneFor(spot.Target, forInput, why, spot.Point)
		return e, spot.Point, err
	}
	if spot.Point == nil {
		return Element{}, nil, refused("it needs a target, or x and y")
	}
	e := Element{action: a}
	for at := *spot.Point; ; {
		var hit struct {
			Point
			Handle int64
			Frame  string
		}
		if err := e.call("under", at, &hit); err != nil {
			return e, nil, err
		}
		if hit.Frame == "" {
			e.handle = hit.Handle
			return e, &hit.Point, nil
		}
		e.path, at = e.path.child(hit.Frame), hit.Point
	}
}

func (a *action) move(view engine.View, to Point, held engine.Button, modifiers engine.Modifiers) {
	view.Pointer(engine.PointerEvent{Action: engine.Move, X: to.X, Y: to.Y, Button: held, Modifiers: modifiers})
}

// click aims at an element and clicks it, once.
func (a *action) click(e Element, offset *Point, options ClickOptions, record bool) error {
	at, err := a.aim(e, offset, toClick)
	if err == nil && options.Button == engine.Middle {
		err = a.checkMiddleClick(e)
	}
	if err != nil {
		return err
	}
	if record {
		a.resolved(e)
	}
	clicks := max(options.Clicks, 1)
	return a.deliver(e, expectation{Kind: "click", Clicks: clicks}, func(view engine.View) error {
		view.AssumeFocus()
		a.move(view, at, engine.NoButton, options.Modifiers)
		for n := range clicks {
			for _, action := range []engine.PointerAction{engine.Down, engine.Up} {
				view.Pointer(engine.PointerEvent{
					Action: action, X: at.X, Y: at.Y, Button: cmp.Or(options.Button, engine.Left), Modifiers: options.Modifiers, Repeat: n > 0,
				})
			}
		}
		return nil
	})
}

func (a *action) clickSpot(spot Spot, options ClickOptions) error {
	var e Element
	err := a.retry(func() (err error) {
		var offset *Point
		if e, offset, err = a.spot(spot, toClick); err != nil {
			return err
		}
		return a.click(e, offset, options, true)
	})
	if err != nil {
		return err
	}
	return a.settle(e.path, 0)
}

// Click gives a spot exactly one real click.
func (pg *Page) Click(ctx context.Context, spot Spot, options ClickOptions) (Effect, error) {
	return pg.do(ctx, func(a *action) error { return a.clickSpot(spot, options) })
}

// Hover moves the pointer onto a spot.
func (pg *Page) Hover(ctx context.Context, spot Spot, modifiers engine.Modifiers) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		var e Element
		err := a.retry(func() (err error) {
			var offset *Point
			if e, offset, err = a.spot(spot, toHover); err != nil {
				return err
			}
			at, err := a.aim(e, offset, toHover)
			if err != nil {
				return err
			}
			a.resolved(e)
			return a.deliver(e, expectation{Kind: "move"}, func(view engine.View) error {
				a.move(view, at, engine.NoButton, modifiers)
				return nil
			})
		})
		if err != nil {
			return err
		}
		// A menu that opens on :hover changes no DOM.
		a.effect.Changed = true
		return a.settle(e.path, 1)
	})
}

// Scroll brings a target into view or, with by, scrolls the target or the page by that much.
func (pg *Page) Scroll(ctx context.Context, target Target, by *Point) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		e := Element{action: a}
		err := a.retry(func() (err error) {
			if !target.Empty() {
				if e, err = a.one(target, forInput); err != nil {
					return err
				}
				a.resolved(e)
			}
			a.takeCharge()
			return e.call("scroll", object{"handle": e.handle, "by": by}, &a.effect.Changed)
		})
		if err != nil {
			return err
		}
		return a.settle(e.path, 2)
	})
}

// Download clicks a target, and returns the path of the file that this saves.
func (pg *Page) Download(ctx context.Context, target Target) (path string, effect Effect, err error) {
	effect, err = pg.do(ctx, func(a *action) error {
		if err := a.clickSpot(Spot{Target: target}, ClickOptions{}); err != nil {
			return err
		}
		h := &a.pane.history
		var download *Event
		ended := func() bool {
			for _, event := range h.eventsSince(a.since) {
				if event.Kind == DownloadEvent {
					download = &event
				}
			}
			return download != nil
		}
		a.sent = true
		if _, err := a.wait(time.Until(a.deadline), func() bool { return ended() || h.downloading > 0 }); err != nil {
			return err
		}
		if _, err := a.wait(a.navigationTimeout(), func() bool { return ended() || h.downloading == 0 }); err != nil {
			return err
		}
		switch {
		case download == nil:
			return errors.New("it was clicked, but no download came within " + sayDuration(a.timeout))
		case download.Path == "":
			return errors.New(download.Text)
		}
		path, a.effect.Changed = download.Path, true
		return nil
	})
	return path, effect, err
}
