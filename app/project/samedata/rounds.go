package samedata

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"porthole/app/project"
)

// A State is how far a round has come.
type State string

// The states of a round.
const (
	Saving   State = "saving"
	Running  State = "running"
	Restored State = "restored" // the data is back, and what that displaced is kept
	CutShort State = "cutShort" // the data was saved and never put back
)

// A Round is one saving of a project's data, and its putting back. This is also its stored form.
type Round struct {
	ID       string       `json:"id"`
	Dir      string       `json:"dir"`
	Data     project.Data `json:"data"`
	Site     string       `json:"site"`
	At       int64        `json:"at"` // Unix milliseconds
	State    State        `json:"state"`
	ByPerson bool         `json:"byPerson"` // an Undo or a recovery, not a replay
	Declined bool         `json:"declined"` // it was cut short, and the person kept the data as it then was
	// Verify is set for the many small rounds of a walk by verify.
	Verify bool `json:"verify,omitempty"`
}

// Active reports whether the round holds its database.
func (r Round) Active() bool { return r.State == Saving || r.State == Running }

// Commands returns the project's commands that the round runs.
func (r Round) Commands() []project.Command {
	return project.Commands(r.Dir, r.Data.Snapshot, r.Data.Restore)
}

// database names the lock. Checkouts with the same commands most likely share one database server.
func (r Round) database() string {
	identity := r.Data.Snapshot + "\x00" + r.Data.Restore
	if r.Data.SQLite != "" {
		identity = project.RealPath(filepath.Join(r.Dir, r.Data.SQLite))
	}
	return fmt.Sprintf("db-%x", sha256.Sum256([]byte(identity)))
}

// The endings of the files of a round or a database.
const (
	recordFile    = ".json"
	beforeFile    = ".before"
	displacedFile = ".displaced"
	lockFile      = ".lock"
	stopFile      = ".stop"
)

// How much displaced data is kept for each database. The latest is, whatever its size.
const (
	keptRounds = 100
	keptBytes  = 2 << 30
	keptFor    = 7 * 24 * time.Hour
	// Verify makes many rounds after each turn, and nearly all hold only its own writes.
	keptBytesOfVerify = 256 << 20
	keptForOfVerify   = 24 * time.Hour
)

func (k Keeper) path(id, ending string) string { return filepath.Join(k.dir, id+ending) }

func (k Keeper) write(round Round) error {
	data, err := json.Marshal(round)
	if err != nil {
		return err
	}
	return renameio.WriteFile(k.path(round.ID, recordFile), data, 0o600, renameio.WithTempDir(k.dir))
}

func (k Keeper) read(id string) (round Round, ok bool) {
	data, err := os.ReadFile(k.path(id, recordFile))
	ok = err == nil && json.Unmarshal(data, &round) == nil && round.ID == id
	return round, ok
}

func (k Keeper) forget(id string) {
	for _, ending := range []string{recordFile, beforeFile, displacedFile, stopFile, lockFile} {
		_ = os.RemoveAll(k.path(id, ending))
	}
}

func (k Keeper) ownerLives(id string) bool {
	lock := flock.New(k.path(id, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}

// Rounds returns the rounds of every process and project that are running, cut short or can be undone, newest first.
func (k Keeper) Rounds() []Round {
	entries, _ := os.ReadDir(k.dir)
	var rounds []Round
	for _, entry := range entries {
		id, isRecord := strings.CutSuffix(entry.Name(), recordFile)
		if !isRecord {
			continue
		}
		// In this order: a round that ends between the two has by then written its last state.
		alive := k.ownerLives(id)
		switch round, ok := k.read(id); {
		case !ok:
		case !alive && round.State == Saving:
			k.forget(id)
		case !alive && round.State == Running:
			round.State = CutShort
			fallthrough
		default:
			rounds = append(rounds, round)
		}
	}
	slices.SortFunc(rounds, func(a, b Round) int { return cmp.Compare(b.At, a.At) })
	return rounds
}

// prune counts the rounds of verify apart, or a few walks would push out all that the person may want to undo.
// It looks at every database, since one may never have another round.
func (k Keeper) prune() {
	type pile struct {
		database string
		verify   bool
	}
	count, size := map[pile]int{}, map[pile]int64{}
	for _, round := range k.Rounds() {
		if round.State != Restored {
			continue
		}
		at, age := pile{round.database(), round.Verify}, time.Since(time.UnixMilli(round.At))
		if info, err := os.Stat(k.path(round.ID, displacedFile)); err == nil {
			size[at] += info.Size()
		}
		count[at]++
		tooMuch := count[at] > 1 && (count[at] > keptRounds || size[at] > keptBytes || round.Verify && size[at] > keptBytesOfVerify)
		_, err := os.Stat(round.Dir)
		if tooMuch || age > keptFor || round.Verify && (age > keptForOfVerify || errors.Is(err, fs.ErrNotExist)) {
			k.forget(round.ID)
		}
	}
}

// Watch calls changed with the active rounds of every process, now and whenever a round may have begun or ended,
// until stop is called.
func (k Keeper) Watch(changed func(active []Round)) (stop func(), err error) {
	if err := os.MkdirAll(k.dir, 0o700); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := watcher.Add(k.dir); err != nil {
		watcher.Close()
		return nil, err
	}
	go func() {
		// A process that is killed leaves no event behind, so an active round is looked at again.
		again := time.NewTimer(0)
		defer again.Stop()
		for {
			select {
			case event, open := <-watcher.Events:
				if !open {
					return
				}
				if ending := filepath.Ext(event.Name); ending != recordFile && ending != lockFile {
					continue
				}
			case err := <-watcher.Errors:
				slog.Debug("a change to the snapshots may have been missed", "error", err)
			case <-again.C:
			}
			active := slices.DeleteFunc(k.Rounds(), func(r Round) bool { return !r.Active() })
			if changed(active); len(active) > 0 {
				again.Reset(time.Second)
			}
		}
	}()
	return func() { watcher.Close() }, nil
}
