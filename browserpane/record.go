package browserpane

import (
	"context"
	"image"
	"math"
	"path/filepath"
	"slices"

	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
)

// In a page with frames, this many of a frame's own best targets are tried against the whole page.
const targetsTriedAcrossFrames = 3

// Describe works out a durable target for the element.
func (e Element) Describe(options DescribeOptions) (Description, error) {
	a := e.action
	framed, count := locked(a.pane, func() bool { return len(a.tab.frames) > 0 }), 1
	if framed {
		count = targetsTriedAcrossFrames
	}
	if expected := a.options.Describe; expected == nil || *expected != options {
		e.prefetched = nil
	}
	d, err := prefetchedOr(&e.ahead().Description, func() (Description, error) { return e.script().Describe(e.handle, options, count) })
	if err != nil {
		return d, err
	}
	if framed && len(d.Targets) > 0 {
		d.Targets = []Durable{e.acrossFrames(d.Targets, options.Purpose)}
	}
	return d, nil
}

// acrossFrames picks a target that no other frame has a match for, naming the element's frame if need be.
func (e Element) acrossFrames(candidates []Durable, why inpage.Purpose) Durable {
	a := e.action
	if len(e.path) > 0 {
		if frames, _ := a.script(e.path.parent()).DescribeFrame(e.path.id()); len(frames) > 0 {
			inFrame := candidates[0]
			inFrame.Target = scopedBy(inFrame.Target, frames[0].Target)
			if inFrame.Warning == "" {
				inFrame.Warning = frames[0].Warning
			}
			candidates = slices.Insert(candidates, 1, inFrame)
		}
	}
	for _, candidate := range candidates {
		if found, _, err := a.all(candidate.Target, why); err == nil && found.count() == 1 && slices.Equal(found[0].path, e.path) {
			return candidate
		}
	}
	return Durable{Target: candidates[0].Target, Warning: "its target also matches in another frame; give the element a data-testid"}
}

func scopedBy(target, outermost Target) Target {
	if target.Within != nil {
		outermost = scopedBy(*target.Within, outermost)
	}
	target.Within = &outermost
	return target
}

// MayActUnseen reports whether a click on the element could have done something that left no trace in the page.
func (pg *Page) MayActUnseen(ctx context.Context, e Element) bool {
	var may bool
	_, err := pg.do(ctx, func(a *action) (err error) {
		if err = a.ready(); err == nil {
			may, err = a.script(e.path).MayActUnseen(e.handle)
		}
		return err
	})
	return may || err != nil
}

// Describe works out a durable target for the one element that a target matches now.
func (pg *Page) Describe(ctx context.Context, target Target, options DescribeOptions) (Description, error) {
	return read(ctx, pg, func(a *action) (Description, error) {
		e, err := a.one(target, inpage.ForRead)
		if err != nil {
			return Description{}, final{err}
		}
		return e.Describe(options)
	})
}

// Viewport is the size of the pane's page, in CSS pixels.
func (g *Guard) Viewport() image.Point {
	p := g.pane
	return locked(p, func() image.Point {
		switch {
		case p.viewport != image.Point{}:
			return p.viewport
		case p.place.Empty():
			return DefaultViewport
		}
		return image.Pt(int(math.Round(float64(p.place.Dx())/p.zoom)), int(math.Round(float64(p.place.Dy())/p.zoom)))
	})
}

// DownloadName is the name that a download had on the site, which stays the same from run to run.
func DownloadName(path string) string { return suggestedName(path) }

// DownloadedSince reports whether a file, given by its path or its name, has been downloaded after seq.
func (g *Guard) DownloadedSince(seq int, file string) bool {
	return locked(g.pane, func() bool {
		return slices.ContainsFunc(g.pane.history.Events(seq), func(e history.Event) bool {
			return e.Path != "" && (e.Path == file || suggestedName(e.Path) == file || filepath.Base(e.Path) == file)
		})
	})
}
