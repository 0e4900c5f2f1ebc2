package browserpane

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/browserpane/proxy"
	"porthole/internal/text"
)

// Tokens are looked for in small bodies only: the search is slow, and a sign-in's answer is short.
const learnedBody = 16 << 10

func (p *Pane) addRequestLocked(r *history.Request) *history.Request {
	p.history.AddRequest(r)
	p.requestChangedLocked(r, false)
	return r
}

func (p *Pane) requestChangedLocked(r *history.Request, ended bool) {
	change := Change{Kind: RequestChanged}
	if ended && r.Failed() {
		change.Seq = r.Seq
	}
	p.news.add(change)
	p.wakeLocked()
}

// The engine can report a request this long after the proxy has seen it.
const engineLag = 500 * time.Millisecond

// logResourceLocked records what the engine says of a request, where the proxy cannot.
func (t *tab) logResourceLocked(r *resource, change engine.Resource) {
	p := t.pane
	ended := change.Phase >= engine.ResourceFinished
	// The proxy never sees what a service worker answers.
	hasOutcome := change.Status != 0 || change.Phase == engine.ResourceFailed
	if r.logged == nil && r.status == 0 && hasOutcome && !change.Withheld && t.profile.hasWorker.Load() &&
		!p.history.Proxied(r.method, r.url, r.started.Add(-engineLag)) {
		r.logged = p.addRequestLocked(&history.Request{Method: r.method, URL: r.url, Local: true})
	}
	if entry := r.logged; entry != nil {
		entry.Status, entry.MIME, entry.Cancelled = change.Status, change.MIME, change.Phase == engine.ResourceCancelled
		if change.Phase == engine.ResourceFailed {
			entry.Error = t.explainLocked(change.URL, change.Error)
		}
		if ended {
			entry.Ended = time.Now()
		}
		p.requestChangedLocked(entry, ended)
		return
	}
	// The server has answered, but the browser keeps the answer from the page.
	if change.Phase == engine.ResourceFailed && change.Withheld {
		if entry := p.history.Latest(change.URL); entry.Seq != 0 && !entry.Failed() {
			entry.Error = change.Error
			p.requestChangedLocked(entry, true)
		}
	}
}

// A requestRecorder writes what the proxy sees into a pane's history.
type requestRecorder struct {
	pane    *Pane
	profile *profile
	entry   *history.Request
	// repeats is the unanswered request that the engine is sending again.
	repeats *history.Request
	mocked  bool
}

func (r *requestRecorder) Began(method, address string, header http.Header) {
	p := r.pane
	p.browser.secrets.LearnHeaders(header)
	p.browser.learnTokens(address)
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := p.unreached; p.browser.quirks.RepeatsUnanswered && last != nil && last.URL == address && last.Method == method && time.Since(last.Ended) < 25*time.Millisecond {
		r.entry, r.repeats = &history.Request{}, last
		last.Ended = time.Now()
		return
	}
	r.entry = p.addRequestLocked(&history.Request{Method: strings.Clone(method), URL: address, Local: true, Mocked: r.mocked})
	r.entry.SetRequestHeaders(header)
}

func (b *Browser) learnTokens(texts ...string) {
	for _, text := range texts {
		b.secrets.Learn(text[:min(len(text), learnedBody)])
	}
}

func keptBody(body proxy.Body) history.Body {
	return history.Body{Text: string(body.Data), Size: body.Size, Partial: body.Partial}
}

func (r *requestRecorder) Answered(status int, protocol string, header http.Header, request proxy.Body) {
	p := r.pane
	p.browser.secrets.LearnHeaders(header)
	if len(header["Set-Cookie"]) > 0 {
		r.profile.cookiesChanged()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.repeats != nil {
		r.entry, r.repeats.Error, r.repeats.Ended = r.repeats, "", time.Time{}
	}
	r.entry.Status, r.entry.Protocol, r.entry.RequestBody = status, protocol, keptBody(request)
	p.noteChallengeLocked(r.entry, header)
	r.entry.SetResponseHeaders(header)
	r.entry.MIME, _, _ = mime.ParseMediaType(header.Get("Content-Type"))
	p.requestChangedLocked(r.entry, false)
}

func (r *requestRecorder) Frame(frame proxy.Frame) {
	p := r.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	p.history.AddFrame(r.entry, history.SocketFrame{Time: time.Now(), Sent: frame.Sent, Body: keptBody(frame.Body)})
	p.news.add(Change{Kind: RequestChanged})
}

func (r *requestRecorder) Ended(request, response proxy.Body, err error) {
	p := r.pane
	sent, received := keptBody(request), keptBody(response)
	p.browser.learnTokens(sent.Text, received.Text)
	p.mu.Lock()
	defer p.mu.Unlock()
	entry := r.entry
	entry.Ended, entry.DecodedSize, entry.Checksum = time.Now(), response.Decoded, response.Checksum
	if entry.Cancelled = errors.Is(err, context.Canceled); err != nil && !entry.Cancelled {
		entry.Error = proxy.Explain(err)
		if entry.Status == 0 && entry.Seq != 0 {
			p.unreached = entry
		}
	}
	p.history.SetBodies(entry, sent, received)
	if entry.Seq != 0 {
		p.requestChangedLocked(entry, true)
	}
}

// Requests lists the requests after seq, oldest first, without secrets. Request has their headers and bodies.
func (p *Pane) Requests(after int) []history.Request {
	return p.requests(after, func(*history.Request) bool { return true })
}

func (p *Pane) requests(after int, keep func(*history.Request) bool) []history.Request {
	var list []history.Request
	p.mu.Lock()
	for _, r := range p.history.Requests(after) {
		if keep(r) {
			list = append(list, r.Summary())
		}
	}
	p.mu.Unlock()
	for i, r := range list {
		list[i].URL, list[i].Error = p.browser.Redact(r.URL), p.browser.Redact(r.Error)
	}
	return list
}

// Request returns one request in full, without secrets.
func (p *Pane) Request(seq int) (history.Request, bool) {
	r, ok := p.RawRequest(seq)
	return p.browser.RedactRequest(r), ok
}

// RawRequest returns a request as it was sent, secrets included, for sending it again.
func (p *Pane) RawRequest(seq int) (history.Request, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rest := p.history.Requests(seq - 1)
	if len(rest) == 0 || rest[0].Seq != seq {
		return history.Request{}, false
	}
	return rest[0].Full(), true
}

// RedactRequest returns a copy of a request, from a pane or from anywhere else, without secrets or binary data.
func (b *Browser) RedactRequest(r history.Request) history.Request {
	b.secrets.LearnHeaders(r.RequestHeaders)
	b.secrets.LearnHeaders(r.ResponseHeaders)
	b.learnTokens(r.URL, r.RequestBody.Text, r.ResponseBody.Text)
	body := func(body history.Body, hide func(string) string) history.Body {
		if isBinary(body.Text) {
			return history.Body{Size: body.Size, Partial: true}
		}
		body.Text = strings.ToValidUTF8(hide(body.Text), "")
		return body
	}
	r.URL, r.Error = b.Redact(r.URL), b.Redact(r.Error)
	r.RequestHeaders, r.ResponseHeaders = b.secrets.Headers(r.RequestHeaders), b.secrets.Headers(r.ResponseHeaders)
	r.RequestBody, r.ResponseBody = body(r.RequestBody, b.secrets.Sent), body(r.ResponseBody, b.Redact)
	r.Frames = slices.Clone(r.Frames)
	for i, frame := range r.Frames {
		if r.Frames[i].Body = body(frame.Body, b.Redact); frame.Sent {
			r.Frames[i].Body = body(frame.Body, b.secrets.Sent)
		}
	}
	return r
}

func isBinary(body string) bool {
	return strings.ContainsRune(body, 0) || !utf8.ValidString(text.Cut(body, 64)) && len(body) > 64
}
