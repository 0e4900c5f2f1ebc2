package samedata

import (
	"context"
	"sync"

	"github.com/gofrs/flock"
)

// queues holds a channel for each lock file. Its waiters are served in order, whereas a polled lock goes to whoever
// looks first, which among many threads can pass one over for minutes.
var queues sync.Map

// lockInOrder takes a file's lock after those in this process that asked for it earlier.
func lockInOrder(ctx context.Context, path string) (unlock func(), err error) {
	found, _ := queues.LoadOrStore(path, make(chan struct{}, 1))
	queue := found.(chan struct{})
	select {
	case queue <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	file := flock.New(path)
	unlock = sync.OnceFunc(func() {
		_ = file.Close()
		<-queue
	})
	if _, err := file.TryLockContext(ctx, pollInterval); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
