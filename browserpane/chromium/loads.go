package chromium

import (
	"cmp"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	js "github.com/chromedp/cdproto/runtime"

	"porthole/browserpane/engine"
)

// loads is what a view knows of its navigations.
type loads struct {
	// navigations holds each frame's, until its document arrives.
	navigations map[cdp.FrameID]*navigation
	// loading lasts from the main frame's commit to its load event.
	loading  bool
	inDialog bool
	// followed is the address of the last link or form that was used.
	followed string
	status   engine.Status
	// refreshing counts the questions about the history that are under way. behindStatus waits for them.
	refreshing   int
	behindStatus []func()
}

type navigation struct {
	frame  cdp.FrameID
	loader cdp.LoaderID
	// url is the last address that the observer was asked about, and verdict its answer, or nil.
	url     string
	verdict *bool
	// paused is the request that waits for the verdict.
	paused func(allow bool)
	// requested is set once a request has had that verdict, so the next is a redirect.
	requested bool
	redirects int
	// started is set once the observer has heard of LoadStarted, and answered once a response is on its way to the page.
	started, answered bool
}

func (v *view) Load(address string) {
	if address == "about:blank" {
		// The pointer would otherwise rest on the next page, and open whatever shows on hover there.
		v.Pointer(engine.PointerEvent{Action: engine.Move, X: -1, Y: -1})
	}
	v.leave(func(done func()) {
		tell(v.endpoint, page.Navigate, page.NavigateParams{URL: address})
		done()
	})
}

func (v *view) Reload() {
	v.leave(func(done func()) {
		ask(v.endpoint, page.Reload, page.ReloadParams{}, func(cdp.Empty, error) { done() })
	})
}

func (v *view) Back()    { v.travel(-1) }
func (v *view) Forward() { v.travel(1) }

func (v *view) travel(by int64) {
	v.leave(func(done func()) {
		ask(v.endpoint, page.GetNavigationHistory, cdp.Empty{}, func(history page.GetNavigationHistoryResult, _ error) {
			entry := v.entryAt(history, by)
			if entry == nil {
				done()
				return
			}
			ask(v.endpoint, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry.ID}, func(cdp.Empty, error) { done() })
		})
	})
}

// entryAt leaves out the blank page with which a view begins.
func (v *view) entryAt(history page.GetNavigationHistoryResult, by int64) *page.NavigationEntry {
	i := history.CurrentIndex + by
	if i < 0 || i >= int64(len(history.Entries)) || i == 0 && history.Entries[0].URL == blank {
		return nil
	}
	return history.Entries[i]
}

// leave starts a navigation, and holds the view's later jobs until start is done. It first waits for the page to
// answer. A hung page thus starts none, which is how it is found out: its process could not take the next document.
func (v *view) leave(start func(done func())) {
	v.do(func() {
		v.held, v.session.driven = true, v
		if v.crashed != "" || v.navigations[v.main] != nil {
			v.crashed = ""
			start(v.resume)
			return
		}
		askDocument(v, js.CallFunctionOn, v.function("", ""), func(js.CallFunctionOnResult, error) {
			if v.unusable() != nil {
				v.resume()
			} else {
				v.collectCoverage(func() { start(v.resume) })
			}
		})
	})
}

func (v *view) Stop() {
	v.do(func() {
		tell(v.endpoint, page.StopLoading, cdp.Empty{})
		v.endNavigation("")
		v.finishLoad()
	})
}

func (v *view) navigationRequested(e page.EventFrameRequestedNavigation) {
	if e.Disposition != page.ClientNavigationDispositionCurrentTab {
		v.opening = e.URL
	} else if e.Reason == page.ClientNavigationReasonAnchorClick || strings.HasPrefix(string(e.Reason), "formSubmission") {
		v.followed = e.URL
	}
}

func (v *view) navigationBegan(e page.EventFrameStartedNavigating) {
	v.session.engine.frames[e.FrameID] = v
	isFirstBlank := e.URL == blank && v.status.URL == "" && v.session.driven != v
	if known := v.navigations[e.FrameID]; !isFirstBlank && (known == nil || known.loader != e.LoaderID) &&
		!strings.HasSuffix(string(e.NavigationType), "ameDocument") {
		v.beginNavigation(e.FrameID, e.LoaderID, e.URL)
	}
}

func (v *view) beginNavigation(frame cdp.FrameID, loader cdp.LoaderID, address string) *navigation {
	n := &navigation{frame: frame, loader: loader}
	if frame == v.main {
		v.endNavigation("")
	}
	v.navigations[frame] = n
	v.decide(n, address)
	if frame == v.main {
		for pending := range v.calls {
			v.limitHeldCall(pending)
		}
	}
	return n
}

// decide asks the observer about a navigation's first address, or its next.
func (v *view) decide(n *navigation, address string) {
	n.url, n.verdict = address, nil
	kind := engine.Subframe
	if n.frame == v.main {
		kind = engine.MainFrame
	} else if address == v.followed {
		kind = engine.UnknownFrame // the frame is not just loading, so the guard has a closer look
	}
	var once sync.Once
	v.options.Observer.Navigating(address, kind, func(allow bool) {
		once.Do(func() { v.endpoint.conn.post(func() { v.decided(n, allow) }) })
	})
}

func (v *view) decided(n *navigation, allow bool) {
	current := !v.closed && v.navigations[n.frame] == n
	n.verdict = new(allow && current)
	if n.paused != nil {
		n.paused(*n.verdict)
		n.paused = nil
	}
	if *n.verdict && n.frame == v.main {
		v.announce(n)
	}
}

func (v *view) announce(n *navigation) {
	phase := engine.LoadRedirected
	if !n.started {
		v.finishLoad()
		phase, n.started = engine.LoadStarted, true
	}
	v.options.Observer.Loaded(engine.Load{Phase: phase, URL: n.url})
	status := v.status
	status.URL = n.url
	v.options.Observer.StatusChanged(status)
}

// endNavigation ends the main frame's without a document. Without a reason, it was cancelled.
func (v *view) endNavigation(reason string) {
	n := v.navigations[v.main]
	delete(v.navigations, v.main)
	if n != nil && n.started {
		v.options.Observer.Loaded(engine.Load{Phase: engine.LoadFailed, URL: n.url, Error: reason})
		v.options.Observer.Loaded(engine.Load{Phase: engine.LoadFinished, URL: n.url})
		v.options.Observer.StatusChanged(v.status)
	}
}

func (v *view) committed(e page.EventFrameNavigated) {
	frame, n := e.Frame, v.navigations[e.Frame.ID]
	if n != nil && n.loader != frame.LoaderID && n.loader != "" {
		n = nil // that one is for the document after this
	}
	address := frame.URL + frame.URLFragment
	switch {
	case frame.ID != v.main:
		if n != nil {
			delete(v.navigations, frame.ID)
		}
		v.refreshStatus() // a frame's pages are entries of the tab's history too
		return
	case n == nil && address == blank && v.status.URL == "":
		return // the page with which a view begins
	case frame.UnreachableURL != "":
		// Only a failure that no request told of gets as far as the browser's own error page.
		if n != nil {
			v.endNavigation("the browser refused to show it")
		}
		v.failCalls(engine.ErrDocumentGone, false)
		return
	case n == nil || !n.started:
		v.announce(&navigation{url: address})
	}
	next := v.navigations[v.main]
	if n != nil {
		delete(v.navigations, v.main)
		next = nil
	}
	v.forgetResources(frame.LoaderID)
	v.loading, v.status.URL, v.status.Title = true, address, ""
	v.options.Observer.Loaded(engine.Load{Phase: engine.LoadCommitted, URL: address})
	v.refreshStatus()
	v.noteProcess()
	if next != nil && next.started {
		next.started = false
		v.announce(next)
	}
	v.failCalls(engine.ErrDocumentGone, false)
}

// stoppedLoading ends a load that was stopped before its load event.
func (v *view) stoppedLoading(e page.EventFrameStoppedLoading) {
	if e.FrameID == v.main {
		v.finishLoad()
	} else {
		v.refreshStatus() // a frame may tell of its commit before the browser has added the entry
	}
}

func (v *view) finishLoad() {
	if v.loading {
		v.loading = false
		v.options.Observer.Loaded(engine.Load{Phase: engine.LoadFinished, URL: v.status.URL})
		v.refreshStatus()
	}
}

func (v *view) movedWithinDocument(e page.EventNavigatedWithinDocument) {
	if e.FrameID == v.main {
		v.status.URL = cmp.Or(e.URL, v.status.URL)
	}
	v.refreshStatus()
}

func (v *view) frameDetached(e page.EventFrameDetached) {
	if e.Reason == page.FrameDetachedReasonRemove {
		delete(v.session.engine.frames, e.FrameID)
		delete(v.navigations, e.FrameID)
	}
}

func (v *view) reportStatus() {
	if n := v.navigations[v.main]; n == nil || !n.started {
		v.options.Observer.StatusChanged(v.status)
	}
}

func (v *view) refreshStatus() {
	v.reportStatus()
	v.refreshing++
	ask(v.endpoint, page.GetNavigationHistory, cdp.Empty{}, func(history page.GetNavigationHistoryResult, err error) {
		if err == nil && !v.closed {
			v.status.CanGoBack, v.status.CanGoForward = v.entryAt(history, -1) != nil, v.entryAt(history, 1) != nil
			v.reportStatus()
		}
		v.refreshing--
		waiting := v.behindStatus
		v.behindStatus = nil
		for _, job := range waiting {
			job()
		}
	})
}

// afterStatus keeps an answer from overtaking the status that the page's last move brought.
func (v *view) afterStatus(job func()) {
	if v.refreshing == 0 {
		job()
	} else {
		v.behindStatus = append(v.behindStatus, job)
	}
}
