package library

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// burst is how long changes are gathered: a checkout or an editor's save is many events.
const burst = 40 * time.Millisecond

var folders = []string{JourneysDir, LoginsDir, ElyraDir}

// Watch calls changed whenever the library's files may have changed, until stop is called.
// The folders need not exist yet, and may be deleted and made again.
func (l Library) Watch(changed func()) (stop func(), err error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := watcher.Add(l.dir); err != nil {
		watcher.Close()
		return nil, err
	}
	l.watchFolders(watcher)
	done := make(chan struct{})
	go func() {
		defer close(done)
		var due <-chan time.Time
		for {
			relevant := false
			select {
			case event, open := <-watcher.Events:
				if !open {
					return
				}
				relevant = l.concerns(event.Name)
			case err := <-watcher.Errors:
				relevant = errors.Is(err, fsnotify.ErrEventOverflow)
			case <-due:
				due = nil
				l.watchFolders(watcher)
				changed()
			}
			if relevant && due == nil {
				due = time.After(burst)
			}
		}
	}()
	return func() { watcher.Close(); <-done }, nil
}

// watchFolders ignores errors: a folder that is missing now is noticed through its parent.
func (l Library) watchFolders(watcher *fsnotify.Watcher) {
	for _, folder := range folders {
		_ = watcher.Add(l.path(filepath.Dir(folder)))
		_ = filepath.WalkDir(l.path(folder)+"/", func(path string, d fs.DirEntry, err error) error {
			if err == nil && d.IsDir() {
				_ = watcher.Add(path)
			}
			return nil
		})
	}
}

func (l Library) concerns(path string) bool {
	for _, folder := range folders {
		if path == l.path(filepath.Dir(folder)) || strings.HasPrefix(path, l.path(folder)) {
			return true
		}
	}
	return false
}
