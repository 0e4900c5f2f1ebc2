package chromium

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"math"
	"os"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

func fixed[P any](params P) func() P { return func() P { return params } }

func (v *view) Picture(ctx context.Context, wholeDocument bool) (*image.RGBA, error) {
	params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatPng, OptimizeForSpeed: new(true)}
	if wholeDocument {
		metrics, err := inDocument(ctx, v, page.GetLayoutMetrics, fixed(cdp.Empty{}))
		if err != nil {
			return nil, err
		}
		size, visible := metrics.CSSContentSize, metrics.CSSLayoutViewport
		if size.Width > float64(visible.ClientWidth) || size.Height > float64(visible.ClientHeight) {
			params.CaptureBeyondViewport = new(true)
			params.Clip = &page.Viewport{Width: math.Ceil(size.Width), Height: math.Ceil(size.Height), Scale: 1}
		}
	}
	shot, err := inDocument(ctx, v, page.CaptureScreenshot, fixed(params))
	if err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		return nil, err
	}
	picture, ok := decoded.(*image.RGBA)
	if !ok {
		picture = image.NewRGBA(decoded.Bounds())
		draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	}
	return picture, nil
}

func (v *view) PrintPDF(ctx context.Context, path string) error {
	printed, err := inDocument(ctx, v, page.PrintToPDF, fixed(page.PrintToPDFParams{PrintBackground: new(true), PreferCSSPageSize: new(true)}))
	if err != nil {
		return err
	}
	return os.WriteFile(path, printed.Data, 0o600)
}
