package workspace

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"porthole/app/afterturn/evidence"
	"porthole/app/events"
	"porthole/app/threads"
)

// BaselineChanged carries a folder whose [Thread.TakingBaseline] has changed.
var BaselineChanged = events.NewTopic[string]("verify.baseline")

const (
	verifyPreference = "verifyAfterTurn/"
	// idleInterval is how often an idle project is looked at, and how long it must have been left alone.
	idleInterval = 5 * time.Second
)

var errInUse = errors.New("the app is being used")

// VerifyAnswer is "on" or "off" once the person has said whether the project is verified after each turn.
func (t *Thread) VerifyAnswer() string {
	value, _ := t.shared.options.Store.Preference(verifyPreference + t.ProjectID)
	return value
}

func (t *Thread) verifies() bool { return t.VerifyAnswer() == "on" }

// SetVerifies switches that on or off, and with it the remembering of what the person does in local pages.
func (t *Thread) SetVerifies(on bool) error {
	err := t.shared.options.Store.SetPreference(verifyPreference+t.ProjectID, map[bool]string{true: "on", false: "off"}[on])
	for _, other := range t.shared.options.Open() {
		if other.ProjectID == t.ProjectID {
			other.followPerson()
			other.checkout.walks.end(errInUse)
			other.checkout.wake()
		}
	}
	return err
}

func (t *Thread) followPerson() { t.Journeys.RememberPerson(t.OpenPane().Raw(), t.verifies()) }

// TakingBaseline reports whether the folder's app is being walked while it is idle.
func (t *Thread) TakingBaseline() bool { return t.checkout.takingBaseline.Load() }

// walks are those under way in one folder.
type walks struct {
	mu     sync.Mutex
	cancel map[*int]context.CancelCauseFunc
	// used is when they were last ended.
	used time.Time
}

// begin returns a context that ends as soon as anyone uses the app.
func (w *walks) begin(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	key := new(int)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cancel == nil {
		w.cancel = map[*int]context.CancelCauseFunc{}
	}
	w.cancel[key] = cancel
	return ctx, func() {
		cancel(nil)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.cancel, key)
	}
}

func (w *walks) end(cause error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.used = time.Now()
	for _, cancel := range w.cancel {
		cancel(cause)
	}
}

func (w *walks) leftAlone() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.used) >= idleInterval
}

func (c *checkout) wake() {
	select {
	case c.awake <- struct{}{}:
	default:
	}
}

// idle returns a workspace of the folder, if its turns are verified and none is under way.
func (c *checkout) idle() (found *Thread) {
	busy := false
	c.each(func(t *Thread) {
		state := t.Journeys.State()
		found, busy = t, busy || t.stored().Status != threads.Idle || state.Replaying != nil || state.Mending != nil
	})
	if busy || found == nil || !found.verifies() {
		return nil
	}
	return found
}

// keepBaseline takes the folder's baseline whenever it is idle and its files, its data or its flows have changed.
func (c *checkout) keepBaseline(ctx context.Context) {
	tick := time.NewTicker(idleInterval)
	defer tick.Stop()
	var seen, taken string
	for {
		asked := false
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		case <-c.awake:
			asked = true
		}
		t := c.idle()
		if t == nil || !asked && !c.walks.leftAlone() {
			continue
		}
		state := func() string { return t.Turns.State(ctx) + t.host.Flows(c.dir).State() }
		// Someone who is editing would interrupt one walk after another.
		before, now := seen, state()
		if seen = now; now == taken || now != before && !asked {
			continue
		}
		if err := c.refresh(ctx, t.Turns); err == nil {
			taken = state()
		} else if !errors.Is(err, ErrNoSite) && !errors.Is(err, errInUse) && !errors.Is(err, evidence.ErrEdited) {
			taken = now // it would fail in the same way again; the next turn's card says why
		}
	}
}

func (c *checkout) refresh(ctx context.Context, keeper evidence.Keeper) error {
	c.baselining.Lock()
	defer c.baselining.Unlock()
	ctx, done := c.walks.begin(ctx)
	defer done()
	if c.idle() == nil {
		return errInUse
	}
	if _, err := keeper.Options(ctx); err != nil {
		return err
	}
	announce := func(taking bool) {
		c.takingBaseline.Store(taking)
		BaselineChanged.Publish(c.shared.options.Bus, c.dir)
	}
	announce(true)
	defer announce(false)
	return cmp.Or(context.Cause(ctx), keeper.Refresh(ctx), context.Cause(ctx))
}

// yield ends the folder's walks, and returns once the idle one has put the data back.
func (c *checkout) yield() {
	c.walks.end(errInUse)
	c.baselining.Lock()
	defer c.baselining.Unlock()
}
