package devserver

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"porthole/app/project"
)

// Porthole's processes share a checkout's servers through locks on its folders, which leaves no file to be committed.
// Where the file system has no locks, they go on without.

// Hold keeps any `porthole run` from stopping the servers of dir until release is called.
func Hold(ctx context.Context, dir string) (release func()) {
	lock := folderLock(dir)
	_, _ = lock.TryRLockContext(ctx, lockInterval)
	return func() { _ = lock.Close() }
}

// CloseWhenUnused is [Manager.Close] once nothing holds the servers of dir, or ctx has ended. It calls waiting if
// something does.
func (m *Manager) CloseWhenUnused(ctx context.Context, dir string, waiting func()) {
	lock := folderLock(dir)
	defer lock.Close()
	if len(m.runsOf(dir)) > 0 {
		if free, err := lock.TryLock(); !free && err == nil {
			waiting()
			_, _ = lock.TryLockContext(ctx, lockInterval)
		}
	}
	m.Close()
}

// lockStart keeps two processes from starting the same servers at once.
func lockStart(ctx context.Context, dir string) (unlock func()) {
	lock := folderLock(filepath.Join(dir, filepath.Dir(project.ConfigFile)))
	_, _ = lock.TryLockContext(ctx, lockInterval)
	return func() { _ = lock.Close() }
}

const lockInterval = 20 * time.Millisecond

func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
