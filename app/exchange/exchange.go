// Package exchange holds one HTTP request with its response, as they were sent. An Exchange carries the person's
// secrets, so it stays in memory and is redacted before it is shown.
package exchange

import (
	"net/http"
	"net/url"
	"time"
)

// MaxBody is how much of a body is kept.
const MaxBody = 1 << 20

// An Exchange is a request and its response.
type Exchange struct {
	Start, End time.Time
	Method     string
	URL        *url.URL
	Header     http.Header
	Body       []byte
	BodyCut    bool // Body is only the beginning

	Status         int
	ResponseHeader http.Header
	ResponseBody   []byte // decompressed

	FromPane bool // else from another client, through the recording proxy
}

// Label reads "POST /checkout".
func (e Exchange) Label() string { return e.Method + " " + e.URL.EscapedPath() }
