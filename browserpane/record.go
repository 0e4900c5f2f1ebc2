package browserpane

import (
	"context"
	"image"
	"math"
	"path/filepath"
	"slices"
)

// In a page with frames, this many of a frame's own best targets are tried against the whole page.
const targetsTriedAcrossFrames = 3

// A Wish says what a durable target is for. See inpage/src/recorder/durable.ts.
type Wish struct {
	// Purpose is input, fill, upload or check.
	Purpose string `json:"purpose"`
	// Reads is set if the step reads the element's text, so that the target must not be made of it.
	Reads bool `json:"reads,omitempty"`
	// Text and Match are a check's own, which the target keeps.
	Text  string `json:"text,omitempty"`
	Match string `json:"match,omitempty"`
	// AtPoint is set if the element was hit by coordinates, and so stands for the control around it.
	AtPoint bool `json:"-"`
	// FactsOnly leaves out the targets, which take the most time.
	FactsOnly bool `json:"-"`
}

type describeArgs struct {
	Handle  int64 `json:"handle"`
	Wish    Wish  `json:"wish"`
	AtPoint bool  `json:"atPoint"`
	Count   int   `json:"count"`
}

func (wish Wish) args(targets int) describeArgs {
	if wish.FactsOnly {
		targets = 0
	}
	return describeArgs{Wish: wish, AtPoint: wish.AtPoint, Count: targets}
}

// A Durable target matched exactly one element when it was made, and should do so in later runs.
type Durable struct {
	Target Target `json:"target"`
	// Warning says why it may not last.
	Warning string `json:"warning"`
}

// A Description is an element as it was before a step. It holds no secret.
type Description struct {
	// Targets has the best first. It is empty for an element that cannot be seen.
	Targets []Durable `json:"targets"`
	// Wording is its name, or for a field that of its form's button.
	Wording     string `json:"wording"`
	Password    bool   `json:"password"`
	OneTimeCode bool   `json:"oneTimeCode"`
	// Positional is set if it matters where in the element a click lands.
	Positional bool `json:"positional"`
	// Submits is set if a click on it, or Enter in it, sends a form.
	Submits bool    `json:"submits"`
	Text    string  `json:"text"`
	Value   *string `json:"value"`
	Checked *bool   `json:"checked"`
	Enabled *bool   `json:"enabled"`
	// Left and Top are its corner in its frame's viewport.
	Left float64 `json:"left"`
	Top  float64 `json:"top"`
}

// Describe works out a durable target for the element.
func (e Element) Describe(wish Wish) (Description, error) {
	a := e.action
	framed, count := locked(a.pane, func() bool { return len(a.tab.frames) > 0 }), 1
	if framed {
		count = targetsTriedAcrossFrames
	}
	args := wish.args(count)
	args.Handle = e.handle
	if expected := a.options.Wish; expected == nil || *expected != wish {
		e.foreseen = nil
	}
	d, err := ask(e, func(f *foreseen) **Description { return &f.Description }, "describeForRecord", args)
	if err != nil {
		return d, err
	}
	if framed && len(d.Targets) > 0 {
		d.Targets = []Durable{e.acrossFrames(d.Targets, purpose(wish.Purpose))}
	}
	return d, nil
}

// acrossFrames picks a target that no other frame has a match for, naming the element's frame if need be.
func (e Element) acrossFrames(candidates []Durable, why purpose) Durable {
	a := e.action
	if len(e.path) > 0 {
		var frames []Durable
		if a.call(e.path.parent(), "describeFrame", e.path.id(), &frames) == nil && len(frames) > 0 {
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
	return Durable{candidates[0].Target, "its target also matches in another frame; give the element a data-testid"}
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
	may := true
	_, _ = pg.do(ctx, func(a *action) error {
		if err := a.ready(); err != nil {
			return err
		}
		return a.call(e.path, "mayActUnseen", e.handle, &may)
	})
	return may
}

// Describe works out a durable target for the one element that a target matches now.
func (pg *Page) Describe(ctx context.Context, target Target, wish Wish) (Description, error) {
	return read(ctx, pg, func(a *action) (Description, error) {
		e, err := a.one(target, forCheck)
		if err != nil {
			return Description{}, final{err}
		}
		return e.Describe(wish)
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
		return slices.ContainsFunc(g.pane.history.eventsSince(seq), func(e Event) bool {
			return e.Path != "" && (e.Path == file || suggestedName(e.Path) == file || filepath.Base(e.Path) == file)
		})
	})
}
