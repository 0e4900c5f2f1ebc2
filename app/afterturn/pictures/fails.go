package pictures

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"

	"porthole/app/errors/page"
	"porthole/browserpane"
	"porthole/journeys/replay"
)

// Why a turn may not be to blame for a fault.
const (
	neverLoaded  = "It had not been loaded from this address before, so Porthole cannot say whether a turn caused that."
	notReloaded  = "It could not be reloaded after this turn, so Porthole cannot say whether that is mended."
	otherNumbers = "It had an error before that differs only in its numbers, so Porthole cannot say whether this one is new."
)

// A pageState is how the open page was at one of its pictures.
type pageState struct {
	// worked is set if the server had answered for that address. A router in the page may have made it up instead.
	worked bool
	faults []replay.Cause
}

// A breakage is a fault that a turn has brought to the page at url, and the page's last state before that.
type breakage struct {
	url   string
	sound *pageState
	fault replay.Cause
}

func stateOf(picture *browserpane.Portrait) *pageState {
	served := picture.Served
	state := &pageState{worked: served.Status != 0 && !served.Failed() && !picture.Routed}
	if served.Status >= http.StatusInternalServerError {
		state.faults = append(state.faults, replay.Cause{Line: page.RequestLabel(served), Request: &served})
	}
	for _, entry := range picture.Exceptions {
		state.faults = append(state.faults, replay.Uncaught(entry))
	}
	return state
}

var digits = regexp.MustCompile(`\d+`)

// newFault returns the first of some faults that the page did not have, or nil. alike is set if it had one with other
// numbers, which may be no more than a time or an id.
func (s *pageState) newFault(faults []replay.Cause) (found *replay.Cause, alike bool) {
	for _, fault := range faults {
		shape := digits.ReplaceAllString(fault.Line, "0")
		if !slices.ContainsFunc(s.faults, func(had replay.Cause) bool { return digits.ReplaceAllString(had.Line, "0") == shape }) {
			return &fault, false
		}
		if !slices.ContainsFunc(s.faults, func(had replay.Cause) bool { return had.Line == fault.Line }) {
			found = cmp.Or(found, &fault)
		}
	}
	return found, found != nil
}

// Broken reports whether a turn has broken the open page, and none has been seen to mend it.
func (s *Pair) Broken() bool { return s.broken.Load() != nil }

// TakeAndCheck takes the second picture. It returns a 5xx or an exception that the first picture's page did not have, or nil,
// and goes on doing so in later turns until the page is mended or left. doubt says why the turn may not be to blame, or is "".
func (s *Pair) TakeAndCheck(ctx context.Context) (_ *replay.Cause, doubt string) {
	first, second := s.take(ctx)
	broken := s.broken.Load()
	if first == nil {
		if broken == nil {
			return nil, ""
		}
		return &broken.fault, notReloaded // it gave no picture in time
	}
	s.broken.Store(nil)
	reloaded := second != nil && second.NotReloaded == ""
	sound := stateOf(first)
	if broken != nil {
		sound = broken.sound
	} else if !reloaded {
		return nil, "" // what the page has thrown meanwhile may have come from a half-made edit
	}
	fault, alike := sound.newFault(stateOf(cmp.Or(second, first)).faults)
	switch {
	case fault == nil:
		return nil, ""
	case alike:
		return fault, otherNumbers
	case !sound.worked:
		doubt = neverLoaded
	case !reloaded:
		doubt = notReloaded
	}
	s.broken.Store(&breakage{first.URL, sound, *fault})
	return fault, doubt
}
