// Package evidence keeps a folder's baseline in step with its files, and compares the running app with it.
package evidence

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"porthole/app/project"
	"porthole/internal/files"
	"porthole/journeys/verify"
)

// A Keeper holds one baseline of the project in Dir.
type Keeper struct {
	Dir string
	// Store is the baseline's folder.
	Store string
	// Options says how to walk the app as it now runs, or why it cannot be.
	Options func(context.Context) (verify.Options, error)
	// Engine is the one that Options walks in. Others, which may be nil, lists those that have a baseline beside it.
	Engine Engine
	Others func() []Engine
}

// ErrEdited means that a baseline was thrown away, since it shows no one version of the app.
var ErrEdited = errors.New("the project's files changed while the baseline was being taken (have git ignore those that the app itself writes)")

var errNotReached = errors.New(verify.NotReached.Why)

func (k Keeper) files(ctx context.Context) string {
	tree, _ := project.Survey(ctx, k.Dir) // without it, no change is seen between baselines
	return tree.Fingerprint()
}

// data is a fingerprint of the project's SQLite file. Other data has none.
func (k Keeper) data() string {
	config, _ := project.Load(k.Dir)
	if config.Data.SQLite == "" {
		return ""
	}
	return project.Stat(k.Dir, []string{config.Data.SQLite, config.Data.SQLite + "-wal"}).Fingerprint()
}

func (k Keeper) options(ctx context.Context) (verify.Options, error) {
	o, err := k.Options(ctx)
	refused := k.refused()
	o.Ignore = slices.DeleteFunc(o.Ignore, func(i verify.Ignored) bool { return slices.Contains(refused, project.Ignored(i)) })
	return o, err
}

// Record takes a new baseline. What was broken in keep, which may be nil, stays broken.
func (k Keeper) Record(ctx context.Context, keep *verify.Baseline) (*verify.Baseline, error) {
	b := verify.NewBaseline(keep)
	return b, k.fill(ctx, b, k.files(ctx), b.Extend, nil)
}

// fill has walk add to a baseline of those files, and saves it. One that was stopped is saved if worthKeeping, which
// may be nil, says so.
func (k Keeper) fill(ctx context.Context, b *verify.Baseline, files string, walk func(context.Context, verify.Options) error, worthKeeping func() bool) error {
	o, failure := k.options(ctx)
	if failure != nil {
		return failure
	}
	tracer := k.trace(ctx, &o)
	failure = walk(ctx, o)
	tracer.keep(b)
	if failure != nil && (ctx.Err() == nil || worthKeeping == nil || !worthKeeping()) {
		return failure
	}
	if k.files(context.WithoutCancel(ctx)) != files {
		return ErrEdited
	}
	b.Files, b.Data = files, k.data()
	if err := b.Save(k.Store); err != nil {
		return err
	}
	k.dropOrphans()
	return failure
}

// Refresh makes sure that the baseline is of the files and the data as they are, and has every flow. If it is stopped,
// what it has walked is kept, unless that would replace a whole baseline with a part.
func (k Keeper) Refresh(ctx context.Context) error {
	b, err := verify.Load(k.Store)
	files, replacesWhole := k.files(ctx), false
	worthKeeping := func() bool { return len(b.Records) > 0 && (!b.Partial || !replacesWhole) }
	o, failure := k.options(ctx)
	if failure != nil {
		return failure
	}
	if err != nil || b.Files != files || b.Data != k.data() || b.Overgrown() || b.WroteTooLittle(o) {
		replacesWhole = err == nil && !b.Partial
		b = verify.NewBaseline(b)
	} else if !b.Lacks(o) {
		return nil
	} else if b.Partial {
		// Someone who keeps using the app would otherwise have only its first pages walked, again and again.
		if _, err := k.lookAtRest(ctx, b, files, worthKeeping); err != nil {
			return err
		}
	}
	return k.fill(ctx, b, files, b.Extend, worthKeeping)
}

// lookAtRest is fill with one walk of all that the baseline has no record of.
func (k Keeper) lookAtRest(ctx context.Context, b *verify.Baseline, files string, worthKeeping func() bool) (result verify.Result, _ error) {
	err := k.fill(ctx, b, files, func(ctx context.Context, o verify.Options) (err error) {
		result, err = b.FirstLook(ctx, o)
		return err
	}, worthKeeping)
	result.Files = files
	return result, err
}

// State changes whenever Refresh would have something to do, apart from new flows. It is cheap enough to poll.
func (k Keeper) State(ctx context.Context) string { return k.files(ctx) + k.data() }

// Compare compares the app with the baseline, and leaves that as it is, unless it is damaged.
func (k Keeper) Compare(ctx context.Context) verify.Result {
	b, err := verify.Load(k.Store)
	if errors.Is(err, verify.ErrDamaged) {
		if b, err = k.Record(ctx, nil); err != nil {
			return verify.Undecided(fmt.Sprintf("%s, and cannot be taken again: %s", verify.ErrDamaged, err))
		}
		return notCompared(b.Summary(verify.Unknown), verify.ErrDamaged, "The next run")
	} else if err != nil {
		return verify.Undecided(err.Error() + ": take one with `porthole verify --baseline` before the change, or pass --against REF")
	}
	result, _ := k.CompareWith(ctx, b)
	return result
}

func notCompared(result verify.Result, why error, next string) verify.Result {
	result.Notes = []string{fmt.Sprintf("Nothing was compared, since %s. %s is compared with the app as it is now.", why, next)}
	return result
}

// firstLook drafts the baseline that is missing, and lists the faults that it shows. If it is stopped nothing is kept,
// or the turn would later be compared with itself.
func (k Keeper) firstLook(ctx context.Context, missing error) verify.Result {
	result, err := k.lookAtRest(ctx, verify.NewBaseline(nil), k.files(ctx), nil)
	if err != nil && errors.Is(missing, verify.ErrDamaged) {
		return verify.Undecided(fmt.Sprintf("%s, and cannot be taken again: %s", missing, err))
	} else if err != nil {
		return verify.Undecided(err.Error())
	}
	return notCompared(result, missing, "The next turn")
}

// CompareWith compares the app with a baseline. next is nil if that could not be done.
func (k Keeper) CompareWith(ctx context.Context, b *verify.Baseline) (result verify.Result, next *verify.Baseline) {
	files := k.files(ctx)
	o, err := k.options(ctx)
	if err == nil {
		result, next, err = k.compare(ctx, b, o)
	}
	if err != nil {
		return verify.Undecided(err.Error()), nil
	}
	if result.Files, next.Files = files, files; k.files(ctx) != files {
		result.Notes, next = append(result.Notes, "The project's files changed during the walk."), nil
	}
	if !o.Restores && slices.ContainsFunc(result.Findings, func(f verify.Finding) bool { return f.Verdict == verify.Changed }) {
		result.Notes = append(result.Notes, "A change may come from the app's data, which is not put back."+project.DataAdvice(k.Dir))
	}
	return result, next
}

// AfterTurn compares the app with the baseline, and moves that on. began is the fingerprint of the files before the turn.
// Without a baseline it takes one, and lists the faults that it shows.
func (k Keeper) AfterTurn(ctx context.Context, began string) verify.Result {
	b, missing := verify.Load(k.Store)
	if missing != nil {
		return k.firstLook(ctx, missing)
	}
	dataChanged := b.Data != k.data()
	result, next := k.CompareWith(ctx, b)
	if len(result.Findings) > 0 && b.Files != began && !b.Broken() {
		result.Notes = append(result.Notes, "Files changed outside this turn too, so not every finding need be its doing.")
	}
	if result.Verdict == verify.Changed && dataChanged {
		result.Notes = append(result.Notes, "The app's data has been written since the baseline was taken, which may explain a change.")
	}
	if slices.ContainsFunc(result.Findings, func(f verify.Finding) bool { return f.Verdict == verify.Changed && b.IsDraft(f.FlowID) }) {
		result.Notes = append(result.Notes, "The baseline was not finished, so a change may be something that varies by itself.")
	}
	// What is broken goes back to the agent first.
	if next != nil && result.Verdict != verify.Broken && k.lacksPages(ctx, next) {
		rest, err := k.lookAtRest(ctx, next, next.Files, nil)
		if err != nil {
			return verify.Undecided(err.Error())
		}
		if rest = notCompared(rest, errNotReached, "The next turn"); result.Verdict == verify.Unknown {
			return rest
		}
		if rest.Walked != (verify.Walked{}) || len(rest.Skipped) > 0 {
			result.Rest = &rest
		}
		result.Skipped = slices.DeleteFunc(result.Skipped, func(s verify.Skipped) bool { return s == verify.NotReached || s.Why == verify.RememberedLater })
	} else if next != nil {
		next.Data = k.data()
		if err := next.Save(k.Store); err != nil {
			result.Notes = append(result.Notes, err.Error())
		}
	}
	return result
}

func (k Keeper) lacksPages(ctx context.Context, b *verify.Baseline) bool {
	o, err := k.options(ctx)
	return err == nil && b.LacksPages(o)
}

// Ignore leaves something out for good, in the project's settings. It is for the person only.
func (k Keeper) Ignore(ignored project.Ignored) error {
	if refused := k.refused(); slices.Contains(refused, ignored) {
		return k.writeRefused(slices.DeleteFunc(refused, func(i project.Ignored) bool { return i == ignored }))
	}
	return project.Ignore(k.Dir, ignored)
}

// Refuse keeps what an agent has added to the ignored things from taking effect.
func (k Keeper) Refuse(added []project.Ignored) error {
	if len(added) == 0 {
		return nil
	}
	return k.writeRefused(append(k.refused(), added...))
}

func (k Keeper) refused() (list []project.Ignored) {
	data, _ := os.ReadFile(k.storeForAll() + ".refused.json") // there is seldom one
	_ = json.Unmarshal(data, &list)
	return list
}

func (k Keeper) writeRefused(list []project.Ignored) error {
	data, _ := json.Marshal(list)
	return errors.Join(os.MkdirAll(k.Store, 0o700), files.WritePrivate(k.storeForAll()+".refused.json", data))
}
