package browserpane

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// Libraries start a drag after a few pixels, and look for the drop zone on the way.
const (
	dragThreshold = 12
	dragSteps     = 5
)

// Drag drags from one spot to another, by the pointer or by HTML drag and drop, whichever the page uses.
func (pg *Page) Drag(ctx context.Context, source, destination Spot) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		var from, to Element
		var start Point
		var grip, drop *Point
		err := a.retry(func() (err error) {
			if from, grip, err = a.dragEnd(source); err != nil {
				return err
			}
			if to, drop, err = a.dragEnd(destination); err != nil {
				return err
			}
			if start, err = a.aim(from, grip, inpage.ToClick); err != nil {
				return err
			}
			a.resolved(from)
			a.resolved(to)
			if _, err = from.script().DragChanged(from.handle, to.handle); err != nil {
				return err
			}
			return a.deliver(from, inpage.Expectation{Kind: inpage.Press}, func(view engine.View) error {
				view.AssumeFocus()
				a.move(view, start, engine.NoButton, 0)
				view.Pointer(engine.PointerEvent{Action: engine.Down, X: start.X, Y: start.Y, Button: engine.Left})
				return nil
			})
		})
		if err == nil {
			err = a.carry(from, to, start, grip, drop)
		}
		if _, dialog := errors.AsType[*DialogError](err); err != nil && (!dialog || !a.sent) {
			return err
		}
		if err := a.settle(from.path, 1); err != nil {
			return err
		}
		if changed, err := from.script().DragChanged(from.handle, to.handle); err == nil && !changed && a.Seq() == a.since {
			a.effect.Warning = "the drag has moved nothing"
		}
		return nil
	})
}

// dragEnd resolves a spot without aiming at it yet, which could scroll the other end away.
func (a *action) dragEnd(spot Spot) (Element, *Point, error) {
	if spot.Target.Empty() {
		return a.spot(spot, inpage.ToClick)
	}
	e, err := a.one(spot.Target, inpage.ForInput)
	return e, spot.Point, err
}

// carry moves a pressed pointer to an element and lets go. It lets go also if it fails on the way.
func (a *action) carry(from, to Element, at Point, grip, drop *Point) error {
	view := locked(a.pane, func() engine.View { return a.tab.view })
	if view == nil {
		return engine.ErrDocumentGone
	}
	release := func(view engine.View) error {
		view.Pointer(engine.PointerEvent{Action: engine.Up, X: at.X, Y: at.Y, Button: engine.Left})
		return nil
	}
	glide := func(next Point) error {
		at = next
		a.move(view, at, engine.Left, 0)
		return from.script().NextFrame()
	}
	// Some libraries start a drag only once the press has been held.
	err := a.drain(from.path, inpage.Wait{Frames: 1}, a.timeout)
	var dropped inpage.Dropped
	if err == nil {
		destination := map[bool]inpage.Handle{true: to.handle}[slices.Equal(from.path, to.path)]
		dropped, err = from.script().DragAndDrop(from.handle, grip, destination, drop)
	}
	if dropped.Started {
		if err := a.deliver(Element{action: a, path: from.path}, inpage.Expectation{Kind: inpage.Drop, Continued: true}, release); err != nil || dropped.Problem == "" {
			return err
		}
		a.sent = false
		return refused("%s", dropped.Problem)
	}
	var end Point
	if err == nil {
		end, err = a.dropPoint(to, drop)
	}
	if err == nil {
		distance := max(1, math.Hypot(end.X-at.X, end.Y-at.Y))
		lead := min(1, dragThreshold/distance)
		origin := at
		for step := 0; step <= dragSteps && err == nil; step++ {
			share := lead + (1-lead)*float64(step)/dragSteps
			err = glide(Point{X: math.Round(origin.X + (end.X-origin.X)*share), Y: math.Round(origin.Y + (end.Y-origin.Y)*share)})
		}
	}
	if err == nil {
		// A list works out the new place a frame or a timer after the last move.
		err = a.drain(from.path, inpage.Wait{Frames: 2}, time.Second)
	}
	if err != nil {
		_ = release(view)
		return err
	}
	// The release goes to the frame under the pointer.
	return a.deliver(Element{action: a, path: to.path}, inpage.Expectation{Kind: inpage.Release, Continued: true}, release)
}

func (a *action) dropPoint(to Element, offset *Point) (at Point, err error) {
	for range 4 {
		if at, err = a.aim(to, offset, inpage.ToDrop); !isAgain(err) {
			break
		}
	}
	return at, err
}
