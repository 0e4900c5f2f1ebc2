package proxy

import (
	"bytes"
	"slices"
	"testing"
)

func TestFramesAreReadHoweverTheBytesAreCut(t *testing.T) {
	long := bytes.Repeat([]byte("x"), MaxFrame+1)
	stream := slices.Concat(
		[]byte{0x01, 0x82, 1, 2, 3, 4, 't' ^ 1, 'e' ^ 2}, // masked, and continued
		[]byte{0x89, 1, '!'},                             // a ping in between
		[]byte{0x80, 1, 'a'},
		[]byte{0x81, 0},
		[]byte{0x82, 126, byte(len(long) >> 8), byte(len(long))}, long,
	)
	for _, size := range []int{1, 3, len(stream)} {
		var got []Frame
		reader := frameReader{report: func(f Frame) { got = append(got, f) }}
		for chunk := range slices.Chunk(stream, size) {
			reader.feed(chunk)
		}
		if len(got) != 3 || string(got[0].Data) != "tea" || got[1].Size != 0 || !got[2].Binary || !got[2].Partial || len(got[2].Data) != MaxFrame {
			t.Errorf("in chunks of %d: %.200v", size, got)
		}
	}
}
