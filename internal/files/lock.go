package files

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// queues holds a channel for each lock file. Its waiters are served in order, whereas a polled lock goes to whoever
// looks first, which among many threads can pass one over for minutes.
var queues sync.Map

// Lock takes a file's lock after those in this process that asked for it earlier.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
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
	if _, err := file.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// LockFolder locks a folder itself, which leaves no lock file behind. Some network file systems have no locks;
// there it does nothing.
func LockFolder(path string) (unlock func()) {
	folder := flock.New(path, flock.SetFlag(os.O_RDONLY))
	_ = folder.Lock()
	return func() { _ = folder.Close() }
}
