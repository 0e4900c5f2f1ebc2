package evidence

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"porthole/journeys/replay"
	"porthole/journeys/verify"
)

// An Engine is a browser engine to walk in. Each has a baseline of its own, since no two draw alike.
type Engine struct {
	// Name is for messages, such as "Chromium".
	Name string
	// Suffix follows the name of its baseline's folder.
	Suffix string
	// Covers is set if it can tell which code has run.
	Covers bool
	// Pages is not used for a keeper's own engine.
	Pages replay.PageSource
}

func (k Keeper) storeForAll() string { return strings.TrimSuffix(k.Store, k.Engine.Suffix) }

// all returns k and a keeper for each of its other engines.
func (k Keeper) all() []Keeper {
	keepers := []Keeper{k}
	if k.Others == nil {
		return keepers
	}
	for _, engine := range k.Others() {
		keepers = append(keepers, Keeper{Dir: k.Dir, Store: k.storeForAll() + engine.Suffix, Engine: engine, Options: func(ctx context.Context) (verify.Options, error) {
			o, err := k.Options(ctx)
			o.Pages = engine.Pages
			return o, err
		}})
	}
	return keepers
}

// InEach does the same with the keeper of each engine, one after the other, and merges the results.
func (k Keeper) InEach(do func(Keeper) verify.Result) verify.Result {
	keepers := k.all()
	if len(keepers) == 1 {
		return do(k)
	}
	var names []string
	var results []verify.Result
	for _, keeper := range keepers {
		names, results = append(names, keeper.Engine.Name), append(results, do(keeper))
	}
	return verify.Merge(names, results)
}

// RefreshAll is Refresh in each engine.
func (k Keeper) RefreshAll(ctx context.Context) error {
	for _, keeper := range k.all() {
		if err := keeper.Refresh(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Broken reports whether any engine's baseline waits for something to be fixed or accepted.
func (k Keeper) Broken() bool {
	return slices.ContainsFunc(k.all(), func(keeper Keeper) bool {
		b, err := verify.Load(keeper.Store)
		return err == nil && b.Broken()
	})
}

// Standing holds the messages of what is broken in any engine, by their keys.
func (k Keeper) Standing() map[string]string {
	standing := map[string]string{}
	for _, keeper := range k.all() {
		if b, err := verify.Load(keeper.Store); err == nil {
			maps.Copy(standing, b.Standing)
		}
	}
	return standing
}

// Accept lets each engine's baseline move on past broken findings. It is for the person only.
func (k Keeper) Accept(keys ...string) (err error) {
	for _, keeper := range k.all() {
		if b, missing := verify.Load(keeper.Store); missing == nil && (b.Broken() || len(b.Standing) > 0) {
			b.Accepted = append(b.Accepted, keys...)
			maps.DeleteFunc(b.Standing, func(key, _ string) bool { return slices.Contains(keys, key) })
			err = errors.Join(err, b.Save(keeper.Store))
		}
	}
	return err
}
