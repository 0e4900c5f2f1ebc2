package browserpane

import "porthole/browserpane/inpage"

// oneFor resolves a target that the step will aim at next, and prefetches the answers for that in the same call.
func (a *action) oneFor(target Target, why inpage.Purpose, use inpage.Use, offset *Point) (Element, error) {
	return a.only(target, why, &inpage.Prefetch{Use: use, Offset: offset, Describe: a.options.Describe})
}

func (e Element) ahead() *inpage.Prefetched {
	if e.prefetched == nil {
		return &inpage.Prefetched{}
	}
	return e.prefetched
}

// prefetchedOr uses a prefetched answer once, and otherwise asks.
func prefetchedOr[T any](slot **T, ask func() (T, error)) (T, error) {
	answer := *slot
	if answer == nil {
		return ask()
	}
	*slot = nil
	return *answer, nil
}
