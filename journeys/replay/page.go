package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"time"

	"porthole/browserpane"
	"porthole/journeys"
)

// evidenceTime is the timeout for a picture or a count after a step has ended.
const evidenceTime = time.Second

// execute performs a single step.
func (r *Run) execute(ctx context.Context, base string, step journeys.Step) (none journeys.Outcome, _ error) {
	performer := journeys.Performer{Page: r.page, ProjectDir: r.options.Library.Dir(), BaseURL: base}
	if secret := r.entering; secret != "" {
		// If the field has gone, the step itself says so.
		performer.OnTarget = func(_ context.Context, field browserpane.Element) { _ = field.HideValue(secret) }
	}
	if step.Action == journeys.Open {
		address, _ := performer.Address(step.URL) // Perform reports a bad one
		if err := r.checkSite(ctx, address); err != nil {
			return none, err
		}
	}
	outcome, err := performer.Perform(ctx, step)
	if err := r.checkSite(ctx, r.page.State().URL); err != nil {
		return none, err
	}
	// An app that goes down halfway has failed. One that was never there has not been tested.
	if _, down := errors.AsType[*browserpane.LoadError](err); down && step.Action == journeys.Open && !r.opened {
		return none, cannotRun{noServer{err}}
	}
	if _, refused := errors.AsType[*browserpane.NotLocalError](err); refused && !r.opened && r.page.CheckAddress(base) != nil {
		return none, cannotRun{err}
	}
	r.opened = r.opened || err == nil && step.Action == journeys.Open
	if err == nil && step.File != "" && !r.page.DownloadedSince(r.firstSeq, step.File) {
		return none, fmt.Errorf("no file %q has been downloaded in this run", step.File)
	}
	return outcome, err
}

// Size gives the page the journey's viewport, so that it is laid out the same wherever it is replayed.
func (r *Run) Size(ctx context.Context, page *browserpane.Page) error {
	size := cmp.Or(r.top.plan.Journey.Viewport, journeys.SizeText(browserpane.DefaultViewport))
	_, err := journeys.Performer{Page: page}.Perform(ctx, journeys.Step{Action: journeys.Viewport, Value: &size})
	return err
}

func (r *Run) briefly() *browserpane.Page {
	return r.page.With(browserpane.StepOptions{Timeout: evidenceTime})
}

// picture is nil where the page cannot be pictured, as while a dialog is open.
func (r *Run) picture(ctx context.Context, encode func(io.Writer, image.Image) error) []byte {
	shot, err := r.briefly().Screenshot(ctx, browserpane.ScreenshotOptions{})
	var data bytes.Buffer
	if err != nil || encode(&data, shot) != nil {
		return nil
	}
	return data.Bytes()
}

func asPNG(w io.Writer, picture image.Image) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}

func asJPEG(w io.Writer, picture image.Image) error {
	return jpeg.Encode(w, picture, &jpeg.Options{Quality: 70})
}

// describe names a step without secrets.
func describe(page *browserpane.Page, step journeys.Step) string {
	step.URL = page.Redact(step.URL)
	return page.RedactText(step.String())
}
