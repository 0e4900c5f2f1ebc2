package desktop

import (
	"bytes"
	"context"
	"time"

	"porthole/app/events"
	"porthole/app/workspace"
)

const (
	// Nothing announces a server that the person starts, so they are looked for this often.
	serversInterval = 2 * time.Second
	// The window cannot cancel a call, so one that it has lost interest in ends after this many looks.
	serversLooks = 15
)

// AwaitChange returns once a thread's servers differ from those shown, or after a while. Waking the window for each
// look would cost an idle app more than the looks do.
func (s *ServersAPI) AwaitChange(ctx context.Context, t *workspace.Thread, shown workspace.ServersOverview) error {
	before, err := events.Marshal(shown)
	if err != nil {
		return err
	}
	tick := time.NewTicker(serversInterval)
	defer tick.Stop()
	for range serversLooks {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick.C:
		}
		if now, err := events.Marshal(t.Servers(ctx)); err != nil || !bytes.Equal(now, before) {
			return err
		}
	}
	return nil
}
