package reply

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
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for i := 3; i < len(noise.Pix); i += 4 {
		noise.Pix[i] = 255
	}
	var stored bytes.Buffer
	var r Reply
	if err := png.Encode(&stored, noise.SubImage(image.Rect(0, 0, 1000, 900))); err != nil || r.Picture(noise) != nil {
		t.Fatal("cannot encode the picture")
	}
	for range 3 {
		r.Image(stored.Bytes())
	}
	result := r.Result()
	encoded, _ := json.Marshal(result)
	if size := len(encoded); size > 9<<20 || len(result.Content) != 5 {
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
