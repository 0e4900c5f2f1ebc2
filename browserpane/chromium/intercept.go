package chromium

import (
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"porthole/browserpane/engine"
)

// Each document's request waits here before it is sent, and again when it has been answered.
var intercepted = fetch.EnableParams{HandleAuthRequests: new(true), Patterns: []*fetch.RequestPattern{
	{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageRequest},
	{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse},
	{ResourceType: network.ResourceTypeOther, RequestStage: fetch.RequestStageRequest},
}}

// release lets a request go on, or aborts it. The page then stays as it is, with no error page in its place.
func (e *Engine) release(r fetch.EventRequestPaused, allow bool) {
	if allow {
		tell(e.browser(), fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: r.RequestID})
	} else {
		tell(e.browser(), fetch.FailRequest, fetch.FailRequestParams{RequestID: r.RequestID, ErrorReason: network.ErrorReasonAborted})
	}
}

func (e *Engine) requestPaused(r fetch.EventRequestPaused) {
	switch v := e.frames[r.FrameID]; {
	case r.ResourceType != network.ResourceTypeDocument:
		// No page asked for the tab's icon, and its 404 would count against one.
		accepts, _ := r.Request.Headers["Accept"].(string)
		e.release(r, !strings.HasPrefix(accepts, "image/"))
	case v == nil || v.closed:
		e.release(r, false)
	case r.ResponseStatusCode == 0 && r.ResponseErrorReason == "":
		v.documentRequested(r)
	case r.FrameID == v.main:
		v.documentAnswered(r)
	default:
		e.release(r, !leadsOutside(r))
	}
}

func (v *view) documentRequested(r fetch.EventRequestPaused) {
	address, loader := r.Request.URL+r.Request.URLFragment, cdp.LoaderID(r.NetworkID)
	n := v.navigations[r.FrameID]
	switch {
	case n == nil: // a popup's first navigation begins before the popup is known
		n = v.beginNavigation(r.FrameID, loader, address)
	case loader != "" && n.loader != "" && n.loader != loader:
		v.session.engine.release(r, false) // it has been replaced
		return
	case n.requested || !sameDocument(n.url, address):
		v.decide(n, address)
	}
	n.requested = true
	proceed := func(allow bool) {
		v.session.engine.release(r, allow)
		if !allow && v.navigations[v.main] == n {
			v.endNavigation("")
		}
	}
	if n.verdict != nil {
		proceed(*n.verdict)
	} else {
		n.paused = proceed
	}
}

func sameDocument(a, b string) bool {
	a, _, _ = strings.Cut(a, "#")
	b, _, _ = strings.Cut(b, "#")
	return a == b
}

func header(r fetch.EventRequestPaused, name string) string {
	for _, entry := range r.ResponseHeaders {
		if strings.EqualFold(entry.Name, name) {
			return entry.Value
		}
	}
	return ""
}

func isRedirect(r fetch.EventRequestPaused) bool {
	return r.ResponseStatusCode/100 == 3 && header(r, "Location") != ""
}

// leadsOutside reports a redirect that the browser would hand to another program.
func leadsOutside(r fetch.EventRequestPaused) bool {
	next, err := url.Parse(header(r, "Location"))
	return isRedirect(r) && err == nil && !slices.Contains([]string{"", "http", "https"}, next.Scheme)
}

var failures = map[network.ErrorReason]string{
	network.ErrorReasonAborted:           "",
	network.ErrorReasonConnectionRefused: "connection refused",
	network.ErrorReasonNameNotResolved:   "the name was not found",
	network.ErrorReasonTimedOut:          "the connection timed out",
}

// explain has little to go on: the browser names the cause only on an error page.
func explain(r fetch.EventRequestPaused) string {
	if reason, known := failures[r.ResponseErrorReason]; known {
		return reason
	}
	if strings.HasPrefix(r.Request.URL, "https:") {
		return "TLS error: the site's certificate is not trusted, or the connection broke"
	}
	return "the connection broke, or its port is one that browsers keep restricted"
}

// After one more, the browser would show an error page.
const mostRedirects = 19

func (v *view) documentAnswered(r fetch.EventRequestPaused) {
	e, n := v.session.engine, v.navigations[v.main]
	if n == nil || r.NetworkID != "" && n.loader != "" && n.loader != cdp.LoaderID(r.NetworkID) {
		e.release(r, false) // it has been stopped or replaced
		return
	}
	kind, _, _ := mime.ParseMediaType(header(r, "Content-Type"))
	observer, chooses := v.options.Observer.(engine.ResponseObserver)
	n.answered = !isRedirect(r)
	switch {
	case r.ResponseErrorReason != "":
		e.release(r, false)
		v.endNavigation(explain(r))
	case isRedirect(r) && n.redirects >= mostRedirects:
		e.release(r, false)
		v.endNavigation("too many redirects")
	case leadsOutside(r):
		e.release(r, false)
		v.options.Observer.Navigating(header(r, "Location"), engine.MainFrame, func(bool) {})
		v.endNavigation("")
	case r.ResponseStatusCode >= http.StatusBadRequest && header(r, "Content-Length") == "0":
		// The browser would put a page of its own in the place of an empty one.
		tell(e.browser(), fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: r.RequestID, ResponseCode: r.ResponseStatusCode, Body: []byte("\n"),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	case r.ResponseStatusCode == http.StatusOK && chooses && observer.WantsDownload(kind):
		_, params, _ := mime.ParseMediaType(header(r, "Content-Disposition"))
		headers := slices.DeleteFunc(r.ResponseHeaders, func(h *fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, "Content-Disposition") })
		tell(e.browser(), fetch.ContinueResponse, fetch.ContinueResponseParams{
			RequestID: r.RequestID, ResponseCode: r.ResponseStatusCode,
			ResponseHeaders: append(headers, &fetch.HeaderEntry{Name: "Content-Disposition", Value: mime.FormatMediaType("attachment", params)}),
		})
	default:
		n.redirects++
		e.release(r, true)
	}
}

// authRequired shows the body of the 401. Signing in is the proxy's job.
func (e *Engine) authRequired(r fetch.EventAuthRequired) {
	tell(e.browser(), fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{
		RequestID: r.RequestID, AuthChallengeResponse: &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth},
	})
}
