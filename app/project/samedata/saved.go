package samedata

import (
	"context"
	"fmt"
	"os"

	"porthole/app/project"
	"porthole/internal/files"
)

// Save writes the data of the project in dir to a file of the caller's. It waits for a running round, whose data is
// not the person's.
func (k Keeper) Save(ctx context.Context, dir string, data project.Data, file string) error {
	round := Round{Dir: project.RealPath(dir), Data: data}
	if err := os.MkdirAll(k.dir, 0o700); err != nil {
		return err
	}
	unlock, err := files.Lock(ctx, k.path(round.database(), lockFile))
	if err != nil {
		return err
	}
	defer unlock()
	return round.save(ctx, file)
}

// Restore puts back what [Keeper.Save] wrote. It returns the round by which [Keeper.Recover] brings back what that displaced.
func (k Keeper) Restore(ctx context.Context, dir string, data project.Data, file string, allow Allow) (id string, err error) {
	r, err := k.open(ctx, Round{Dir: project.RealPath(dir), Data: data, ByPerson: true}, allow)
	if err != nil {
		return "", err
	}
	defer r.release()
	if err := r.replaceWith(context.WithoutCancel(ctx), file); err != nil {
		return "", err
	}
	return r.ID, r.finish()
}

// replaceWith restores a snapshot once the present data is safe.
func (r *liveRound) replaceWith(ctx context.Context, snapshot string) error {
	k := r.keeper
	_, err := os.Stat(snapshot)
	if err == nil {
		err = r.save(ctx, k.path(r.ID, beforeFile))
	}
	if err != nil {
		k.forget(r.ID)
		return fmt.Errorf("nothing was restored, because the present data could not be saved first: %w", err)
	}
	if err := r.become(Running); err != nil {
		return err
	}
	if err := r.restore(ctx, snapshot); err != nil {
		return fmt.Errorf("cannot restore the data: %w", err)
	}
	return os.Link(k.path(r.ID, beforeFile), k.path(r.ID, displacedFile))
}
