package history

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxSocketFrames is how many of a WebSocket's latest messages are kept.
	MaxSocketFrames = 100
	// MaxBodyBytes bounds all the bodies together. The oldest are dropped first.
	MaxBodyBytes = 32 << 20
)

// A Request is one exchange with a server. Only a development host's has headers and bodies.
type Request struct {
	Seq    int    `json:"seq"`
	Method string `json:"method"`
	URL    string `json:"url"`
	// Status is 0 until there is an answer.
	Status int    `json:"status"`
	MIME   string `json:"mime,omitempty"`
	// Error says why no whole answer came. Cancelled is set instead if the page gave the request up.
	Error     string    `json:"error,omitempty"`
	Cancelled bool      `json:"cancelled,omitempty"`
	Started   time.Time `json:"started"`
	// Ended is zero while the request is under way.
	Ended time.Time `json:"ended,omitzero"`
	// Local is set if it went to a local host, or came from a local page.
	Local bool `json:"local"`
	// Mocked is set if a mock step answered in the server's place.
	Mocked bool `json:"mocked,omitempty"`
	// Protocol is such as "HTTP/2.0", and DecodedSize the response's size once decompressed. Only the proxy knows them.
	Protocol    string `json:"protocol,omitempty"`
	DecodedSize int64  `json:"decodedSize,omitempty"`
	// Checksum tells one response from another. Only the proxy knows it.
	Checksum uint32 `json:"-"`

	RequestHeaders  http.Header   `json:"requestHeaders,omitempty"`
	ResponseHeaders http.Header   `json:"responseHeaders,omitempty"`
	RequestBody     Body          `json:"requestBody,omitzero"`
	ResponseBody    Body          `json:"responseBody,omitzero"`
	Frames          []SocketFrame `json:"frames,omitempty"`

	// A History keeps the headers here instead, to save memory. Full unpacks them.
	sent, received packedHeader
	// destination is the Sec-Fetch-Dest header.
	destination string
}

// A Body is what was kept of one.
type Body struct {
	// Text is empty for scripts, styles and pictures. After redaction it is empty for other binary data too.
	Text string `json:"text,omitempty"`
	Size int64  `json:"size"`
	// Partial is set if Text is not all of it.
	Partial bool `json:"partial,omitempty"`
}

// A SocketFrame is one WebSocket message.
type SocketFrame struct {
	Time time.Time `json:"time"`
	Sent bool      `json:"sent"`
	Body
}

// Browsers ask for these by themselves, and most apps in development have none.
var iconPath = regexp.MustCompile(`/(favicon|apple-touch-icon)[^/?]*\.(ico|png|svg)(\?|$)`)

// Failed reports whether the request is an error. A missing favicon is none, nor is a cancelled or a mocked request.
func (r Request) Failed() bool {
	return (r.Error != "" || r.Status >= http.StatusBadRequest) && !r.Mocked && !iconPath.MatchString(r.URL)
}

// IsWrite reports whether the request is meant to change something.
func (r Request) IsWrite() bool {
	return !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, r.Method)
}

var dataType = regexp.MustCompile(`[/+](json|ndjson|x-ndjson|xml|plain|csv|event-stream|protobuf|x-protobuf)$`)

// IsFetch reports whether a script asked with fetch or XMLHttpRequest. The engine tells that only to secure and loopback
// hosts, so another's request is judged by its method and its answer.
func (r Request) IsFetch() bool {
	if r.destination != "" {
		return r.destination == "empty" && r.Status != http.StatusSwitchingProtocols
	}
	return r.IsWrite() || dataType.MatchString(r.MIME) && !strings.HasPrefix(r.MIME, "image/")
}

// Offline is the Error of a request that was made while its pane was set offline.
const Offline = "offline"

// Proxied reports whether the proxy has recorded the request, and not only the engine.
func (r *Request) Proxied() bool { return r.sent != "" }

// fault tells apart the requests that have failed on the server's side, and the writes that still may.
func (r *Request) fault() string {
	if r.Status < http.StatusInternalServerError && (!r.IsWrite() || r.Status != 0 && r.Error == "") {
		return ""
	}
	path, _, _ := strings.Cut(r.URL, "?")
	return r.Method + " " + path + " " + r.Outcome()
}

// Outcome is the status, or what came in its place.
func (r Request) Outcome() string {
	switch {
	case r.Mocked:
		r.Mocked = false
		return r.Outcome() + " (mocked)"
	case r.Error != "":
		return "failed (" + r.Error + ")"
	case r.Status != 0:
		return strconv.Itoa(r.Status)
	case r.Cancelled:
		return "cancelled"
	}
	return "pending"
}

// Duration is zero while the request is under way.
func (r Request) Duration() time.Duration { return max(0, r.Ended.Sub(r.Started)) }

func (r *Request) keptBytes() int {
	size := len(r.RequestBody.Text) + len(r.ResponseBody.Text)
	for _, frame := range r.Frames {
		size += len(frame.Text)
	}
	return size
}

// SetRequestHeaders keeps a copy of the headers that were sent.
func (r *Request) SetRequestHeaders(header http.Header) {
	r.sent, r.destination = pack(header), strings.Clone(header.Get("Sec-Fetch-Dest"))
}

// SetResponseHeaders keeps a copy of the headers that were received.
func (r *Request) SetResponseHeaders(header http.Header) { r.received = pack(header) }

// Summary is a kept request without its headers, bodies and messages.
func (r Request) Summary() Request {
	r.sent, r.received, r.Frames, r.RequestBody.Text, r.ResponseBody.Text = "", "", nil, "", ""
	return r
}

// Full is a kept request with its headers.
func (r Request) Full() Request {
	r.RequestHeaders, r.ResponseHeaders, r.sent, r.received = r.sent.unpack(), r.received.unpack(), "", ""
	return r
}

// SetBodies keeps the bodies of a request that has ended.
func (h *History) SetBodies(r *Request, sent, received Body) {
	r.RequestBody, r.ResponseBody = sent, received
	h.addBodyBytes(r.keptBytes())
}

// AddFrame keeps a message of a WebSocket.
func (h *History) AddFrame(r *Request, frame SocketFrame) {
	r.Frames = append(r.Frames[max(0, len(r.Frames)-MaxSocketFrames+1):], frame)
	h.addBodyBytes(len(frame.Text))
}

// addBodyBytes keeps the bodies within their budget.
func (h *History) addBodyBytes(n int) {
	if h.bodyBytes += n; h.bodyBytes <= MaxBodyBytes {
		return
	}
	h.bodyBytes = 0
	for _, r := range slices.Backward(h.requests) {
		if size := r.keptBytes(); h.bodyBytes+size <= MaxBodyBytes/2 {
			h.bodyBytes += size
			continue
		}
		for _, body := range []*Body{&r.RequestBody, &r.ResponseBody} {
			*body = Body{Size: body.Size, Partial: body.Size > 0}
		}
		r.Frames = nil
	}
}

// Proxied reports whether the proxy has seen a request since some time.
func (h *History) Proxied(method, address string, since time.Time) bool {
	address, _, _ = strings.Cut(address, "#")
	for _, r := range slices.Backward(h.requests) {
		if r.Started.Before(since) {
			break
		}
		if r.Proxied() && r.URL == address && (r.Method == method || r.Method == "GET") {
			return true
		}
	}
	return false
}

// Latest returns the last request for an address, or an empty one.
func (h *History) Latest(address string) *Request {
	address, _, _ = strings.Cut(address, "#")
	for _, r := range slices.Backward(h.requests) {
		if r.URL == address {
			return r
		}
	}
	return &Request{}
}
