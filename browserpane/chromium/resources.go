package chromium

import (
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"porthole/browserpane/engine"
)

// The page does not wait for these, and the browser may never say that they have ended.
var unreported = []network.ResourceType{
	network.ResourceTypePreflight, network.ResourceTypePing, network.ResourceTypeCSPViolationReport,
	network.ResourceTypePrefetch, network.ResourceTypeManifest, network.ResourceTypeOther,
}

func (v *view) requestBegan(e network.EventRequestWillBeSent) {
	address := e.Request.URL
	if e.Type == network.ResourceTypeDocument {
		address += e.Request.URLFragment
	}
	if r := v.resources[e.RequestID]; r != nil {
		r.URL = address // a redirect
		return
	}
	// One without a loader is a worker's script, whose end only the worker hears of.
	if e.LoaderID != "" && !slices.Contains(unreported, e.Type) {
		v.lastID++
		v.resources[e.RequestID] = &engine.Resource{ID: v.lastID, Method: e.Request.Method, URL: address}
		v.report(e.RequestID, engine.ResourceStarted)
	}
}

func (v *view) report(id network.RequestID, phase engine.ResourcePhase) {
	r := v.resources[id]
	if r == nil {
		return
	}
	if r.Phase = phase; phase >= engine.ResourceFinished {
		delete(v.resources, id)
	}
	v.options.Observer.ResourceChanged(*r)
}

func (v *view) requestAnswered(e network.EventResponseReceived) {
	if r := v.resources[e.RequestID]; r != nil {
		r.Status, r.MIME = int(e.Response.Status), e.Response.MimeType
		v.report(e.RequestID, engine.ResourceAnswered)
	}
}

func (v *view) requestFinished(e network.EventLoadingFinished) {
	v.report(e.RequestID, engine.ResourceFinished)
}

func (v *view) requestFailed(e network.EventLoadingFailed) {
	phase, reason := engine.ResourceFailed, e.ErrorText
	switch {
	case e.Canceled:
		phase, reason = engine.ResourceCancelled, ""
	case e.CorsErrorStatus != nil:
		reason = "CORS keeps the answer from the page: " + string(e.CorsErrorStatus.CorsError)
	}
	if r := v.resources[e.RequestID]; r != nil {
		r.Error, r.Withheld = reason, e.CorsErrorStatus != nil
		v.report(e.RequestID, phase)
	}
	if n := v.navigations[v.main]; n != nil && n.loader == cdp.LoaderID(e.RequestID) {
		v.endNavigation(reason)
	}
}

// forgetResources drops those of the document that has gone. The new one's own request has its loader's id.
func (v *view) forgetResources(loader cdp.LoaderID) {
	for id := range v.resources {
		if id != network.RequestID(loader) {
			delete(v.resources, id)
		}
	}
}
