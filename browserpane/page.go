package browserpane

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

const (
	// DefaultTimeout is how long a step waits for its target or its condition.
	DefaultTimeout = 5 * time.Second
	// NavigationTimeout is longer, since dev servers compile on first use.
	NavigationTimeout = 30 * time.Second
	// hangGrace is how far past its timeout a step waits for the page to answer at all.
	hangGrace = 5 * time.Second
	// lookAgain bounds a wait for a change, since a style or a frame can change without a mutation.
	lookAgain = 100 * time.Millisecond
)

var errReleased = errors.New("the page has been released")

// A Page is a lease on a pane. Each method checks that the page is local, waits for what it needs, and returns
// once the work that it started has ended. It is for one goroutine at a time.
type Page struct {
	*Guard
	lease   *lease
	options StepOptions
}

// StepOptions apply to each call on a Page.
type StepOptions struct {
	// Timeout replaces DefaultTimeout and NavigationTimeout.
	Timeout time.Duration
	// LoadsTakeTheirTime keeps NavigationTimeout all the same.
	LoadsTakeTheirTime bool
	// OnTarget is called with each element that a step has resolved, before any input: the target, then a drag's
	// destination. It is called again if the step has to find its target again.
	OnTarget func(ctx context.Context, element Element)
	// Describe is what OnTarget will give to Element.Describe, if that is known. It saves a trip to the page.
	Describe *DescribeOptions
}

// With returns the same lease with other options.
func (pg *Page) With(options StepOptions) *Page {
	return &Page{Guard: pg.Guard, lease: pg.lease, options: options}
}

// Release ends the lease. It may be called more than once.
func (pg *Page) Release() {
	p := pg.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lease == pg.lease {
		pg.lease.stop(errReleased)
		p.lease = nil
		<-p.leased
		p.stateChangedLocked()
	}
}

// Err says why the lease has ended, such as ErrTakenOver, or is nil.
func (pg *Page) Err() error { return context.Cause(pg.lease.stopped) }

// An Effect is the result of a step.
type Effect struct {
	// Changed is set if the DOM, a field, the address or the scroll position changed, or a request was made.
	Changed bool
	// Secret is set if the step typed into a password field.
	Secret bool
	// WaitingFor names what was still going on when the step stopped waiting.
	WaitingFor []string
	// Nameable is the first request or socket among those, as Page.AddBackground takes it.
	Nameable string
	// Chose is set if a fill chose an autocomplete's option, and did not only type.
	Chose bool
	// Warning says why a step that worked may not have done what was meant.
	Warning string
	// Note is anything else worth telling, such as how a field has formatted its value.
	Note string
}

// An action is one step under way.
type action struct {
	*Page
	ctx context.Context
	tab *tab
	// origin is that of the document which has been checked.
	origin   string
	timeout  time.Duration
	deadline time.Time
	// since is the history's Seq when the step began.
	since int
	// start is the pane's progress when the step began, or when it last settled.
	start progress
	// sent is set from when input is sent until it is confirmed. A failure in between leaves its effect unknown.
	sent bool
	// pressed is set while the page has had a click's press, but not yet the click.
	pressed bool
	// recovered is set once a hung page has been ended to make way for a navigation.
	recovered bool
	// pending is what its last wait gave up on.
	pending []inpage.Pending
	// gaveUp is what a check of absence gave up on, in any of its tries.
	gaveUp []inpage.Pending
	// waited is set once a wait has found something to wait for.
	waited bool
	// moves counts the times that the pointer has moved to make way for the step.
	moves  int
	effect Effect
}

// do runs a step. Every method of Page goes through it.
func (pg *Page) do(ctx context.Context, step func(*action) error) (Effect, error) {
	if err := pg.Err(); err != nil {
		return Effect{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(pg.lease.stopped, func() { cancel(pg.Err()) })()
	a := &action{Page: pg, ctx: ctx, tab: pg.pane.current(), timeout: cmp.Or(pg.options.Timeout, DefaultTimeout), since: pg.Seq()}
	a.start = a.progress()
	err := step(a)
	pg.pane.mu.Lock()
	pg.pane.acting = false
	pg.pane.mu.Unlock()
	if isGone(err) {
		err = &NotReadyError{Reason: "the page changed under the step: " + err.Error()}
	}
	if err != nil && (a.sent || a.pressed) {
		err = &UncertainError{err}
	}
	a.effect.Note, a.effect.Warning = pg.RedactText(a.effect.Note), pg.RedactText(a.effect.Warning)
	a.tellPending()
	return a.effect, pg.pane.browser.redactError(err)
}

// read runs a step that only looks, on a settled page, until it succeeds or its time is up.
func read[T any](ctx context.Context, pg *Page, look func(*action) (T, error)) (result T, err error) {
	_, err = pg.do(ctx, func(a *action) error {
		return a.retry(func() (err error) {
			if err = a.awaitSettled(); err == nil {
				result, err = look(a)
			}
			return err
		})
	})
	return result, err
}

func (a *action) navigationTimeout() time.Duration {
	if a.options.LoadsTakeTheirTime {
		return NavigationTimeout
	}
	return cmp.Or(a.options.Timeout, NavigationTimeout)
}

// ready waits for a navigation under way, and checks that the current tab shows a local page.
func (a *action) ready() error {
	p := a.pane
	p.mu.Lock()
	t := p.active
	a.tab = t
	unloaded, address := t.view == nil, t.url
	p.mu.Unlock()
	if unloaded && !isBlank(address) {
		if err := a.checkSite(address); err != nil {
			return err
		}
		if err := locked(p, t.reviveLocked); err != nil {
			return err
		}
	}
	if err := a.awaitDocument(); err != nil {
		// A dialog's text is the page's.
		return cmp.Or(a.checkSite(locked(p, t.siteLocked)), err)
	}
	p.mu.Lock()
	site, failure, crashed := t.siteLocked(), t.failure, t.crashed
	p.mu.Unlock()
	if failure != nil {
		site = failure.URL
	}
	if isBlank(site) {
		return ErrNoPage
	}
	if err := a.checkSite(site); err != nil {
		return err
	}
	if failure != nil {
		return &LoadError{failure.URL, failure.Reason}
	}
	if crashed != "" {
		return &CrashError{crashed}
	}
	a.origin = originOf(site)
	return nil
}

func (a *action) checkSite(address string) error {
	refusal, refused := errors.AsType[*NotLocalError](a.CheckAddress(address))
	if !refused || isBlank(address) {
		return nil
	}
	return &NotLocalError{Host: refusal.Host, Reason: "the browser shows a site that is not local, which the tools neither read nor use"}
}

// errAgain asks for another try at once.
var errAgain = errors.New("the page keeps scrolling or replacing it")

func isAgain(err error) bool { return errors.Is(err, errAgain) }

type patient interface {
	error
	patience() *Patience
}

// retry tries until the step works, fails for good, or has waited for its timeout.
func (a *action) retry(try func() error) error {
	var obstacle error
	for again := 0; ; {
		err := a.ready()
		if a.deadline.IsZero() {
			a.deadline = time.Now().Add(a.timeout)
		}
		if err == nil {
			err = try()
		}
		_, isPatient := errors.AsType[patient](err)
		_, isFinal := errors.AsType[final](err)
		transient := isGone(err) || isAgain(err)
		if a.sent || isFinal || !isPatient && !transient {
			return err
		}
		if isPatient || obstacle == nil {
			obstacle = err
		}
		if transient && again < 3 {
			again++
			continue
		}
		left := time.Until(a.deadline)
		if left <= 0 {
			waiting, isPatient := errors.AsType[patient](obstacle)
			if !isPatient {
				waiting = &NotReadyError{Reason: obstacle.Error()}
			}
			waiting.patience().Waited = a.timeout
			return a.explain(waiting)
		}
		a.lease.settled = progress{}
		if err := a.script(nil).NextChange(min(left, lookAgain).Milliseconds()); err != nil && !isGone(err) {
			return err
		}
	}
}

// script reaches a local frame of the page that ready has checked.
func (a *action) script(path framePath) inpage.Script {
	return a.scriptWithin(a.timeout+hangGrace, path)
}

func (a *action) scriptWithin(limit time.Duration, path framePath) inpage.Script {
	return func(name string, args []any, result any) error {
		c := command{Command: name, Args: args}
		if len(path) == 0 {
			c.Origin = &a.origin
		} else if err := a.checkFrame(path.id()); err != nil {
			return err
		}
		return a.watched(limit, func(ctx context.Context) error {
			if len(path) > 0 {
				watching, stop := context.WithCancel(ctx)
				defer stop()
				go a.tab.watchFrame(watching, path)
			}
			return a.tab.send(ctx, path.id(), c, result)
		})
	}
}

var errNoAnswer = errors.New("the page did not answer")

// watched bounds a wait on the page. A page that then answers nothing at all is hung, and is ended.
func (a *action) watched(limit time.Duration, wait func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(a.ctx, limit, errNoAnswer)
	defer cancel()
	err := wait(ctx)
	if errors.Is(err, engine.ErrClosed) && !locked(a.pane, func() bool { return a.pane.closed }) {
		return engine.ErrDocumentGone // the page closed its own tab
	}
	if !errors.Is(err, errNoAnswer) {
		return err
	}
	ctx, cancel = context.WithTimeoutCause(a.ctx, 2*time.Second, errNoAnswer)
	defer cancel()
	if !errors.Is(a.tab.ping(ctx), errNoAnswer) {
		return err
	}
	a.pane.withView(engine.View.Terminate)
	_ = a.pane.until(a.ctx, func() bool { return a.tab.crashed != "" || a.tab != a.pane.active })
	return &CrashError{Reason: "it stopped responding, as in an endless loop, and was ended"}
}

// beginInput marks the start of input or navigation. From then on, the page may go to local sites only.
func (a *action) beginInput() {
	p := a.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	p.guarded, a.lease.acted = a.Err() == nil, true
	a.lease.settled = progress{}
	p.lastInput, p.lastInputAt = p.history.Seq(), time.Now()
	p.acting, p.navigated, p.sightings, p.active.drivenAt = true, false, nil, p.lastInputAt
}

// shown reports whether the person can see the page.
func (a *action) shown() bool { return locked(a.pane, func() bool { return a.pane.shown }) }

// A framePath lists the frames from the top document down to one. It is empty for the top document.
type framePath []string

func (path framePath) id() string {
	if len(path) == 0 {
		return mainFrame
	}
	return path[len(path)-1]
}

func (path framePath) parent() framePath { return path[:len(path)-1] }

func (path framePath) child(id string) framePath { return append(slices.Clone(path), id) }

func (a *action) checkFrame(id string) error {
	f := locked(a.pane, func() *frame { return a.tab.frames[id] })
	if f == nil {
		return &goneError{"its frame has no page"}
	}
	for _, origin := range f.origins {
		if a.CheckAddress(origin) != nil {
			return &NotLocalError{Host: hostOf(origin), Reason: "it is in a frame from " + origin + ", which is not local"}
		}
	}
	return nil
}

// watchFrame ends the calls to a frame that is removed, which cannot say so itself.
func (t *tab) watchFrame(ctx context.Context, path framePath) {
	ticker := time.NewTicker(lookAgain)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for i := range path {
			if there, err := t.script(ctx, path[:i].id()).FramePlacement(path[i]); err == nil && there == nil {
				t.pane.mu.Lock()
				t.forgetFrameLocked(path.id())
				t.pane.mu.Unlock()
				return
			}
		}
	}
}
