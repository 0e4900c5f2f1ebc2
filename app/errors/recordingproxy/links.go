package recordingproxy

import (
	"bytes"
	"io"

	"golang.org/x/text/transform"
)

// replacingOrigin rewrites one origin to another in a stream. Laravel, Rails and WordPress write whole addresses into
// their forms, which would otherwise go round the proxy.
func replacingOrigin(r io.Reader, from, to string) io.Reader {
	return transform.NewReader(r, originReplacer{from: []byte(from), to: []byte(to)})
}

type originReplacer struct {
	transform.NopResetter
	from, to []byte
}

func (o originReplacer) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		if !atEOF && bytes.HasPrefix(o.from, rest) {
			return written, read, transform.ErrShortSrc
		}
		out, used := rest[:1], 1
		// What follows tells localhost:3000 from localhost:30001, and shop.test from shop.test:5173.
		if after, ok := bytes.CutPrefix(rest, o.from); ok && (len(after) == 0 || bytes.ContainsAny(after[:1], "/?#\"'< ")) {
			out, used = o.to, len(o.from)
		}
		if written+len(out) > len(dst) {
			return written, read, transform.ErrShortDst
		}
		written, read = written+copy(dst[written:], out), read+used
	}
	return written, read, nil
}
