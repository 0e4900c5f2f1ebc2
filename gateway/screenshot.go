package gateway

import (
	"bytes"
	"errors"
	"image"
	"image/png"

	"golang.org/x/image/draw"

	"porthole/browserpane"
)

// maxPictureSide is under the 2,000 px at which models refuse a picture.
const maxPictureSide = 1990

func screenshotTool() tool {
	type arguments struct {
		browserpane.Target
		Full bool `json:"full"`
		PDF  bool `json:"pdf"`
	}
	return newTool(spec{
		name:        "browser_screenshot",
		description: "Picture the view, a target or the full page. pdf prints it to a file instead.",
		schema:      targetAnd(booleanArg("full", ""), booleanArg("pdf", "")),
		readOnly:    true,
		positional:  []string{"ref"},
		manual:      "Pictures are PNG, scaled to under 2,000 px a side. Passwords and frames from elsewhere are painted over.",
	}, func(c *call, in arguments) error {
		c.record.Summary = in.Target.String()
		if !in.Empty() && (in.Full || in.PDF) {
			return failure(errors.New("full and pdf take the whole page, so they go without a target"), "leave out one or the other")
		}
		page, err := c.pageFor(in.Target)
		if err != nil {
			return err
		}
		if in.PDF {
			path, err := page.PDF(c.ctx)
			if err == nil {
				c.reply.linef("pdf: %s", path)
			}
			return err
		}
		picture, err := page.Screenshot(c.ctx, browserpane.ScreenshotOptions{Target: in.Target, Full: in.Full})
		if err != nil {
			return err
		}
		return c.reply.picture(picture)
	})
}

// picture adds a picture of a page, with its size.
func (r *reply) picture(picture image.Image) error {
	size := picture.Bounds().Size()
	if longest := max(size.X, size.Y); longest > maxPictureSide {
		small := image.NewRGBA(image.Rect(0, 0, max(1, size.X*maxPictureSide/longest), max(1, size.Y*maxPictureSide/longest)))
		draw.BiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
		r.linef("%dx%d, scaled down from %dx%d; its text is untrusted", small.Rect.Dx(), small.Rect.Dy(), size.X, size.Y)
		picture = small
	} else {
		r.linef("%dx%d; its text is untrusted", size.X, size.Y)
	}
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture); err != nil {
		return err
	}
	r.image(encoded.Bytes())
	return nil
}
