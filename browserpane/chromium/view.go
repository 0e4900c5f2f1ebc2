package chromium

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	js "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"porthole/browserpane/engine"
)

const blank = "about:blank"

// A view is a page target. All but its session and its connection are used only on the loop.
type view struct {
	session  *session
	endpoint endpoint
	options  engine.ViewOptions
	main     cdp.FrameID
	isPopup  bool

	// queue holds the jobs that wait while held is set: for the target, or for a command that must come first.
	queue []func()
	held  bool
	// crashed is why it has no process, until the next load.
	crashed string
	// ending is set from Terminate until the process has gone.
	ending, closed bool

	zoom   float64
	clicks int64
	// opening is the address that the page last asked to open elsewhere.
	opening string

	scripts
	loads
	coverage
	resources map[network.RequestID]*engine.Resource
	lastID    uint64
}

var viewEvents = handlers(
	on(js.ExecutionContextCreated, (*view).contextCreated),
	on(js.ExecutionContextDestroyed, (*view).contextDestroyed),
	on(js.ExecutionContextsCleared, (*view).contextsCleared),
	on(js.BindingCalled, (*view).bindingCalled),
	on(page.FrameAttached, func(v *view, e page.EventFrameAttached) { v.session.engine.frames[e.FrameID] = v }),
	on(page.FrameDetached, (*view).frameDetached),
	on(page.FrameStartedNavigating, (*view).navigationBegan),
	on(page.FrameNavigated, (*view).committed),
	on(page.NavigatedWithinDocument, (*view).movedWithinDocument),
	on(page.LoadEventFired, func(v *view, _ page.EventLoadEventFired) { v.finishLoad() }),
	on(page.FrameStoppedLoading, (*view).stoppedLoading),
	on(page.FrameRequestedNavigation, (*view).navigationRequested),
	on(page.WindowOpen, func(v *view, e page.EventWindowOpen) { v.opening = e.URL }),
	on(page.JavascriptDialogOpening, (*view).dialogOpened),
	on(page.FileChooserOpened, (*view).chooserOpened),
	on(network.RequestWillBeSent, (*view).requestBegan),
	on(network.ResponseReceived, (*view).requestAnswered),
	on(network.LoadingFinished, (*view).requestFinished),
	on(network.LoadingFailed, (*view).requestFailed),
	on(inspector.TargetCrashed, (*view).processEnded),
)

func (s *session) newView(options engine.ViewOptions) *view {
	return &view{
		session: s, endpoint: endpoint{conn: s.engine.conn}, options: options, held: true, zoom: 1,
		scripts:   scripts{contexts: map[js.ExecutionContextID]string{}, calls: map[*pendingCall]bool{}},
		loads:     loads{navigations: map[cdp.FrameID]*navigation{}},
		resources: map[network.RequestID]*engine.Resource{},
	}
}

// do runs job on the loop, after the view's earlier jobs, unless the view has been closed by then.
func (v *view) do(job func()) {
	v.endpoint.conn.post(func() {
		v.enqueue(func() {
			if !v.closed {
				job()
			}
		})
	})
}

// atOnce is do for what the queue may be waiting for.
func (v *view) atOnce(job func()) {
	v.endpoint.conn.post(func() {
		if !v.closed && v.main != "" {
			job()
		}
	})
}

func (v *view) enqueue(job func()) {
	if v.queue = append(v.queue, job); !v.held {
		v.resume()
	}
}

func (v *view) resume() {
	for v.held = false; !v.held && len(v.queue) > 0; {
		job := v.queue[0]
		v.queue = v.queue[1:]
		job()
	}
}

// unusable says why the page cannot be asked anything.
func (v *view) unusable() error {
	switch {
	case v.closed:
		return engine.ErrClosed
	case v.crashed != "":
		return engine.ErrDocumentGone
	}
	return nil
}

// answers reports whether a command would reach the page's process now.
func (v *view) answers() bool {
	return v.unusable() == nil && !v.held && v.navigations[v.main] == nil && !v.inDialog
}

// AssumeFocus has nothing to do, since every view acts as focused.
func (*view) AssumeFocus() {}

func (v *view) FixSize(size image.Point) {
	v.do(func() {
		if size != (image.Point{}) {
			v.options.Size = size
			v.resize()
		}
	})
}

func (v *view) SetZoom(factor float64) {
	v.do(func() {
		v.zoom = factor
		v.resize()
	})
}

func (v *view) resize() {
	width, height := int64(float64(v.options.Size.X)/v.zoom), int64(math.Round(float64(v.options.Size.Y)/v.zoom))
	tell(v.endpoint, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, DeviceScaleFactor: v.zoom, ScreenWidth: max(width, 1920), ScreenHeight: max(height, 1080),
	})
}

func (v *view) dialogOpened(e page.EventJavascriptDialogOpening) {
	v.inDialog = true
	var once sync.Once
	v.options.Observer.Dialog(engine.Dialog{Kind: string(e.Type), Message: e.Message, Default: e.DefaultPrompt}, func(accept bool, text string) {
		once.Do(func() {
			v.atOnce(func() {
				v.inDialog = false
				tell(v.endpoint, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
				if e.Type == page.DialogTypeBeforeunload && !accept {
					v.endNavigation("")
				}
			})
		})
	})
}

func (v *view) chooserOpened(e page.EventFileChooserOpened) {
	if paths, _ := v.options.Observer.ChooseFiles(); len(paths) > 0 {
		tell(v.endpoint, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: e.BackendNodeID})
	}
}

func (v *view) Terminate() {
	v.atOnce(func() {
		if v.crashed == "" {
			v.ending = true
			tell(v.endpoint, page.StopLoading, cdp.Empty{}) // a page that is being left would be spared
			tell(v.endpoint, page.Crash, cdp.Empty{})
		}
	})
}

func (v *view) processEnded(inspector.EventTargetCrashed) {
	if v.crashed = "its process crashed, or ran out of memory"; v.ending {
		v.crashed = "it stopped responding"
	}
	v.ending, v.inDialog, v.loading = false, false, false
	clear(v.navigations)
	clear(v.resources)
	v.contextsCleared(js.EventExecutionContextsCleared{})
	v.options.Observer.Crashed(v.crashed)
	v.failCalls(engine.ErrDocumentGone, true)
	v.endpoint.conn.abandon(v.endpoint.session, engine.ErrDocumentGone)
}

// giveUp is for a view that never got its target.
func (v *view) giveUp(err error) {
	if !v.closed {
		v.options.Observer.Crashed(err.Error())
		v.forget()
	}
}

func (v *view) Close() {
	v.endpoint.conn.post(func() {
		if !v.closed && v.main != "" {
			tell(v.session.engine.browser(), target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(v.main)})
		}
		v.forget()
	})
}

func (v *view) forget() {
	e, s := v.session.engine, v.session
	v.closed = true
	delete(e.views, v.endpoint.session)
	for id, owner := range e.frames {
		// The browser closes a popup that became a download before it tells of the download.
		if owner == v && (id != v.main || !v.isPopup) {
			delete(e.frames, id)
		}
	}
	s.views = slices.DeleteFunc(s.views, func(other *view) bool { return other == v })
	v.failCalls(engine.ErrClosed, true)
	v.resume()
}
