package browserpane

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/internal/local"
	"porthole/internal/text"
)

// An observer keeps a tab in step with its view.
type observer struct {
	tab  *tab
	view engine.View
}

var _ engine.PersonObserver = (*observer)(nil)

// update runs change with the pane locked, unless the tab has let this view go.
func (o *observer) update(change func(t *tab, p *Pane)) {
	t := o.tab
	t.pane.mu.Lock()
	defer t.pane.mu.Unlock()
	if t.view != nil && t.view == o.view {
		change(t, t.pane)
	}
}

// Frames and scripts load these all the time, and none leads to another site.
var stayingSchemes = regexp.MustCompile(`^$|^(about|blob|data|javascript):`)

func (o *observer) Navigating(address string, in engine.FrameKind, decide func(bool)) {
	guarded := false
	o.update(func(t *tab, p *Pane) {
		t.navigations++
		// A frame may load from anywhere, and is then opaque.
		guarded = p.guarded && in != engine.Subframe && !stayingSchemes.MatchString(address) && p.browser.hosts.check(address, false) != nil
		if guarded {
			t.undecided++
		}
		p.wakeLocked()
	})
	if !guarded {
		decide(true)
		return
	}
	go func() {
		refusal := o.tab.pane.browser.hosts.check(address, true)
		allowed := refusal == nil || in == engine.UnknownFrame && o.tab.isForFrame(address)
		decide(allowed)
		o.update(func(t *tab, p *Pane) {
			t.undecided--
			if !allowed {
				t.refuseLocked(refusal)
			}
			p.wakeLocked()
		})
	}()
}

// isForFrame guesses whether a navigation is a frame's, for an engine that cannot tell.
// If it wrongly says yes, one request is sent, and StatusChanged stops the page before it is shown.
func (t *tab) isForFrame(address string) bool {
	p := t.pane
	p.mu.Lock()
	redirecting, hasForeignFrame := t.provisional, false
	for _, each := range t.frames {
		hasForeignFrame = hasForeignFrame || !p.browser.hosts.allLocal(each.origins)
	}
	p.mu.Unlock()
	if redirecting {
		return false
	}
	who, err := t.tell(mainFrame).WhoNavigates(address)
	return err == nil && (who == "frame" || who == "" && hasForeignFrame)
}

func (t *tab) refuseLocked(refusal error) {
	t.wanted = ""
	t.pane.blockedLocked(refusal)
	t.closeIfEmptyPopupLocked()
}

func (t *tab) closeIfEmptyPopupLocked() {
	if t.opener != nil && isBlank(t.url) {
		t.pane.closeTabLocked(t)
	}
}

func (p *Pane) blockedLocked(refusal error) {
	var notLocal *NotLocalError
	if errors.As(refusal, &notLocal) {
		p.addEventLocked(history.Event{Kind: history.BlockedEvent, Text: "stopped on the way to " + notLocal.URL, URL: notLocal.URL, Local: true})
		if notLocal.Host != "" {
			p.news.add(Change{Kind: Blocked, Host: notLocal.Host})
		}
	}
}

func (o *observer) Loaded(load engine.Load) {
	o.update(func(t *tab, p *Pane) {
		switch load.Phase {
		case engine.LoadStarted, engine.LoadRedirected:
			t.loading, t.provisional, t.failure, t.crashed = true, true, nil, ""
			t.wanted = cmp.Or(t.wanted, load.URL)
		case engine.LoadCommitted:
			byStep := p.acting && time.Since(t.devReloadAt) > loadPatience
			unasked := !byStep && withoutFragment(t.url) == withoutFragment(load.URL)
			t.devReloadAt = time.Time{}
			t.forgetDocumentLocked()
			t.overtaken = t.navigations
			t.provisional, t.url, t.wanted, t.method = false, load.URL, "", "GET"
			for id, each := range t.resources {
				if withoutFragment(each.url) == withoutFragment(load.URL) && each.status >= http.StatusBadRequest {
					t.health.page = fmt.Sprintf("the page was answered with %d", each.status)
				}
				if withoutFragment(each.url) == withoutFragment(load.URL) {
					t.health.status, t.health.request = each.status, p.history.Latest(load.URL).Seq
				}
				if each.url == load.URL {
					t.method = cmp.Or(p.history.Latest(load.URL).Method, each.method)
				} else {
					delete(t.resources, id)
				}
			}
			t.profile.cookiesChanged()
			if !isBlank(load.URL) {
				p.addEventLocked(history.Event{Kind: history.NavigationEvent, Text: load.URL, URL: load.URL, Reloaded: unasked, Local: t.isLocalLocked()})
			}
		case engine.LoadFailed:
			if load.Error != "" && t.provisional {
				t.failure = &LoadError{URL: load.URL, Reason: t.explainLocked(load.URL, load.Error)}
			}
		case engine.LoadFinished:
			if t.provisional && t.opener != nil && isBlank(t.url) && t.failure == nil {
				// The popup's only page became a download, which needs its view until it ends.
				if slices.Contains(p.tabs, t.opener) {
					p.activateLocked(t.opener)
				}
			}
			if t.provisional {
				t.wanted = ""
			}
			t.loading, t.provisional = false, false
		}
		p.stateChangedLocked()
	})
}

// siteLocked is the address by which the page is judged. A blank popup belongs to its opener.
func (t *tab) siteLocked() string {
	if isBlank(t.url) && t.opener != nil {
		return t.opener.siteLocked()
	}
	return t.url
}

func (t *tab) isLocalLocked() bool { return t.pane.browser.hosts.check(t.siteLocked(), false) == nil }

// explainLocked prefers the proxy's account of a failure, since all that the engine sees is the proxy hanging up.
func (t *tab) explainLocked(address, fromEngine string) string {
	if reason := t.pane.history.Latest(address).Error; reason != "" {
		return reason
	}
	if reason, ok := t.profile.unreachable.LoadAndDelete(hostOf(address)); ok {
		return reason.(string)
	}
	return fromEngine
}

func (o *observer) StatusChanged(status engine.Status) {
	o.update(func(t *tab, p *Pane) {
		t.status = status
		if t.provisional && t.failure == nil && status.URL != t.url && status.URL != t.wanted && status.URL != "" {
			t.wanted = status.URL
			if refusal := p.browser.hosts.check(status.URL, false); p.guarded && refusal != nil && !stayingSchemes.MatchString(status.URL) {
				t.view.Stop()
				t.refuseLocked(refusal)
			}
		}
		// The engine also reports addresses that are still loading. history.pushState can only stay within the origin.
		if !t.provisional && t.wanted == "" && originOf(status.URL) == originOf(t.url) && t.url != "" {
			t.url = status.URL
		}
		p.stateChangedLocked()
	})
}

var endlessType = regexp.MustCompile(`^(text/event-stream|video/|audio/|multipart/x-mixed-replace)`)

func (o *observer) ResourceChanged(change engine.Resource) {
	o.update(func(t *tab, p *Pane) {
		if t.countRequestLocked(change.Phase); !strings.HasPrefix(change.URL, "http") {
			return
		}
		r := t.resources[change.ID]
		if change.Phase == engine.ResourceStarted {
			r = &resource{method: cmp.Or(change.Method, "GET"), url: change.URL, started: time.Now()}
			t.resources[change.ID] = r
			if !p.browser.hosts.IsDev(hostOf(change.URL), false) {
				r.logged = p.addRequestLocked(&history.Request{Method: r.method, URL: r.url, Local: t.isLocalLocked() && !t.provisional})
			}
		}
		if r == nil {
			return
		}
		r.url = change.URL
		r.endless = r.endless || endlessType.MatchString(change.MIME)
		if change.Phase >= engine.ResourceFinished {
			delete(t.resources, change.ID)
			if (strings.Contains(change.MIME, "javascript") || isScript.MatchString(r.url)) && r.started.After(p.lastInputAt) {
				t.scripts++
			}
		}
		if failed := change.Phase == engine.ResourceFailed || change.Status >= http.StatusBadRequest; failed && r.status == 0 && isScript.MatchString(r.url) {
			t.scriptFailedLocked(r.url)
		}
		t.logResourceLocked(r, change)
		r.status = change.Status
		p.wakeLocked()
	})
}

func (o *observer) Dialog(dialog engine.Dialog, answer func(bool, string)) {
	held := false
	o.update(func(t *tab, p *Pane) {
		if t.dismissesOnLeavingLocked(dialog.Kind) {
			return
		}
		dialog.Message = text.Cut(dialog.Message, history.MaxEventText)
		said := dialog.Kind + " " + Quote(dialog.Message)
		if p.autoDismiss && p.guarded {
			said += ", dismissed"
		} else {
			held = true
			_ = t.answerDialogLocked(false, "")
			t.dialog = &openDialog{Dialog: dialog, answer: answer}
			for cancel := range t.interrupts {
				(*cancel)(&DialogError{Dialog: dialog})
			}
		}
		p.addEventLocked(history.Event{Kind: history.DialogEvent, Text: said, URL: t.url, Local: t.isLocalLocked()})
		p.stateChangedLocked()
	})
	if !held {
		// Dismissing "Leave this page?" would undo the step that the agent asked for.
		answer(dialog.Kind == "beforeunload", "")
	}
}

func (o *observer) ChooseFiles() (paths []string, handled bool) {
	o.update(func(t *tab, p *Pane) {
		paths, handled = t.uploads, p.guarded
		t.uploads = nil
		if handled && paths == nil {
			p.addEventLocked(history.Event{Kind: history.ChooserEvent, Text: "the page asked for a file; use the upload action", URL: t.url, Local: t.isLocalLocked()})
		}
		p.wakeLocked()
	})
	return paths, handled
}

func (o *observer) Popup(address string) (popup engine.Observer, receive func(engine.View)) {
	o.update(func(opener *tab, p *Pane) {
		refusal := p.browser.hosts.check(address, false)
		// A development name that has not been looked up yet is judged when the popup loads it.
		if p.guarded && refusal != nil && !stayingSchemes.MatchString(address) && !local.HasDevSuffix(hostOf(address)) {
			p.blockedLocked(refusal)
			return
		}
		if len(p.tabs) >= MaxTabs || !opener.takeActivationLocked(address) {
			return
		}
		next := &observer{tab: &tab{pane: p, profileName: opener.profileName, opener: opener}}
		profile := opener.profile
		popup, receive = next, func(view engine.View) {
			p.mu.Lock()
			defer p.mu.Unlock()
			if opener.view == nil {
				view.Close()
				return
			}
			next.view = view
			p.tabs = append(p.tabs, next.tab)
			next.tab.adoptLocked(view, profile)
			p.addEventLocked(history.Event{Kind: history.TabEvent, Text: fmt.Sprintf("the page opened tab %d", len(p.tabs)), URL: address, Local: opener.isLocalLocked()})
			p.activateLocked(next.tab)
		}
	})
	return popup, receive
}

func (o *observer) Downloaded(download engine.Download) {
	// A download outlives the popup that started it.
	p := o.tab.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	p.noteDownloadLocked(download, p.browser.hosts.check(download.URL, false) == nil || o.tab.isLocalLocked())
	if download.Done && o.tab != p.active {
		o.tab.closeIfEmptyPopupLocked()
	}
}

func (o *observer) Shortcut(key engine.Shortcut) bool {
	handle := o.tab.pane.options.OnShortcut
	return handle != nil && handle(key)
}

func (o *observer) PersonInput() {
	o.update(func(t *tab, p *Pane) {
		t.profile.touched.Store(true)
		p.guarded = p.guarded && p.lease != nil
		p.personInputAt = time.Now()
		t.activeUntil = p.personInputAt.Add(personActivation)
		p.news.add(Change{Kind: PersonInput})
	})
}

func (o *observer) CloseRequested() {
	o.update(func(t *tab, p *Pane) {
		p.addEventLocked(history.Event{Kind: history.TabEvent, Text: "the page closed its tab", URL: t.url, Local: t.isLocalLocked()})
		p.closeTabLocked(t)
	})
}

func (o *observer) Crashed(reason string) {
	o.update(func(t *tab, p *Pane) {
		t.url, reason = t.addressLocked(), cmp.Or(t.endedFor, reason)
		t.forgetDocumentLocked()
		clear(t.resources)
		t.crashed, t.dialog, t.wanted, t.loading, t.provisional = reason, nil, "", false, false
		p.addEventLocked(history.Event{Kind: history.CrashEvent, Text: "the page ended: " + reason, URL: t.url, Local: t.isLocalLocked()})
		p.stateChangedLocked()
	})
}
