package proxy

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"porthole/internal/local"
)

// How much of a body is kept. A request's may have to be sent again, so it gets more.
const (
	MaxRequestBody  = 1 << 20
	MaxResponseBody = 256 << 10
)

// A Body is what was kept of one.
type Body struct {
	Data []byte
	// Size counts every byte that was sent.
	Size int64
	// Decoded counts them once decompressed.
	Decoded int64
	// Checksum is the CRC-32 of all that was sent.
	Checksum uint32
	// Partial is set if Data is not all of it.
	Partial bool
}

// Scripts, styles and pictures are on the developer's disk already.
var worthKeeping = regexp.MustCompile(`(?i)^$|json|xml|urlencoded|graphql|^text/(html|plain|csv|event-stream|x-component)|turbo-stream`)

type exchange struct {
	recorder          Recorder
	request, response capture
	// jar is set if Secure cookies must be mended.
	jar      *Jar
	host     string
	complete bool
	err      error
}

func (x *exchange) begin(recorder Recorder, r *http.Request, jar *Jar) {
	x.recorder = recorder
	if jar != nil && r.URL.Scheme == "http" && local.IsLoopback(r.URL.Hostname()) {
		x.jar, x.host = jar, r.URL.Hostname()
		jar.addWithheld(r)
	}
	restoreCookieNames(r.Header)
	// Compressed messages could not be read back.
	r.Header.Del("Sec-Websocket-Extensions")
	if recorder == nil {
		return
	}
	address := Address(r)
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		address = strings.Replace(address, "http", "ws", 1)
	}
	recorder.Began(r.Method, address, r.Header)
	if r.ContentLength != 0 {
		x.request.ReadCloser, x.request.limit = r.Body, MaxRequestBody
		r.Body = &x.request
	}
}

func (x *exchange) answer(response *http.Response) error {
	if x.recorder != nil {
		x.recorder.Answered(response.StatusCode, response.Proto, response.Header, x.request.body())
	}
	if x.jar != nil {
		x.jar.mend(x.host, response.Header)
	}
	if x.recorder == nil {
		return nil
	}
	if socket, ok := response.Body.(io.ReadWriteCloser); ok && response.StatusCode == http.StatusSwitchingProtocols {
		response.Body = watchSocket(socket, x.recorder.Frame)
		return nil
	}
	x.response.ReadCloser = response.Body
	if worthKeeping.MatchString(response.Header.Get("Content-Type")) || response.StatusCode >= http.StatusBadRequest {
		x.response.limit = MaxResponseBody
	}
	if encoding := response.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		x.response.decoder, x.response.limit = startDecoder(encoding, x.response.limit), 0
	}
	// The record is whole before the page has the last byte, so whoever waits for the page finds it.
	x.response.atEnd = func() { x.report(nil) }
	response.Body = &x.response
	return nil
}

func (x *exchange) end(request context.Context) {
	switch {
	case x.complete:
		x.report(nil)
	case request.Err() != nil:
		x.report(context.Canceled)
	default:
		x.report(cmp.Or(x.err, io.ErrUnexpectedEOF))
	}
}

func (x *exchange) report(err error) {
	if x.recorder == nil {
		return
	}
	response := x.response.body()
	if decoder := x.response.decoder; decoder != nil {
		checksum := response.Checksum
		response = decoder.finish(response.Size)
		response.Checksum = checksum
	}
	x.recorder.Ended(x.request.body(), response, err)
	x.recorder = nil
}

// A capture keeps the start of what is read through it.
type capture struct {
	io.ReadCloser
	limit   int
	atEnd   func()
	decoder *decoder
	mu      sync.Mutex
	data    []byte
	size    int64
	sum     uint32
}

func (c *capture) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.mu.Lock()
	c.size, c.sum = c.size+int64(n), crc32.Update(c.sum, crc32.IEEETable, p[:n])
	c.data = append(c.data, p[:min(n, c.limit-len(c.data))]...)
	c.mu.Unlock()
	if c.decoder != nil {
		_, _ = c.decoder.Write(p[:n]) // it may have given up
	}
	if errors.Is(err, io.EOF) && c.atEnd != nil {
		c.atEnd()
	}
	return n, err
}

func (c *capture) body() Body {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Body{Data: c.data[:len(c.data):len(c.data)], Size: c.size, Decoded: c.size, Checksum: c.sum, Partial: int64(len(c.data)) < c.size}
}
