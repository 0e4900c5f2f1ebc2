package chromium

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	js "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"porthole/browserpane/engine"
)

// Each new page and worker waits until it has been set up here.

func (s *session) NewView(options engine.ViewOptions) (engine.View, error) {
	if options.Observer == nil || options.Size.X <= 0 || options.Size.Y <= 0 {
		return nil, errors.New("a view needs an observer and a size")
	}
	if err := context.Cause(s.engine.alive); err != nil {
		return nil, err
	}
	v := s.newView(options)
	s.engine.conn.post(func() { s.whenMade(func() { s.open(v) }) })
	return v, nil
}

func (s *session) open(v *view) {
	if s.err != nil {
		v.giveUp(s.err)
		return
	}
	s.used = true
	s.creating++
	params := target.CreateTargetParams{URL: blank, BrowserContextID: s.id, NewWindow: new(true)}
	ask(s.engine.browser(), target.CreateTarget, params, func(result target.CreateTargetResult, err error) {
		s.creating--
		i := slices.IndexFunc(s.unclaimed, func(a target.EventAttachedToTarget) bool { return a.TargetInfo.TargetID == result.TargetID })
		if i < 0 {
			v.giveUp(errors.Join(errors.New("Chromium could not open a page"), err))
		} else {
			v.attach(s.unclaimed[i])
			s.unclaimed = slices.Delete(s.unclaimed, i, i+1)
		}
		if s.creating == 0 {
			for _, other := range s.unclaimed {
				s.engine.attached(other)
			}
			s.unclaimed = nil
		}
	})
}

func (e *Engine) attached(a target.EventAttachedToTarget) {
	s, to := e.sessions[a.TargetInfo.BrowserContextID], endpoint{e.conn, a.SessionID}
	switch {
	case s == nil || s.driven == nil && a.TargetInfo.Type != "page":
		tell(to, js.RunIfWaitingForDebugger, cdp.Empty{})
	case a.TargetInfo.Type != "page":
		// A worker's requests count as those of the page that is most likely to have started it.
		tell(to, network.Enable, unbuffered)
		tell(to, setWorkerAgent, e.agent(s.driven.options.UserAgentSuffix))
		tell(to, js.RunIfWaitingForDebugger, cdp.Empty{})
	case s.creating > 0 && a.TargetInfo.OpenerID == "":
		s.unclaimed = append(s.unclaimed, a)
	default:
		s.popup(a)
	}
}

func (s *session) popup(a target.EventAttachedToTarget) {
	opener := s.engine.frames[cdp.FrameID(a.TargetInfo.OpenerID)]
	if opener == nil {
		opener = s.driven // a link that was clicked with Control, or the middle button
	}
	if opener == nil || opener.closed {
		s.engine.discard(a)
		return
	}
	address := cmp.Or(opener.opening, a.TargetInfo.URL)
	opener.opening = ""
	if opener.savesBlob(address) {
		s.engine.discard(a)
		return
	}
	observer, receive := opener.options.Observer.Popup(address)
	if observer == nil {
		s.engine.discard(a)
		return
	}
	v := s.newView(opener.options)
	v.options.Observer, v.isPopup, opener.lost = observer, true, true
	v.attach(a)
	receive(v)
}

// discard closes a page that is not wanted. It may hold up its opener's process, so it is let go first.
func (e *Engine) discard(a target.EventAttachedToTarget) {
	ask(endpoint{e.conn, a.SessionID}, js.RunIfWaitingForDebugger, cdp.Empty{}, func(cdp.Empty, error) {
		tell(e.browser(), target.CloseTarget, target.CloseTargetParams{TargetID: a.TargetInfo.TargetID})
	})
}

// The proxy keeps the bodies, so the browser need not.
var unbuffered = network.EnableParams{MaxTotalBufferSize: new(int64(1)), MaxResourceBufferSize: new(int64(1)), MaxPostDataSize: new(int64(1))}

func (v *view) attach(a target.EventAttachedToTarget) {
	e := v.session.engine
	if v.closed {
		e.discard(a)
		return
	}
	v.endpoint.session, v.main = a.SessionID, cdp.FrameID(a.TargetInfo.TargetID)
	e.views[a.SessionID], e.frames[v.main] = v, v
	v.session.views = append(v.session.views, v)
	tell(v.endpoint, page.Enable, page.EnableParams{})
	tell(v.endpoint, network.Enable, unbuffered)
	tell(v.endpoint, emulation.SetUserAgentOverride, e.agent(v.options.UserAgentSuffix))
	tell(v.endpoint, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	tell(v.endpoint, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	v.resize()
	v.addScripts()
	tell(v.endpoint, js.RunIfWaitingForDebugger, cdp.Empty{})
	v.resume()
}

func (e *Engine) detached(d target.EventDetachedFromTarget) {
	if v := e.views[d.SessionID]; v != nil {
		v.options.Observer.CloseRequested()
		v.forget()
	}
	e.conn.abandon(d.SessionID, engine.ErrClosed)
}

// A worker has this command under its older name.
var setWorkerAgent = cdp.Command[emulation.SetUserAgentOverrideParams, cdp.Empty]{Method: "Network.setUserAgentOverride"}

// agent has pages see the browser that their users have. Without the metadata they would get no client hints.
func (e *Engine) agent(suffix string) emulation.SetUserAgentOverrideParams {
	metadata := &emulation.UserAgentMetadata{Platform: "Linux", Architecture: "x86"}
	if runtime.GOOS == "darwin" {
		metadata.Platform = "macOS"
	}
	if runtime.GOARCH == "arm64" {
		metadata.Architecture = "arm"
	}
	agent := strings.Replace(e.version.UserAgent, "HeadlessChrome", "Chrome", 1)
	return emulation.SetUserAgentOverrideParams{UserAgent: strings.TrimSpace(agent + " " + suffix), UserAgentMetadata: metadata}
}
