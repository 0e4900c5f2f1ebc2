package browserpane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"porthole/browserpane/inpage"
	"porthole/internal/text"
)

const (
	// A check of absence gets at least this long, so that a debounce can run whatever the step's timeout.
	leastQuietWait = 2500 * time.Millisecond
	pendingListed  = 5
)

// Background lists the names of the requests that no step waits for.
func (g *Guard) Background() []string {
	return locked(g.pane, func() []string { return append([]string{}, g.pane.background...) })
}

// SetBackground replaces that list. A name is part of a request's method and address, such as "GET /updates", or of a
// socket's or worker's address.
func (pg *Page) SetBackground(names []string) {
	pg.pane.mu.Lock()
	defer pg.pane.mu.Unlock()
	pg.pane.background = slices.Compact(slices.Sorted(slices.Values(names)))
}

// AddBackground adds to that list.
func (pg *Page) AddBackground(names []string) {
	if len(names) > 0 {
		pg.SetBackground(append(pg.Background(), names...))
	}
}

// IsBackground reports whether a request has been named as background.
func (g *Guard) IsBackground(method, address string) bool {
	return isBackground(g.Background(), method, address)
}

func isBackground(names []string, method, address string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.Contains(method+" "+address, name) || strings.Contains(method+" "+strings.TrimPrefix(address, originOf(address)), name)
	})
}

// awaitQuiet waits for all that steps have started and that could still change the page. What outlasts limit is left
// in a.pending, and is not waited for again unless it is a write.
func (a *action) awaitQuiet(limit time.Duration) error {
	if err := a.drain(nil, inpage.Wait{Quiet: true}, limit); err != nil {
		return err
	}
	a.lease.settled = progress{}
	return a.ready()
}

// tellPending puts what the step gave up on into its effect.
func (a *action) tellPending() {
	for _, work := range a.pending {
		label := text.Cut(a.Redact(text.Collapse(work.Label)), 200)
		if slices.Contains(a.effect.WaitingFor, label) || len(a.effect.WaitingFor) == pendingListed {
			continue
		}
		a.effect.WaitingFor = append(a.effect.WaitingFor, label)
		if work.Address != "" && !work.Write && a.effect.Nameable == "" {
			// The label of a socket or a worker ends with its address.
			if a.effect.Nameable = label; !strings.Contains(work.Address, " ") {
				a.effect.Nameable = label[strings.LastIndexByte(label, ' ')+1:]
			}
		}
	}
}

// Busy says what was still going on, and how to stop waiting for it. It is empty if nothing was.
func (e Effect) Busy() string {
	if len(e.WaitingFor) == 0 {
		return ""
	}
	busy := "still waiting for " + strings.Join(e.WaitingFor, ", ")
	if e.Nameable != "" {
		busy += fmt.Sprintf(`; if it runs in the background, add "background": [%s]`, Quote(e.Nameable))
	}
	return busy
}

// An Ending is what came of waiting for the last of a page's work.
type Ending struct {
	Effect
	// Waited is set if there was any.
	Waited bool
	// Unanswered lists the writes that are still under way, such as "POST http://localhost:3000/orders".
	Unanswered []string
}

// Finish waits for all that steps have started, in every local tab: DefaultTimeout for most, and for writes the
// Page's timeout. A tab that is not local, has no page or shows a dialog has nothing to wait for.
func (pg *Page) Finish(ctx context.Context) (ending Ending, err error) {
	ending.Effect, err = pg.do(ctx, func(a *action) error {
		if a.ready() != nil {
			return context.Cause(a.ctx)
		}
		deadline := time.Now().Add(a.timeout)
		var pending []inpage.Pending
		isWrite := func(work inpage.Pending) bool { return work.Write }
		for limit := min(a.timeout, DefaultTimeout); ; limit = min(time.Until(deadline), time.Second) {
			a.pending = nil
			err := a.awaitQuiet(limit)
			if errors.Is(err, ErrNoPage) || errors.As(err, new(*DialogError)) || errors.As(err, new(*NotLocalError)) {
				break
			} else if err != nil && !isGone(err) {
				return err
			}
			a.awaitOtherTabs(limit)
			pending = append(slices.DeleteFunc(pending, isWrite), a.pending...)
			if !slices.ContainsFunc(pending, isWrite) || !time.Now().Before(deadline) {
				break
			}
		}
		for _, work := range pending {
			if work.Write {
				ending.Unanswered = append(ending.Unanswered, a.Redact(text.Cut(work.Address, 2000)))
			}
		}
		a.pending, ending.Waited = slices.DeleteFunc(pending, isWrite), a.waited
		return nil
	})
	return ending, err
}

func (a *action) awaitOtherTabs(limit time.Duration) {
	for _, t := range a.pane.loadedTabs() {
		if t == a.tab || !locked(a.pane, func() bool { return t.isLocalLocked() && t.drivenAt.After(a.lease.began) }) {
			continue
		}
		ctx, cancel := context.WithTimeout(a.ctx, limit+hangGrace)
		report, _ := t.script(ctx, mainFrame).Settle(inpage.Wait{LimitMs: limit.Milliseconds(), Quiet: true, Background: a.Background()})
		cancel()
		a.pending, a.waited = append(a.pending, report.Pending...), a.waited || report.Waited
	}
}
