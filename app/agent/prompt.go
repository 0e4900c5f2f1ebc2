package agent

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/gif" // for image.Decode
	"image/jpeg"
	"image/png"
	"net/http"
	"os"

	"github.com/coder/acp-go-sdk"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // for image.Decode
)

// Models refuse a picture over these limits, and then every later message of that conversation.
const (
	maxPictureSide  = 1920
	maxPictureBytes = 3 << 20
)

// maxPicturePixels bounds the memory that scaling a picture can take.
const maxPicturePixels = 100_000_000

// Part is a piece of a message: text, or the path of a picture.
type Part struct {
	Text    string
	Picture string
}

// blocks uses only text and images, since Gemini drops images that stand beside a resource.
func (s *Session) blocks(parts []Part) []acp.ContentBlock {
	blocks := []acp.ContentBlock{}
	for _, part := range parts {
		switch {
		case part.Picture != "":
			blocks = append(blocks, s.pictureBlock(part.Picture))
		case part.Text != "":
			blocks = append(blocks, acp.TextBlock(part.Text))
		}
	}
	return blocks
}

func (s *Session) pictureBlock(path string) acp.ContentBlock {
	if s.capabilities.PromptCapabilities.Image {
		if data, err := fittedPicture(path); err == nil {
			return acp.ImageBlock(base64.StdEncoding.EncodeToString(data), http.DetectContentType(data))
		}
	}
	return acp.TextBlock("\nA picture is in the file " + path + "\n")
}

func fittedPicture(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	longest := max(size.Width, size.Height, maxPictureSide)
	if longest == maxPictureSide && len(data) <= maxPictureBytes {
		return data, nil
	}
	if size.Width*size.Height > maxPicturePixels {
		return nil, fmt.Errorf("%s is too large to scale", path)
	}
	original, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.Width*maxPictureSide/longest), max(1, size.Height*maxPictureSide/longest)))
	draw.BiLinear.Scale(scaled, scaled.Bounds(), original, original.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	if err = png.Encode(&out, scaled); out.Len() > maxPictureBytes {
		out.Reset()
		err = jpeg.Encode(&out, scaled, nil)
	}
	return out.Bytes(), err
}
