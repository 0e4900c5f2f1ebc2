package browserpane

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
)

const (
	// A slow picture or frame holds back the load event. Once the page's scripts have run, it gets this long.
	loadPatience = 2 * time.Second
	// A request that a page makes as it loads may be a long poll, so it gets less than one that an input starts.
	openingPatience = 2 * time.Second
	// Fonts, analytics and the like.
	remotePatience = time.Second
)

var errTimeUp = errors.New("time is up")

// wait waits for a condition on the tab for at most limit, and reports whether it came true.
func (a *action) wait(limit time.Duration, done func() bool) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(a.ctx, limit, errTimeUp)
	defer cancel()
	err := a.tab.until(ctx, done)
	if errors.Is(err, errTimeUp) {
		return false, nil
	}
	return err == nil, err
}

// awaitDocument waits for a navigation under way to bring its document, and for that to load.
func (a *action) awaitDocument() error {
	t, p := a.tab, a.pane
	limit := a.navigationTimeout()
	arrived, err := a.wait(limit, func() bool {
		return t.view == nil || t.undecided == 0 && t.wanted == "" && !t.provisional && (!t.loading || !t.parsed.IsZero())
	})
	if err != nil {
		return err
	}
	p.mu.Lock()
	address, parsed, view, waiting := t.addressLocked(), t.parsed, t.view, t.wanted != ""
	p.mu.Unlock()
	if !arrived {
		if err := a.watched(time.Second, t.ping); err != nil && !errors.Is(err, errNoAnswer) {
			return err
		}
		view.Stop()
		failure := &LoadError{URL: address, Reason: "it did not load within " + sayDuration(limit)}
		if waiting {
			p.rearrange(func() { t.wanted, t.failure = "", &LoadError{failure.URL, failure.Reason} })
		}
		return failure
	}
	_, err = a.wait(time.Until(parsed.Add(loadPatience)), func() bool { return !t.loading })
	return err
}

// awaitSettled waits for a settled page before a step that only looks. The first look after a settle need not ask again.
func (a *action) awaitSettled() error {
	settled := a.lease.settled
	if a.lease.settled = (progress{}); settled != a.progress() {
		if err := a.drain(nil, inpage.Wait{}, a.timeout); err != nil {
			return err
		}
	}
	return a.ready()
}

// settle ends a step whose input has arrived. frames is the number of frames that its effect needs to show.
func (a *action) settle(path framePath, frames int) error {
	a.sent = false
	err := a.drain(path, inpage.Wait{Frames: frames}, a.timeout)
	var dialog *DialogError
	switch {
	case errors.As(err, &dialog):
		a.effect.Changed = true
		return nil // the next step answers it
	case errors.Is(err, ErrTakenOver):
		return nil // this step is done; the next is refused
	case errors.Is(err, ErrNoPage):
		err = nil
	}
	for _, event := range a.pane.rawEvents(a.since) {
		if refusal, ok := errors.AsType[*NotLocalError](a.CheckAddress(event.URL)); ok && event.Kind == history.BlockedEvent {
			refusal.Stopped = true
			return refusal
		}
	}
	var failure *LoadError
	a.sent = err != nil && !errors.As(err, &failure)
	a.effect.Changed = a.effect.Changed || a.Seq() > a.since
	return err
}

type progress struct {
	tab                                        *tab
	navigations, overtaken, documents, scripts int
	url                                        string
}

func (a *action) progress() progress {
	return locked(a.pane, func() progress {
		t := a.pane.active
		return progress{t, t.navigations, t.overtaken, t.documents, t.scripts, t.url}
	})
}

// drain waits until the navigation, requests, short timers and rendering that the last input started have ended,
// up to limit. It goes round until one pass finds nothing new, since each of those can start another.
func (a *action) drain(path framePath, wait inpage.Wait, limit time.Duration) error {
	wait.Background = a.Background()
	deadline := time.Now().Add(limit)
	// A page that reloads itself for ever gets no more time after this.
	latest := deadline
	pageDeadline := deadline
	seen, arrived := a.start, false
	var givenUp []inpage.Pending
	for {
		followed := a.progress()
		if err := a.followNavigation(seen, followed); err != nil {
			return err
		}
		now := a.progress()
		if now.tab != seen.tab || now.documents != seen.documents {
			path = nil
			if !arrived || time.Now().Before(latest) {
				deadline, pageDeadline = time.Now().Add(limit), time.Now().Add(min(limit, openingPatience))
			}
			if wait.Quiet {
				pageDeadline = deadline
			}
			arrived = true
		}
		a.effect.Changed = a.effect.Changed || now.url != seen.url
		seen = now
		// A navigation that was asked for during that wait is left for the next pass to follow.
		if seen.navigations = now.overtaken; now.tab == followed.tab {
			seen.navigations = max(now.overtaken, followed.navigations)
		}
		report, err := a.settleFrames(path, wait, pageDeadline)
		wait.Frames = 0
		if err != nil && !isGone(err) {
			return err
		}
		after := a.progress()
		moved := err != nil || after.tab != seen.tab || after.navigations != seen.navigations || after.documents != seen.documents
		a.effect.Changed = a.effect.Changed || report.Changed || after.url != seen.url
		a.waited = a.waited || report.Waited
		// The page tells only once of what a quiet wait has given up on.
		a.pending = append(slices.Clone(givenUp), report.Pending...)
		if wait.Quiet {
			givenUp = slices.DeleteFunc(slices.Clone(a.pending), func(work inpage.Pending) bool { return work.Write })
		}
		if !moved {
			if moved, err = a.awaitResources(report.Watched, wait, deadline); err != nil {
				return err
			}
			// A script that arrived as the page answered is no longer awaited, and has not run yet.
			moved = moved || a.progress().scripts != seen.scripts
			// One frame's work may have started another's.
			moved = moved || report.Waited && locked(a.pane, func() bool { return len(a.tab.frames) > 0 })
		}
		if !moved || time.Since(deadline) > 3*lookAgain {
			a.start, a.lease.settled = after, after
			return nil
		}
	}
}

// followNavigation lets a navigation that was asked for between seen and now begin, and waits for its document.
func (a *action) followNavigation(seen, now progress) error {
	if now.tab != seen.tab || now.navigations != seen.navigations {
		a.tab = now.tab
		if _, err := a.wait(a.timeout, func() bool { return now.tab.undecided == 0 }); err != nil {
			return err
		}
		// Between its permission and its start, a form's submission makes two more trips to the page's process.
		for range 3 {
			if locked(a.pane, func() bool {
				return now.tab.provisional || now.tab.view == nil || now.tab.documents != seen.documents && now.tab == seen.tab
			}) {
				break
			}
			if err := a.watched(a.timeout+hangGrace, now.tab.ping); err != nil && !isGone(err) {
				return err
			}
		}
	}
	return a.ready()
}

// settleFrames waits for the frame that took the input, then for those above it, which it may have told.
// A quiet wait is for every local frame.
func (a *action) settleFrames(path framePath, wait inpage.Wait, deadline time.Time) (total inpage.Settled, err error) {
	var paths []framePath
	for depth := range len(path) + 1 {
		paths = append(paths, path[:depth])
	}
	if wait.Quiet {
		if paths, err = a.localFrames(nil); err != nil {
			return total, err
		}
	}
	for _, path := range slices.Backward(paths) {
		// A few tasks are always allowed, so that even a step at its deadline sees what it rendered.
		wait.LimitMs = max(time.Until(deadline), 50*time.Millisecond).Milliseconds()
		report, err := a.script(path).Settle(wait)
		if err != nil && (len(path) == 0 || !isGone(err)) {
			return total, err
		}
		total.Changed, total.Waited = total.Changed || report.Changed || err != nil, total.Waited || report.Waited
		if report.Invalid != "" {
			a.effect.Warning = "the browser did not send the form: " + report.Invalid
		}
		total.Watched, total.Pending = append(total.Watched, report.Watched...), append(total.Pending, report.Pending...)
	}
	return total, nil
}

// Nothing depends on these but their own place on the page.
var isDecoration = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf)(\?|$)`)

// awaitResources waits a little for the scripts, styles, frames and downloads that the page's own script cannot see.
// It reports whether there were any.
func (a *action) awaitResources(watched []string, wait inpage.Wait, deadline time.Time) (bool, error) {
	t, p := a.tab, a.pane
	open := func(test func(*resource) bool) (list []*resource) {
		for _, r := range t.resources {
			ours := r.started.After(p.lastInputAt) && !r.outlasted || wait.Quiet && r.outlasted && !isDecoration.MatchString(r.url)
			if ours && !r.endless && !slices.Contains(watched, r.url) && !isBackground(wait.Background, r.method, r.url) && test(r) {
				list = append(list, r)
			}
		}
		return list
	}
	awaited := func(r *resource) bool { return r.logged == nil || time.Since(r.started) <= remotePatience }
	// Only the proxy knows of a beacon, or of a write that has outlived its page.
	strayWrites := func() (list []*history.Request) {
		for _, r := range p.history.Requests(a.lease.givenUp) {
			if wait.Quiet && r.IsWrite() && r.Status == 0 && r.Ended.IsZero() && r.Proxied() &&
				!slices.Contains(watched, r.URL) && !isBackground(wait.Background, r.Method, r.URL) {
				list = append(list, r)
			}
		}
		return list
	}
	idle := func() bool { return len(open(awaited)) == 0 && p.downloading == 0 && len(strayWrites()) == 0 }
	name := func(method, address string) {
		label := method + " " + strings.TrimPrefix(withoutQuery(address), a.origin)
		a.pending = append(a.pending, inpage.Pending{Label: label, Address: method + " " + address})
	}
	giveUp := func() bool {
		for _, r := range strayWrites() {
			a.lease.givenUp = r.Seq
			name(r.Method, r.URL)
		}
		for _, r := range open(func(*resource) bool { return true }) {
			r.outlasted, r.endless = true, wait.Quiet || r.logged != nil
			name(r.method, r.url)
		}
		if p.downloading > 0 {
			a.pending = append(a.pending, inpage.Pending{Label: "a download"})
		}
		return false
	}
	if locked(p, idle) {
		return locked(p, giveUp), nil
	}
	for _, id := range locked(p, t.frameIDsLocked)[1:] {
		ctx, cancel := context.WithTimeout(a.ctx, lookAgain)
		more, _ := t.script(ctx, id).Watched()
		cancel()
		watched = append(watched, more...)
	}
	if locked(p, idle) || !time.Now().Before(deadline) {
		return locked(p, giveUp), nil
	}
	a.waited = true
	_, err := a.wait(lookAgain, idle)
	return true, err
}
