// Package samedata saves a project's data before a replay and puts it back afterwards. It guarantees that
//
//   - rounds on one database run one at a time, across threads and processes;
//   - the person can end a round, in whichever process, and have the data back before their own input lands;
//   - the data that a restore displaces is kept, and can be brought back;
//   - a round that a crash cut short is found again, with its snapshot.
//
// All of its state is in one folder, so that every Porthole process sees the same rounds.
package samedata

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"porthole/app/project"
	"porthole/internal/files"
)

// ErrInterrupted is the cause of a round's context once the person has ended it.
var ErrInterrupted = errors.New("stopped because you used the page; the data was put back first")

const (
	pollInterval = 20 * time.Millisecond
	// personsTurn is how long the next round stays away after an interruption, for the person's request to land.
	personsTurn = 3 * time.Second
)

// A Keeper runs rounds.
type Keeper struct{ dir string }

// New keeps its snapshots under Porthole's data folder.
func New(dataDir string) Keeper { return Keeper{filepath.Join(dataDir, "snapshots")} }

// Allow is asked before a project's snapshot and restore commands run. An error keeps them from running.
type Allow func(context.Context, []project.Command) error

// Trusted is the [Allow] for commands that the person has asked for by what they typed or clicked.
func Trusted(context.Context, []project.Command) error { return nil }

type verifyKey struct{}

// ForVerify returns a context whose rounds are marked as those of verify.
func ForVerify(ctx context.Context) context.Context { return context.WithValue(ctx, verifyKey{}, true) }

// Round waits for its turn, saves the data of the project in dir, whose app is at site, does the work and puts the
// data back. For a project that names no data, it only does the work.
func (k Keeper) Round(ctx context.Context, dir, site string, allow Allow, work func(context.Context) error) error {
	config, err := project.Load(dir)
	if err != nil {
		return err
	}
	if config.Data == (project.Data{}) {
		return work(ctx)
	}
	r, err := k.open(ctx, Round{Dir: project.RealPath(dir), Data: config.Data, Site: site, Verify: ctx.Value(verifyKey{}) != nil}, allow)
	if err != nil {
		return err
	}
	defer r.release()
	if err = r.save(ctx, k.path(r.ID, beforeFile)); err == nil {
		err = r.become(Running)
	}
	if err != nil {
		k.forget(r.ID)
		return fmt.Errorf("cannot save the project's data: %w", err)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go r.listen(ctx, cancel)
	err = work(ctx)
	return errors.Join(err, r.putBack(context.WithoutCancel(ctx)))
}

// A liveRound is one that this process runs.
type liveRound struct {
	Round
	keeper  Keeper
	release func()
}

// open takes the database's lock and records a round that is about to save.
func (k Keeper) open(ctx context.Context, round Round, allow Allow) (*liveRound, error) {
	if commands := round.Commands(); len(commands) > 0 {
		if err := allow(ctx, commands); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(k.dir, 0o700); err != nil {
		return nil, err
	}
	unlock, err := files.Lock(ctx, k.path(round.database(), lockFile))
	if err != nil {
		return nil, fmt.Errorf("stopped waiting for another replay on the same data: %w", err)
	}
	if info, err := os.Stat(k.path(round.database(), stopFile)); err == nil {
		select {
		case <-time.After(min(personsTurn, time.Until(info.ModTime().Add(personsTurn)))):
		case <-ctx.Done():
		}
	}
	round.ID, round.At = rand.Text(), time.Now().UnixMilli()
	// This lock shows other processes that the round's owner is alive.
	alive := flock.New(k.path(round.ID, lockFile))
	r := &liveRound{Round: round, keeper: k, release: func() {
		_ = os.Remove(k.path(round.ID, stopFile))
		_ = os.Remove(alive.Path())
		_ = alive.Close()
		unlock()
	}}
	if err := errors.Join(ctx.Err(), alive.Lock(), r.become(Saving)); err != nil {
		k.forget(r.ID)
		r.release()
		return nil, err
	}
	return r, nil
}

func (r *liveRound) become(state State) error {
	r.State = state
	return r.keeper.write(r.Round)
}

func (r *liveRound) listen(ctx context.Context, cancel context.CancelCauseFunc) {
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for {
		if _, err := os.Stat(r.keeper.path(r.ID, stopFile)); err == nil {
			cancel(ErrInterrupted)
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}

// putBack never restores without first keeping what that would displace. If either fails, the round stays on offer.
func (r *liveRound) putBack(ctx context.Context) error {
	k := r.keeper
	before, displaced := k.path(r.ID, beforeFile), k.path(r.ID, displacedFile)
	err := r.save(ctx, displaced)
	if err == nil && sameContent(before, displaced) {
		k.forget(r.ID)
		return nil
	}
	if err == nil {
		err = r.restore(ctx, before)
	}
	if err != nil {
		return fmt.Errorf("cannot put the project's data back (its snapshot is kept, and Porthole's window offers it): %w", err)
	}
	return r.finish()
}

func (r *liveRound) finish() error {
	if err := r.become(Restored); err != nil {
		return err
	}
	_ = os.Remove(r.keeper.path(r.ID, beforeFile))
	r.keeper.prune()
	return nil
}

// Interrupt ends a running round, and returns once its data is back.
func (k Keeper) Interrupt(ctx context.Context, round Round) error {
	stamp := func() error { return os.WriteFile(k.path(round.database(), stopFile), []byte(round.ID), 0o600) }
	if err := errors.Join(stamp(), os.WriteFile(k.path(round.ID, stopFile), nil, 0o600)); err != nil {
		return err
	}
	defer os.Remove(k.path(round.ID, stopFile))
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for k.ownerLives(round.ID) {
		select {
		case <-tick.C:
			_ = stamp() // the person's turn counts from the end of the restore
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Recover puts back the data of a round that was cut short, or brings back what a finished one displaced.
// What that displaces in turn is kept.
func (k Keeper) Recover(ctx context.Context, id string, allow Allow) error {
	old, err := k.find(id)
	if err != nil {
		return err
	}
	r, err := k.open(ctx, Round{Dir: old.Dir, Data: old.Data, ByPerson: true}, allow)
	if err != nil {
		return err
	}
	defer r.release()
	wanted := k.path(id, map[State]string{CutShort: beforeFile, Restored: displacedFile}[old.State])
	if err := r.replaceWith(context.WithoutCancel(ctx), wanted); err != nil {
		return err
	}
	k.forget(id)
	return r.finish()
}

// Dismiss leaves the data as a round that was cut short left it. Its snapshot is kept, so this too can be undone.
func (k Keeper) Dismiss(id string) error {
	round, err := k.find(id)
	if err != nil || round.State != CutShort {
		return err
	}
	_ = os.Remove(k.path(id, displacedFile))
	if err := os.Link(k.path(id, beforeFile), k.path(id, displacedFile)); err != nil {
		return err
	}
	round.At, round.Declined = time.Now().UnixMilli(), true
	return (&liveRound{Round: round, keeper: k}).finish()
}

func (k Keeper) find(id string) (Round, error) {
	for _, round := range k.Rounds() {
		if round.ID == id && !round.Active() {
			return round, nil
		}
	}
	return Round{}, fmt.Errorf("that snapshot is no longer kept: %w", fs.ErrNotExist)
}
