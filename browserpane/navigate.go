package browserpane

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
)

// MaxViewport bounds each side of a viewport, in CSS pixels.
const MaxViewport = 4096

// Open loads a local address. If the person has another site open, that stays as it is, in its own tab.
func (pg *Page) Open(ctx context.Context, address string) (Effect, error) {
	address = onLocalhost(address)
	return pg.do(ctx, func(a *action) error {
		p := a.pane
		if err := a.CheckAddress(address); err != nil {
			if refusal, ok := errors.AsType[*NotLocalError](err); ok && refusal.Host != "" {
				p.news.add(Change{Kind: Blocked, Host: refusal.Host})
			}
			return err
		}
		foreign := a.checkSite(locked(p, a.tab.siteLocked)) != nil
		before := a.progress()
		err := a.navigate(func() error {
			if foreign {
				if err := p.newTabLocked(p.active.profileName); err != nil {
					return err
				}
			}
			return p.active.loadLocked(address)
		})
		if err != nil || a.Err() != nil {
			return err
		}
		return a.checkArrival(address, before)
	})
}

// checkArrival catches the loads that the engine gives up without an error.
func (a *action) checkArrival(address string, before progress) error {
	now := a.progress()
	moved := now.tab != before.tab || now.documents != before.documents || strings.Contains(address, "#")
	if moved && !isBlank(now.url) {
		return nil
	}
	h := &a.pane.history
	isDownload, err := a.wait(time.Second, func() bool {
		return a.pane.downloading > 0 || slices.ContainsFunc(h.Events(a.since), func(e history.Event) bool { return e.Kind == history.DownloadEvent })
	})
	if _, dialog := errors.AsType[*DialogError](err); isDownload || dialog {
		return a.settle(nil, 0)
	}
	if failure := locked(a.pane, func() *LoadError { return a.pane.active.failure }); failure != nil {
		return &LoadError{failure.URL, failure.Reason}
	}
	request := locked(a.pane, func() history.Request { return *h.Latest(withPath(address)) })
	reason := "the server sent no page"
	switch {
	case request.Seq <= a.since:
		reason = a.pane.browser.quirks.Name + " made no request; like all browsers, it keeps some ports restricted"
	case request.Status == 0 && !request.Proxied() && strings.HasPrefix(address, "https:"):
		// WebKit sometimes reports a certificate that it has refused as a cancelled load.
		reason = "the connection ended without an answer, perhaps over a TLS error such as an untrusted certificate"
	}
	return cmp.Or(err, error(&LoadError{URL: address, Reason: reason}))
}

// navigate starts a navigation with the pane locked, and waits for its page.
func (a *action) navigate(start func() error) error {
	p := a.pane
	a.beginInput()
	p.mu.Lock()
	p.navigated = true
	err := start()
	t := p.active
	asked, explicit := t.navigations, t.wanted != ""
	p.stateChangedLocked()
	p.mu.Unlock()
	if err != nil {
		return err
	}
	a.tab, a.effect.Changed = t, true
	if explicit {
		limit := a.timeout
		if asked == 0 {
			// No page has run yet, so none can hang. A busy machine is just slow to start the tab's process.
			limit = a.navigationTimeout()
		}
		err = a.watched(limit+hangGrace, func(ctx context.Context) error {
			return t.until(ctx, func() bool { return t.navigations > asked || t.wanted == "" })
		})
	}
	for range 2 {
		if err == nil && !locked(p, func() bool { return t.provisional }) {
			err = a.watched(a.timeout+hangGrace, t.ping)
		}
	}
	if _, hung := errors.AsType[*CrashError](err); hung && explicit && !a.recovered {
		// It was the page before that hung, and a new process can load this one.
		a.recovered = true
		return a.navigate(start)
	}
	if _, dialog := errors.AsType[*DialogError](err); err != nil && !dialog && !errors.Is(err, errNoAnswer) {
		return err
	}
	return a.settle(nil, 0)
}

// leave navigates away from the current page if it is local, even if it failed or crashed.
func (a *action) leave(move func(*tab) error) error {
	p := a.pane
	if err := a.checkSite(locked(p, a.tab.siteLocked)); err != nil {
		return err
	}
	return a.navigate(func() error { return move(p.active) })
}

// Back goes back in the current tab.
func (pg *Page) Back(ctx context.Context) (Effect, error) {
	return pg.travel(ctx, pg.State().CanGoBack, "back", engine.View.Back)
}

// Forward goes forward in the current tab.
func (pg *Page) Forward(ctx context.Context) (Effect, error) {
	return pg.travel(ctx, pg.State().CanGoForward, "forward", engine.View.Forward)
}

func (pg *Page) travel(ctx context.Context, possible bool, direction string, move func(engine.View)) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		before := a.progress()
		err := a.leave(func(t *tab) error {
			if !possible {
				return &RefusedError{Reason: "there is no page to go " + direction + " to", Advice: "use browser_open"}
			}
			return t.travelLocked(move)
		})
		now, quirks := a.progress(), a.pane.browser.quirks
		stayed := now.navigations == before.navigations && now.url == before.url
		if err == nil && quirks.LosesFrameHistory && stayed && locked(a.pane, func() bool { return len(a.tab.frames) > 0 }) {
			a.effect.Warning = "no page or frame was loaded. If a frame was to go " + direction + ", use Chromium: " + quirks.Name +
				" cannot move one after its page was left and returned to"
		}
		return err
	})
}

// Reload loads the current page again.
func (pg *Page) Reload(ctx context.Context) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		if err := a.checkSite(locked(a.pane, a.tab.addressLocked)); err != nil {
			return err
		}
		return a.leave((*tab).reloadLocked)
	})
}

// Tab takes "new", "close", "last" or a tab's number.
func (pg *Page) Tab(ctx context.Context, which string) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		p := a.pane
		if which == "close" {
			if err := a.checkSite(locked(p, a.tab.siteLocked)); err != nil {
				return err
			}
		}
		err := locked(p, func() error {
			number, err := strconv.Atoi(which)
			switch {
			case which == "new":
				return p.newTabLocked(p.active.profileName)
			case which == "close":
				p.closeTabLocked(p.active)
				return nil
			case which == "last":
				return p.selectTabLocked(len(p.tabs))
			case err != nil:
				return errors.New("tab takes new, close, last or a tab's number, not " + Quote(which))
			}
			return p.selectTabLocked(number)
		})
		a.effect.Changed = err == nil
		if err != nil {
			return &RefusedError{Reason: err.Error(), Advice: "browser_context lists the tabs"}
		}
		return nil
	})
}

// AnswerDialog answers the dialog that is open, or the next to open. text is for a prompt; nil accepts its suggestion.
func (pg *Page) AnswerDialog(ctx context.Context, accept bool, text *string) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		t, p := a.tab, a.pane
		if err := a.checkSite(locked(p, t.siteLocked)); err != nil {
			return err
		}
		if _, err := a.wait(a.timeout, func() bool { return false }); !errors.As(err, new(*DialogError)) {
			return cmp.Or(err, error(&CheckError{Patience: Patience{a.timeout}, Found: errNoDialog.Error()}))
		}
		a.beginInput()
		a.effect.Changed = true
		err := locked(p, func() error {
			if t.dialog == nil {
				return errNoDialog
			}
			return t.answerDialogLocked(accept, *cmp.Or(text, &t.dialog.Default))
		})
		if err != nil {
			return err
		}
		// The navigation that "Leave this page?" held back has been counted already.
		a.start.navigations--
		return a.settle(nil, 0)
	})
}

// SetViewport holds the page at a size, in CSS pixels.
func (pg *Page) SetViewport(ctx context.Context, size image.Point) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		if min(size.X, size.Y) < 100 || max(size.X, size.Y) > MaxViewport {
			return refused("a viewport is 100 to %d pixels a side, not %s", MaxViewport, saySize(size))
		}
		err := a.ready()
		if err != nil && !errors.Is(err, ErrNoPage) {
			return err
		}
		blank := err != nil
		if !blank {
			a.beginInput()
			if err := a.script(nil).Begin(); err != nil {
				return err
			}
		}
		a.pane.rearrange(func() {
			a.pane.viewport, a.pane.zoom = size, 1
			a.pane.stateChangedLocked()
		})
		a.effect.Changed = true
		if blank {
			return nil
		}
		// A resize need not change the DOM, which is what a retry waits for.
		_ = a.script(nil).AwaitWidth(size.X, lookAgain.Milliseconds())
		err = a.retry(func() error {
			now, err := a.viewport()
			// A viewport that is scaled to fit the pane can be a few pixels taller.
			if err != nil || now.X == size.X && now.Y >= size.Y-1 && now.Y <= size.Y+size.Y/100+2 {
				return err
			}
			return &NotReadyError{Reason: "the viewport stayed at " + saySize(now)}
		})
		if err != nil {
			return err
		}
		return a.settle(nil, 1)
	})
}

func (a *action) viewport() (image.Point, error) {
	size, err := a.script(nil).Viewport()
	return image.Pt(int(size.X), int(size.Y)), err
}
