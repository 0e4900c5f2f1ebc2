package proxy

import (
	"encoding/binary"
	"io"
)

// MaxFrame is how much of a WebSocket message is kept.
const MaxFrame = 16 << 10

// A Frame is one WebSocket message.
type Frame struct {
	// Sent is set for a message from the page.
	Sent   bool
	Binary bool
	Body
}

type watchedSocket struct {
	io.ReadWriteCloser
	received, sent frameReader
}

func watchSocket(socket io.ReadWriteCloser, report func(Frame)) io.ReadWriteCloser {
	return &watchedSocket{socket, frameReader{report: report}, frameReader{report: report, sent: true}}
}

func (s *watchedSocket) Read(p []byte) (int, error) {
	n, err := s.ReadWriteCloser.Read(p)
	s.received.feed(p[:n])
	return n, err
}

func (s *watchedSocket) Write(p []byte) (int, error) {
	s.sent.feed(p)
	return s.ReadWriteCloser.Write(p)
}

// A frameReader follows one direction of RFC 6455 as the bytes pass, however they are cut up.
type frameReader struct {
	report func(Frame)
	sent   bool

	header         []byte
	inPayload      bool
	left, position uint64
	mask           [4]byte
	last, control  bool
	message        Frame
}

func (r *frameReader) feed(data []byte) {
	for len(data) > 0 {
		if r.inPayload {
			n := min(uint64(len(data)), r.left)
			r.payload(data[:n])
			data, r.left = data[n:], r.left-n
		} else {
			r.header, data = append(r.header, data[0]), data[1:]
			r.inPayload = r.parseHeader()
		}
		if r.inPayload && r.left == 0 {
			r.inPayload = false
			if r.last && !r.control {
				r.message.Partial = int64(len(r.message.Data)) < r.message.Size
				r.report(r.message)
			}
		}
	}
}

// parseHeader reports whether the header is whole.
func (r *frameReader) parseHeader() bool {
	h := r.header
	if len(h) < 2 {
		return false
	}
	length, masked := uint64(h[1]&0x7f), h[1]&0x80 != 0
	size := 2 + map[uint64]int{126: 2, 127: 8}[length]
	if masked && len(h) < size+4 || len(h) < size {
		return false
	}
	switch length {
	case 126:
		length = uint64(binary.BigEndian.Uint16(h[2:]))
	case 127:
		length = binary.BigEndian.Uint64(h[2:])
	}
	r.mask = [4]byte{}
	copy(r.mask[:], h[size:])
	opcode := h[0] & 0x0f
	r.left, r.position, r.last, r.control = length, 0, h[0]&0x80 != 0, opcode >= 8
	if opcode == 1 || opcode == 2 {
		r.message = Frame{Sent: r.sent, Binary: opcode == 2}
	}
	r.header = h[:0]
	return true
}

func (r *frameReader) payload(data []byte) {
	if r.control {
		return
	}
	for i, b := range data[:min(len(data), MaxFrame-len(r.message.Data))] {
		r.message.Data = append(r.message.Data, b^r.mask[(r.position+uint64(i))%4])
	}
	r.position += uint64(len(data))
	r.message.Size += int64(len(data))
}
