package gateway

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/internal/picture"
)

func TestPicturesThatDoNotCompressStillFitOneMessage(t *testing.T) {
	t.Parallel()
	noise := image.NewRGBA(image.Rect(0, 0, 2000, 900))
	must(rand.NewChaCha8([32]byte{}).Read(noise.Pix))
	for i := 3; i < len(noise.Pix); i += 4 {
		noise.Pix[i] = 255
	}
	var stored bytes.Buffer
	var r reply
	if err := png.Encode(&stored, noise.SubImage(image.Rect(0, 0, 1000, 900))); err != nil || r.picture(noise) != nil {
		t.Fatal("cannot encode the picture")
	}
	for range 3 {
		r.image(stored.Bytes())
	}
	result := r.result(nil)
	if size := len(must(json.Marshal(result))); size > 9<<20 || len(result.Content) != 5 {
		t.Fatalf("the reply has %d parts in %d bytes", len(result.Content), size)
	}
	for _, content := range result.Content[1:] {
		sent := content.(*mcp.ImageContent)
		size, format, err := image.DecodeConfig(bytes.NewReader(sent.Data))
		if err != nil || size.Width > picture.MaxSide || size.Width < 1000 || len(sent.Data) > picture.MaxBytes || sent.MIMEType != "image/"+format {
			t.Errorf("a picture is %s, %d px wide and %d bytes: %v", sent.MIMEType, size.Width, len(sent.Data), err)
		}
	}
}
