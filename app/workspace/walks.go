package workspace

import (
	"context"
	"sync"
	"time"

	"porthole/app/afterturn"
	"porthole/app/project/samedata"
)

// walks are those under way in one folder.
type walks struct {
	mu     sync.Mutex
	cancel map[*int]context.CancelCauseFunc
	// used is when they were last ended.
	used time.Time
}

// begin returns a context that ends as soon as anyone uses the app.
func (w *walks) begin(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(unattended(ctx))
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

func (w *walks) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.used = time.Now()
	for _, cancel := range w.cancel {
		cancel(afterturn.ErrInUse)
	}
}

func (w *walks) lastUse() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.used
}

type unattendedKey struct{}

// unattended marks Porthole's own work, which does not count as someone using the app.
func unattended(ctx context.Context) context.Context {
	return context.WithValue(ctx, unattendedKey{}, true)
}

func isUnattended(ctx context.Context) bool { return ctx.Value(unattendedKey{}) != nil }

// beginComparison is walks.begin for the walk that judges a turn.
func (c *checkout) beginComparison(ctx context.Context) (context.Context, func()) {
	ctx, done := c.walks.begin(samedata.ForVerify(ctx))
	c.comparisons.Add(1)
	c.verifyChanged()
	return ctx, func() {
		done()
		c.comparisons.Add(-1)
		c.verifyChanged()
	}
}

// alone ends the folder's walks, and does the work once the idle one has put the data back.
func (c *checkout) alone(work func() error) error {
	c.walks.end()
	c.baselining.Lock()
	defer c.baselining.Unlock()
	return work()
}

// makeWay is called before a turn, a tool or a replay uses the app.
func (t *Thread) makeWay() {
	_ = t.checkout.alone(func() error { return nil })
	t.EndShowing()
}
