package proxy

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A Mock is an answer that the proxy gives in the server's place. With only a Delay, the server still answers.
type Mock struct {
	Status int
	Body   *string
	Header http.Header
	Delay  time.Duration
	Fail   bool
}

// Replaces reports whether the server is left out.
func (m *Mock) Replaces() bool {
	return m != nil && (m.Status != 0 || m.Body != nil || len(m.Header) > 0 || m.Fail)
}

// IsPreflight reports whether the browser is asking if a page of another origin may send a request.
func IsPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
}

var errMockFailure = errors.New("network error")

type mockTransport struct {
	*Mock
	server http.RoundTripper
}

func (m mockTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if IsPreflight(r) {
		return answerTo(r, http.StatusNoContent, "", http.Header{
			"Access-Control-Allow-Methods": r.Header["Access-Control-Request-Method"],
			"Access-Control-Allow-Headers": r.Header["Access-Control-Request-Headers"],
			"Access-Control-Max-Age":       {"0"},
		}), nil
	}
	if m.Replaces() && r.Body != nil {
		_, _ = io.Copy(io.Discard, r.Body) // so that it is recorded
	}
	select {
	case <-time.After(m.Delay):
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	switch {
	case !m.Replaces():
		return m.server.RoundTrip(r)
	case m.Fail:
		return nil, errMockFailure
	}
	return answerTo(r, cmp.Or(m.Status, http.StatusOK), *cmp.Or(m.Body, new("")), m.Header), nil
}

// answerTo makes a response that a page of any origin may read, and that no cache keeps beyond the mock's end.
func answerTo(r *http.Request, status int, body string, own http.Header) *http.Response {
	if status == http.StatusNoContent || status == http.StatusNotModified {
		body = ""
	}
	header := http.Header{"Content-Type": {contentType(body)}}
	allowOrigin(header, r)
	for name, values := range own.Clone() {
		header[name] = values
		header.Add("Access-Control-Expose-Headers", name)
	}
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	return &http.Response{
		StatusCode: status, Proto: r.Proto, Header: header, Request: r,
		Body: io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body)),
	}
}

func contentType(body string) string {
	switch {
	case json.Valid([]byte(body)):
		return "application/json"
	case strings.HasPrefix(strings.TrimSpace(body), "<"):
		return "text/html; charset=utf-8"
	}
	return "text/plain; charset=utf-8"
}
