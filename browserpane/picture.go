package browserpane

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"slices"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// MaxPicturePixels bounds a picture of a whole page, which takes four bytes for each.
const MaxPicturePixels = 40_000_000

var concealed = image.NewUniform(color.Gray{Y: 0x80})

// ScreenshotOptions choose what to picture. The default is the viewport.
type ScreenshotOptions struct {
	Target Target
	Full   bool
}

// Screenshot pictures the settled page. Secrets and frames from elsewhere are painted over.
func (pg *Page) Screenshot(ctx context.Context, options ScreenshotOptions) (*image.RGBA, error) {
	return read(ctx, pg, func(a *action) (*image.RGBA, error) {
		var area *Box
		whole := options.Full
		if !options.Target.Empty() {
			box, fits, err := a.bringIntoView(options.Target)
			if err != nil {
				return nil, err
			}
			area, whole = &box, !fits
		}
		shot, err := a.tab.shoot(a.ctx, whole, true)
		// The picture is of whatever the view held by then.
		if err == nil && a.progress().documents != a.start.documents {
			err = engine.ErrDocumentGone
		}
		if err != nil {
			return nil, err
		}
		if area == nil {
			return shot.picture, nil
		}
		return shot.crop(*area), nil
	})
}

func (a *action) bringIntoView(target Target) (box Box, fits bool, err error) {
	e, err := a.one(target, inpage.ForRead)
	if err != nil {
		return box, false, err
	}
	view, err := a.viewport()
	if err != nil {
		return box, false, err
	}
	if _, err = a.aim(e, nil, inpage.ToDrop); err != nil {
		return box, false, err
	}
	box, err = e.box()
	return box, box.X >= 0 && box.Y >= 0 && box.X+box.Width <= float64(view.X) && box.Y+box.Height <= float64(view.Y), err
}

// A shot is a picture, and how the viewport's CSS pixels map to its own.
type shot struct {
	picture *image.RGBA
	at      inpage.Placement
}

func (s shot) rectangle(b Box) image.Rectangle {
	b = s.at.Apply(b)
	return image.Rect(int(math.Floor(b.X)), int(math.Floor(b.Y)), int(math.Ceil(b.X+b.Width)), int(math.Ceil(b.Y+b.Height)))
}

func (s shot) crop(b Box) *image.RGBA {
	area := s.rectangle(b).Intersect(s.picture.Rect)
	part := image.NewRGBA(image.Rect(0, 0, max(1, area.Dx()), max(1, area.Dy())))
	draw.Draw(part, part.Rect, s.picture, area.Min, draw.Src)
	return part
}

// shoot pictures the tab, local or not, with secrets painted over, and foreign frames too if asked.
func (t *tab) shoot(ctx context.Context, whole, hideForeign bool) (shot, error) {
	ctx, cancel := context.WithTimeout(ctx, NavigationTimeout)
	defer cancel()
	top, before, err := t.toConceal(ctx, mainFrame, hideForeign)
	if err != nil {
		return shot{}, err
	}
	if whole && top.DocumentWidth*top.DocumentHeight > MaxPicturePixels {
		return shot{}, &RefusedError{
			Reason: "the page is " + saySize(image.Pt(int(top.DocumentWidth), int(top.DocumentHeight))) + ", too large for one picture",
			Advice: "scroll and picture the view, or picture one element",
		}
	}
	view := locked(t.pane, func() engine.View { return t.view })
	if view == nil {
		return shot{}, engine.ErrDocumentGone
	}
	picture, err := view.Picture(ctx, whole)
	if err != nil {
		return shot{}, err
	}
	// Something may have moved or appeared while the picture was taken.
	_, after, err := t.toConceal(ctx, mainFrame, hideForeign)
	if err != nil {
		return shot{}, err
	}
	s := shot{picture: picture}
	scale := float64(picture.Rect.Dx()) / top.Viewport.Width
	if whole {
		scale = float64(picture.Rect.Dy()) / top.DocumentHeight
		s.at.X, s.at.Y = top.Viewport.X*scale, top.Viewport.Y*scale
	}
	s.at.ScaleX, s.at.ScaleY = scale, scale
	for _, box := range slices.Concat(before, after) {
		draw.Draw(picture, s.rectangle(box).Inset(-1), concealed, image.Point{}, draw.Src)
	}
	return s, nil
}

func (t *tab) secretsIn(frame inpage.Script) ([]string, error) {
	text, err := frame.PageText()
	return t.pane.browser.secrets.Find(text), err
}

// toConceal lists the boxes to paint over in a frame. A frame that cannot be asked is painted over whole.
func (t *tab) toConceal(ctx context.Context, frameID string, hideForeign bool) (inpage.Survey, []Box, error) {
	s, err := t.script(ctx, frameID).BeforePicture()
	if err != nil {
		return s, nil, err
	}
	parts, err := t.secretsIn(t.script(ctx, frameID))
	if err != nil {
		return s, nil, err
	}
	boxes, err := t.script(ctx, frameID).SecretBoxes(parts)
	if err != nil {
		return s, nil, err
	}
	for _, child := range s.Frames {
		f := locked(t.pane, func() *frame { return t.frames[child.ID] })
		if f == nil || hideForeign && !t.pane.browser.hosts.allLocal(f.origins) {
			if hideForeign {
				boxes = append(boxes, child.Box)
			}
			continue
		}
		asking, cancel := context.WithTimeout(ctx, DefaultTimeout)
		_, inner, err := t.toConceal(asking, child.ID, hideForeign)
		cancel()
		if err != nil {
			boxes = append(boxes, child.Box)
		}
		for _, box := range inner {
			boxes = append(boxes, child.Apply(box))
		}
	}
	return s, boxes, nil
}

// PDF prints the settled page to a new file among the downloads, without secrets or frames from elsewhere.
func (pg *Page) PDF(ctx context.Context) (string, error) {
	return read(ctx, pg, func(a *action) (string, error) {
		paths, err := a.localFrames(nil)
		if err != nil {
			return "", err
		}
		local := []string{}
		for _, path := range paths[1:] {
			local = append(local, path.id())
		}
		for _, path := range paths {
			defer func() { _ = a.tab.tell(path.id()).Reveal() }()
			parts, err := a.tab.secretsIn(a.script(path))
			if err == nil {
				err = a.script(path).Conceal(parts, local)
			}
			if err != nil {
				return "", err
			}
		}
		file, err := a.NewFile("page.pdf")
		if err != nil {
			return "", err
		}
		view := locked(a.pane, func() engine.View { return a.tab.view })
		if view == nil {
			return "", engine.ErrDocumentGone
		}
		if err := a.watched(a.navigationTimeout(), func(ctx context.Context) error { return view.PrintPDF(ctx, file) }); err != nil {
			_ = os.Remove(file)
			return "", err
		}
		return file, nil
	})
}

// ScrollThrough brings in what a page loads or shows only when it is scrolled to. It says what a picture of the whole
// page will lack all the same, if anything.
func (pg *Page) ScrollThrough(ctx context.Context) (string, error) {
	return read(ctx, pg, func(a *action) (string, error) {
		a.pane.rearrange(func() { a.pane.lastInputAt = time.Now() }) // so that the pictures are waited for
		lacking, err := a.scriptWithin(NavigationTimeout, nil).ScrollThrough()
		if err != nil {
			return "", err
		}
		return a.RedactText(lacking), a.drain(nil, inpage.Wait{}, a.timeout)
	})
}
