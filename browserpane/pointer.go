package browserpane

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
)

// How long a control without a listener may wait for a script that is still loading, as before hydration.
const hydrationPatience = 3 * time.Second

var isScript = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte)(\?|$)`)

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

func aimError(r inpage.Aim) error {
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
func (a *action) aim(e Element, offset *Point, why inpage.Use) (Point, error) {
	reply, err := prefetchedOr(&e.ahead().Aim, func() (inpage.Aim, error) { return e.script().Aim(e.handle, why, offset) })
	if err == nil && reply.Away != nil && len(e.path) == 0 && why != inpage.ToDrop && a.moves == 0 && !a.sent {
		return Point{}, a.moveFirst(e, *reply.Away, nil)
	}
	if err = cmp.Or(err, aimError(reply)); err != nil {
		return Point{}, err
	}
	if reply.AwaitsScript && a.scriptMayCome(reply.Expecting) {
		return Point{}, &NotReadyError{Reason: "the page's scripts have not attached a handler to it"}
	}
	at := Point{X: reply.X, Y: reply.Y}
	for path := e.path; len(path) > 0; path = path.parent() {
		outer, err := a.script(path.parent()).AimThrough(path.id(), at)
		if err = cmp.Or(err, aimError(outer)); err != nil {
			return Point{}, err
		}
		at = Point{X: outer.X, Y: outer.Y}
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
func (a *action) spot(spot Spot, why inpage.Use) (Element, *Point, error) {
	if !spot.Target.Empty() {
		e, err := a.oneFor(spot.Target, inpage.ForInput, why, spot.Point)
		return e, spot.Point, err
	}
	if spot.Point == nil {
		return Element{}, nil, refused("it needs a target, or x and y")
	}
	e := Element{action: a}
	for at := *spot.Point; ; {
		hit, err := e.script().Under(at)
		if err != nil {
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

// holdKeys presses the keys of some modifiers. Many pages go by those, and not by what the click says was held.
func holdKeys(view engine.View, modifiers engine.Modifiers) (release func()) {
	var releases []engine.KeyEvent
	var held engine.Modifiers
	for i, key := range []string{"Shift", "Control", "Alt", "Meta"} {
		if modifier := engine.Shift << i; modifiers&modifier != 0 {
			releases = append(releases, engine.KeyEvent{Key: key, Modifiers: held, Release: true})
			held |= modifier
			_ = view.Key(engine.KeyEvent{Key: key, Modifiers: held, Hold: true}) // only an unknown key fails
		}
	}
	return func() {
		for _, event := range slices.Backward(releases) {
			_ = view.Key(event)
		}
	}
}

// click aims at an element and clicks it, once.
func (a *action) click(e Element, offset *Point, options ClickOptions, record bool) error {
	at, err := a.aim(e, offset, inpage.ToClick)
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
	release := func() {}
	defer func() { release() }()
	return a.deliver(e, inpage.Expectation{Kind: inpage.Click, Clicks: clicks, AtPoint: offset != nil, Pressed: a.pressed}, func(view engine.View) error {
		view.AssumeFocus()
		release = holdKeys(view, options.Modifiers)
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
		e, offset, err = a.spot(spot, inpage.ToClick)
		if _, missing := errors.AsType[*NoMatchError](err); missing && a.wasChosen(spot.Target) {
			a.effect.Note = "the fill before it has chosen that option already"
			return nil
		}
		if err != nil {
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
			if e, offset, err = a.spot(spot, inpage.ToHover); err != nil {
				return err
			}
			at, err := a.aim(e, offset, inpage.ToHover)
			if err != nil {
				return err
			}
			a.resolved(e)
			return a.deliver(e, inpage.Expectation{Kind: inpage.Move}, func(view engine.View) error {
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
				if e, err = a.one(target, inpage.ForInput); err != nil {
					return err
				}
				a.resolved(e)
			}
			a.beginInput()
			a.effect.Changed, err = e.script().Scroll(e.handle, by)
			return err
		})
		if err != nil {
			return err
		}
		return a.settle(e.path, 2)
	})
}

// Download clicks a target, and returns the path of the file that this saves.
func (pg *Page) Download(ctx context.Context, target Target) (path string, effect Effect, err error) {
	defer pg.pane.saveInline()()
	effect, err = pg.do(ctx, func(a *action) error {
		if err := a.clickSpot(Spot{Target: target}, ClickOptions{}); err != nil {
			return err
		}
		h := &a.pane.history
		var download *history.Event
		ended := func() bool {
			for _, event := range h.Events(a.since) {
				if event.Kind == history.DownloadEvent {
					download = &event
				}
			}
			return download != nil
		}
		a.sent = true
		if _, err := a.wait(time.Until(a.deadline), func() bool { return ended() || a.pane.downloading > 0 }); err != nil {
			return err
		}
		if _, err := a.wait(a.navigationTimeout(), func() bool { return ended() || a.pane.downloading == 0 }); err != nil {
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
