package browserpane

import (
	"fmt"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// summon does what would show a target that has no match: it scrolls to it, or hovers near it.
// It returns errAgain if the target may be there now, and else missing.
func (a *action) summon(target Target, why inpage.Purpose, missing *NoMatchError) error {
	if missing.Count > 0 {
		return missing
	}
	scope, err := a.scopeOf(target)
	if err != nil {
		return err
	}
	found, err := scope.script().Summon(inpage.Search{Target: target, Purpose: why, Scope: scope.handle})
	switch {
	case err != nil:
		return err
	case found.OnHover == 0:
		return missing
	case found.OnHover > 1:
		return &NotReadyError{Reason: fmt.Sprintf("%d elements match, each of which shows only on hover; name the row with within", found.OnHover)}
	}
	host := Element{action: a, path: scope.path, handle: found.Hover}
	at, err := a.aim(host, nil, inpage.ToHover)
	if err != nil {
		return err
	}
	return a.moveFirst(host, at, missing)
}

// mostMoves allows for a menu within a menu, and ends the tries on a page where moving does not help.
const mostMoves = 4

// moveFirst moves the pointer to make way for a step, which then tries again.
func (a *action) moveFirst(frame Element, to Point, obstacle error) error {
	if a.moves++; a.moves > mostMoves {
		return obstacle
	}
	frame.handle = 0
	err := a.deliver(frame, inpage.Expectation{Kind: inpage.Move}, func(view engine.View) error {
		a.move(view, to, engine.NoButton, 0)
		return nil
	})
	if err == nil {
		err = a.settle(frame.path, 1)
	}
	if err != nil {
		return err
	}
	return errAgain
}
