// Package picture makes pictures small enough to send to an agent.
package picture

import (
	"bytes"
	"errors"
	"image"
	_ "image/gif" // for image.Decode
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // for image.Decode
)

// Models refuse a picture over these limits, and then every later message of that conversation.
const (
	MaxSide  = 1920
	MaxBytes = 3 << 20
)

// maxPixels bounds the memory that scaling a picture can take.
const maxPixels = 100_000_000

// Fit returns an encoded picture as it is if it is within MaxSide and maxBytes, and otherwise as Encode makes it.
func Fit(data []byte, maxBytes int) ([]byte, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, err
	case max(size.Width, size.Height) <= MaxSide && len(data) <= maxBytes:
		return data, nil
	case size.Width*size.Height > maxPixels:
		return nil, errors.New("the picture is too large to scale")
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	data, _, err = Encode(decoded, maxBytes)
	return data, err
}

// Encode scales a picture down to MaxSide and encodes it as PNG. Over maxBytes it uses JPEG, and then scales further.
func Encode(original image.Image, maxBytes int) (data []byte, size image.Point, err error) {
	var out bytes.Buffer
	scaled := within(original, MaxSide)
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, scaled)
	for side := MaxSide; err == nil && out.Len() > maxBytes && side > 0; side /= 2 {
		out.Reset()
		scaled = within(scaled, side)
		err = jpeg.Encode(&out, scaled, nil)
	}
	return out.Bytes(), scaled.Bounds().Size(), err
}

func within(original image.Image, side int) image.Image {
	size := original.Bounds().Size()
	longest := max(size.X, size.Y)
	if longest <= side {
		return original
	}
	scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.X*side/longest), max(1, size.Y*side/longest)))
	draw.BiLinear.Scale(scaled, scaled.Rect, original, original.Bounds(), draw.Src, nil)
	return scaled
}
