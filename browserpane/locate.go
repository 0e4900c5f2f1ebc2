package browserpane

import (
	"context"
	"errors"
	"slices"

	"porthole/browserpane/inpage"
)

// An Element is one that a step has resolved. It is good for that step only.
type Element struct {
	action     *action
	path       framePath
	handle     inpage.Handle
	prefetched *inpage.Prefetched
}

// script reaches the element's frame.
func (e Element) script() inpage.Script { return e.action.script(e.path) }

// A run is a range of consecutive matches in one frame.
type run struct {
	path       framePath
	from, to   int
	first      inpage.Handle
	inert      bool
	prefetched *inpage.Prefetched
}

// matches are in document order, with each frame's at the place of its element.
type matches []run

func (m matches) count() (n int) {
	for _, r := range m {
		n += r.to - r.from
	}
	return n
}

func (m matches) nth(n int) matches {
	for _, r := range m {
		if n < r.to-r.from {
			r.from, r.to = r.from+n, r.from+n+1
			return matches{r}
		}
		n -= r.to - r.from
	}
	return nil
}

func (a *action) element(m matches) (e Element, err error) {
	r := m[0]
	e = Element{action: a, path: r.path, handle: r.first, prefetched: r.prefetched}
	if r.from > 0 {
		e.handle, err = e.script().Nth(r.from)
	}
	return e, err
}

// scopeOf resolves a target's within. Without one the scope is the whole page.
func (a *action) scopeOf(target Target) (Element, error) {
	if target.Within == nil {
		return Element{action: a}, nil
	}
	scope, err := a.one(*target.Within, inpage.ForRead)
	if none, ok := errors.AsType[*NoMatchError](err); ok {
		none.Scope = true
	}
	if many, ok := errors.AsType[*AmbiguousError](err); ok {
		many.Scope = true
	}
	return scope, err
}

// all finds a target's matches. total is their number before nth.
func (a *action) all(target Target, why inpage.Purpose) (found matches, total int, err error) {
	return a.allAhead(target, why, nil)
}

func (a *action) allAhead(target Target, why inpage.Purpose, ahead *inpage.Prefetch) (found matches, total int, err error) {
	scope, err := a.scopeOf(target)
	if err != nil {
		return nil, 0, err
	}
	if found, err = a.search(scope.path, scope.handle, target, why, ahead); err != nil {
		return nil, 0, err
	}
	if slices.ContainsFunc(found, func(r run) bool { return !r.inert }) {
		found = slices.DeleteFunc(found, func(r run) bool { return r.inert })
	}
	total = found.count()
	if total == 0 && target.Ref != "" {
		if err := a.checkRefs([]string{target.Ref}); err != nil {
			return nil, 0, err
		}
	}
	// A misspelt role matches nothing, and must not prove that something is gone.
	if unknown := target.UnknownRole(); total == 0 && unknown != "" {
		return nil, 0, &NotReadyError{Reason: unknown + ": no element had it"}
	}
	if target.Nth != nil {
		found = found.nth(*target.Nth)
	}
	return found, total, nil
}

func (a *action) search(path framePath, scope inpage.Handle, target Target, why inpage.Purpose, ahead *inpage.Prefetch) (matches, error) {
	search := inpage.Search{Target: target, Purpose: why, Scope: scope}
	search.HasFrames = locked(a.pane, func() bool { return len(a.tab.frames) > 0 })
	// With frames or nth, the page cannot know that its one match is the step's.
	if !search.HasFrames && target.Nth == nil {
		search.Prefetch = ahead
	}
	reply, err := a.script(path).Find(search)
	if err != nil {
		return nil, err
	}
	var found matches
	from := 0
	upTo := func(to int) {
		if to > from {
			found = append(found, run{path, from, to, reply.First, reply.Inert, reply.Prefetched})
			from = to
		}
	}
	for _, child := range reply.Frames {
		if a.checkFrame(child.ID) != nil {
			continue
		}
		inner, err := a.search(path.child(child.ID), 0, target, why, nil)
		if err != nil {
			return nil, err
		}
		upTo(child.After)
		found = append(found, inner...)
	}
	upTo(reply.Count)
	return found, nil
}

// one resolves a target that must match exactly one element.
func (a *action) one(target Target, why inpage.Purpose) (Element, error) {
	return a.only(target, why, nil)
}

func (a *action) only(target Target, why inpage.Purpose, ahead *inpage.Prefetch) (Element, error) {
	found, total, err := a.allAhead(target, why, ahead)
	switch count := found.count(); {
	case err != nil:
		return Element{}, err
	case count == 0:
		return Element{}, a.summon(target, why, &NoMatchError{Target: target, Count: total})
	case count > 1:
		many := a.ambiguous(target, found)
		if why == inpage.ForCheck || why == inpage.ForRead {
			return Element{}, many
		}
		// The page has settled, so another try would find the same.
		return Element{}, final{many}
	}
	return a.element(found)
}

// final marks an error that a step does not wait on, whatever it wraps.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

func (a *action) ambiguous(target Target, found matches) *AmbiguousError {
	many := &AmbiguousError{Target: target, Count: found.count()}
	for _, r := range found {
		if r.from == 0 && len(many.Matches) < 8 {
			listed, _ := a.script(r.path).ListMatches()
			many.Matches = append(many.Matches, listed...)
		}
	}
	return many
}

// explain adds what the page has instead to a step's last failure. It is too slow to do on every try.
func (a *action) explain(err error) error {
	none, ok := errors.AsType[*NoMatchError](err)
	if !ok || none.Count > 0 {
		return err
	}
	if scope, scopeErr := a.scopeOf(none.Target); scopeErr == nil {
		none.Nearest, _ = scope.script().Nearest(none.Target, scope.handle)
	}
	return err
}

// localFrames lists the top document and every local frame under it.
func (a *action) localFrames(path framePath) ([]framePath, error) {
	paths := []framePath{path}
	if locked(a.pane, func() bool { return len(a.tab.frames) == 0 }) {
		return paths, nil
	}
	ids, err := a.script(path).FrameIds()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if a.checkFrame(id) == nil {
			inner, err := a.localFrames(path.child(id))
			if err != nil {
				return nil, err
			}
			paths = append(paths, inner...)
		}
	}
	return paths, nil
}

func (a *action) checkRefs(refs []string) error {
	paths, err := a.localFrames(nil)
	if err != nil {
		return err
	}
	stale := slices.Compact(slices.Sorted(slices.Values(refs)))
	for _, path := range paths {
		live, err := a.script(path).LiveRefs(stale)
		if err != nil {
			return err
		}
		if stale = slices.DeleteFunc(stale, func(ref string) bool { return slices.Contains(live, ref) }); len(stale) == 0 {
			return nil
		}
	}
	return &StaleRefError{Refs: stale}
}

// CheckRefs returns a *StaleRefError unless every ref still names its element.
// While a dialog is open the page cannot be asked, and each ref is checked by its own step.
func (pg *Page) CheckRefs(ctx context.Context, refs []string) error {
	if len(refs) == 0 || pg.State().Dialog != nil {
		return pg.Err()
	}
	_, err := pg.do(ctx, func(a *action) error {
		return a.retry(func() error { return a.checkRefs(refs) })
	})
	return err
}

// Count counts a target's matches on the settled page, without waiting for any. A missing within counts as none.
// With forInputs set, text is matched as it would be for input.
func (pg *Page) Count(ctx context.Context, target Target, forInputs bool) (int, error) {
	why := map[bool]inpage.Purpose{true: inpage.ForInput, false: inpage.ForCheck}[forInputs]
	return read(ctx, pg, func(a *action) (int, error) {
		found, _, err := a.all(target, why)
		if _, missing := errors.AsType[*NoMatchError](err); missing {
			return 0, nil
		}
		return found.count(), err
	})
}

// resolved passes an element to OnTarget.
func (a *action) resolved(e Element) {
	if a.options.OnTarget != nil {
		a.options.OnTarget(a.ctx, e)
	}
}
