package browserpane

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"porthole/browserpane/engine"
	"porthole/browserpane/proxy"
)

const (
	// MaxSocketFrames is how many of a WebSocket's latest messages are kept.
	MaxSocketFrames = 100
	// MaxBodyBytes bounds all the bodies of a pane together. The oldest are dropped first.
	MaxBodyBytes = 32 << 20
	// Tokens are looked for in small bodies only: the search is slow, and a sign-in's answer is short.
	learnedBody = 16 << 10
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

	RequestHeaders  http.Header   `json:"requestHeaders,omitempty"`
	ResponseHeaders http.Header   `json:"responseHeaders,omitempty"`
	RequestBody     Body          `json:"requestBody,omitzero"`
	ResponseBody    Body          `json:"responseBody,omitzero"`
	Frames          []SocketFrame `json:"frames,omitempty"`

	// The history keeps the headers here instead. RawRequest unpacks them.
	sent, received packedHeader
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

// Failed reports whether the request is an error. A missing favicon is none, nor is a cancelled request.
func (r Request) Failed() bool {
	return (r.Error != "" || r.Status >= http.StatusBadRequest) && !iconPath.MatchString(r.URL)
}

// Outcome is the status, or what came in its place.
func (r Request) Outcome() string {
	switch {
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

func (p *Pane) addRequest(r *Request) *Request {
	h := &p.history
	r.Seq, r.Started, r.URL = h.next(), time.Now(), clip(r.URL, maxConsoleText)
	h.requests = trim(append(h.requests, r), MaxRequests, func(r *Request) bool { return r.Failed() })
	p.requestChanged(r, false)
	return r
}

func (p *Pane) requestChanged(r *Request, ended bool) {
	change := Change{Kind: RequestChanged}
	if ended && r.Failed() {
		change.Seq = r.Seq
	}
	p.news.add(change)
	p.wake()
}

// addBodyBytes keeps the bodies within their budget.
func (h *history) addBodyBytes(n int) {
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

func (h *history) latest(address string) *Request {
	address = withoutFragment(address)
	for _, r := range slices.Backward(h.requests) {
		if r.URL == address {
			return r
		}
	}
	return &Request{}
}

func (h *history) failureOf(address string) string { return h.latest(address).Error }
func (h *history) methodOf(address string) string  { return h.latest(address).Method }

// logResource records what the engine says of a request, where the proxy cannot.
func (t *tab) logResource(r *resource, change engine.Resource) {
	p := t.pane
	ended := change.Phase >= engine.ResourceFinished
	if entry := r.logged; entry != nil {
		entry.Status, entry.MIME, entry.Cancelled = change.Status, change.MIME, change.Phase == engine.ResourceCancelled
		if change.Phase == engine.ResourceFailed {
			entry.Error = t.explain(change.URL, change.Error)
		}
		if ended {
			entry.Ended = time.Now()
		}
		p.requestChanged(entry, ended)
		return
	}
	// The server has answered, but the browser keeps the answer from the page.
	if change.Phase == engine.ResourceFailed && change.Withheld {
		if entry := p.history.latest(change.URL); entry.Seq != 0 && !entry.Failed() {
			entry.Error = change.Error
			p.requestChanged(entry, true)
		}
	}
}

// A requestRecorder writes what the proxy sees into a pane's history.
type requestRecorder struct {
	pane    *Pane
	profile *profile
	entry   *Request
}

func (r *requestRecorder) Began(method, address string, header http.Header) {
	p := r.pane
	p.browser.secrets.LearnHeaders(header)
	p.browser.learnTokens(address)
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := p.history.unreached; p.browser.quirks.RepeatsUnanswered && last != nil && last.URL == address && last.Method == method && time.Since(last.Ended) < 25*time.Millisecond {
		r.entry = &Request{}
		last.Ended = time.Now()
		return
	}
	r.entry = p.addRequest(&Request{Method: strings.Clone(method), URL: address, sent: pack(header), Local: true})
}

// learnTokens skips markup, in whose scripts `token = "…"` is as likely to be code as a credential.
func (b *Browser) learnTokens(texts ...string) {
	for _, text := range texts {
		if len(text) <= learnedBody && !strings.HasPrefix(text, "<") {
			b.secrets.Learn(text)
		}
	}
}

func keptBody(body proxy.Body) Body {
	return Body{Text: string(body.Data), Size: body.Size, Partial: body.Partial}
}

func (r *requestRecorder) Answered(status int, header http.Header, request proxy.Body) {
	p := r.pane
	p.browser.secrets.LearnHeaders(header)
	if len(header["Set-Cookie"]) > 0 {
		r.profile.cookiesChanged()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	r.entry.Status, r.entry.received, r.entry.RequestBody = status, pack(header), keptBody(request)
	r.entry.MIME, _, _ = mime.ParseMediaType(header.Get("Content-Type"))
	p.requestChanged(r.entry, false)
}

func (r *requestRecorder) Frame(frame proxy.Frame) {
	p := r.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	frames := r.entry.Frames
	r.entry.Frames = append(frames[max(0, len(frames)-MaxSocketFrames+1):], SocketFrame{time.Now(), frame.Sent, keptBody(frame.Body)})
	p.history.addBodyBytes(len(frame.Data))
	p.news.add(Change{Kind: RequestChanged})
}

func (r *requestRecorder) Ended(request, response proxy.Body, err error) {
	p := r.pane
	sent, received := keptBody(request), keptBody(response)
	p.browser.learnTokens(sent.Text, received.Text)
	p.mu.Lock()
	defer p.mu.Unlock()
	entry := r.entry
	entry.Ended, entry.RequestBody, entry.ResponseBody = time.Now(), sent, received
	if entry.Cancelled = errors.Is(err, context.Canceled); err != nil && !entry.Cancelled {
		entry.Error = proxy.Explain(err)
		if entry.Status == 0 && entry.Seq != 0 {
			p.history.unreached = entry
		}
	}
	p.history.addBodyBytes(entry.keptBytes())
	if entry.Seq != 0 {
		p.requestChanged(entry, true)
	}
}

// Requests lists the requests after seq, oldest first, without secrets. Request has their headers and bodies.
func (p *Pane) Requests(after int) []Request {
	var list []Request
	p.mu.Lock()
	for _, r := range since(p.history.requests, after, func(r *Request) int { return r.Seq }) {
		summary := *r
		summary.sent, summary.received, summary.Frames = "", "", nil
		summary.RequestBody.Text, summary.ResponseBody.Text = "", ""
		list = append(list, summary)
	}
	p.mu.Unlock()
	for i, r := range list {
		list[i].URL, list[i].Error = p.browser.Redact(r.URL), p.browser.Redact(r.Error)
	}
	return list
}

// Request returns one request in full, without secrets.
func (p *Pane) Request(seq int) (Request, bool) {
	r, ok := p.RawRequest(seq)
	return p.browser.RedactRequest(r), ok
}

// RawRequest returns a request as it was sent, secrets included, for sending it again.
func (p *Pane) RawRequest(seq int) (Request, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rest := since(p.history.requests, seq-1, func(r *Request) int { return r.Seq })
	if len(rest) == 0 || rest[0].Seq != seq {
		return Request{}, false
	}
	r := *rest[0]
	r.RequestHeaders, r.ResponseHeaders, r.sent, r.received = r.sent.unpack(), r.received.unpack(), "", ""
	return r, true
}

// RedactRequest returns a copy of a request, from a pane or from anywhere else, without secrets or binary data.
func (b *Browser) RedactRequest(r Request) Request {
	b.secrets.LearnHeaders(r.RequestHeaders)
	b.secrets.LearnHeaders(r.ResponseHeaders)
	b.learnTokens(r.URL, r.RequestBody.Text, r.ResponseBody.Text)
	body := func(body Body) Body {
		if isBinary(body.Text) {
			return Body{Size: body.Size, Partial: true}
		}
		body.Text = b.Redact(strings.ToValidUTF8(body.Text, ""))
		return body
	}
	r.URL, r.Error = b.Redact(r.URL), b.Redact(r.Error)
	r.RequestHeaders, r.ResponseHeaders = b.secrets.Headers(r.RequestHeaders), b.secrets.Headers(r.ResponseHeaders)
	r.RequestBody, r.ResponseBody = body(r.RequestBody), body(r.ResponseBody)
	r.Frames = slices.Clone(r.Frames)
	for i, frame := range r.Frames {
		r.Frames[i].Body = body(frame.Body)
	}
	return r
}

func isBinary(text string) bool {
	return strings.ContainsRune(text, 0) || !utf8.ValidString(clip(text, 64)) && len(text) > 64
}
