package proxy

import (
	"compress/gzip"
	"compress/zlib"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
)

// maxDecoded bounds the work spent on measuring one body.
const maxDecoded = 256 << 20

var decoders = map[string]func(io.Reader) (io.Reader, error){
	"gzip":    func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	"deflate": func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	"br":      func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
}

// A decoder keeps the start of a compressed body as it passes, and measures all of it.
type decoder struct {
	*io.PipeWriter
	plain capture
	whole chan bool
}

func startDecoder(encoding string, limit int) *decoder {
	compressed, writer := io.Pipe()
	d := &decoder{PipeWriter: writer, plain: capture{limit: limit}, whole: make(chan bool, 1)}
	go func() {
		defer compressed.Close()
		d.whole <- d.decode(encoding, compressed)
	}()
	return d
}

func (d *decoder) decode(encoding string, compressed io.Reader) (whole bool) {
	open := decoders[strings.ToLower(encoding)]
	if open == nil {
		return false
	}
	reader, err := open(compressed)
	if err != nil {
		return false
	}
	d.plain.ReadCloser = io.NopCloser(reader)
	n, err := io.Copy(io.Discard, io.LimitReader(&d.plain, maxDecoded))
	return err == nil && n < maxDecoded
}

// finish returns the decoded body of a response of that many bytes.
func (d *decoder) finish(sent int64) Body {
	_ = d.Close()
	whole := <-d.whole
	body := d.plain.body()
	body.Size, body.Partial = sent, body.Partial || !whole && sent > 0
	return body
}
