package agent

import (
	"encoding/base64"
	"net/http"
	"os"

	"github.com/coder/acp-go-sdk"

	"porthole/internal/panics"
	"porthole/internal/picture"
)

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

func fittedPicture(path string) (_ []byte, err error) {
	defer panics.Recover("reading a picture", &err)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return picture.Fit(data, picture.MaxBytes)
}
