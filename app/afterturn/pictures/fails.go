package pictures

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/journeys/replay"
)

// A pageState is how the open page was when a turn began.
type pageState struct {
	url string
	// worked is set if the server had answered for that address. A router in the page may have made it up instead.
	worked bool
	// known are its faults, without their numbers.
	known map[string]bool
}

var digits = regexp.MustCompile(`\d+`)

func stateOf(pane *browserpane.Pane) *pageState {
	state := &pageState{url: pane.State().URL, known: map[string]bool{}}
	served := lastRequest(pane, state.url)
	state.worked = served.Status != 0 && !served.Failed()
	for _, fault := range append(serverFault(pane, served), exceptions(pane, served.Seq)...) {
		state.known[digits.ReplaceAllString(fault.Line, "")] = true
	}
	return state
}

// lastRequest is empty if the pane has not asked for an address, or has forgotten that.
func lastRequest(pane *browserpane.Pane, address string) history.Request {
	address, _, _ = strings.Cut(address, "#")
	for _, r := range slices.Backward(pane.Requests(0)) {
		if r.URL == address && r.Local && !r.IsWrite() && !r.Mocked {
			return r
		}
	}
	return history.Request{}
}

func serverFault(pane *browserpane.Pane, served history.Request) []replay.Cause {
	if served.Status < http.StatusInternalServerError {
		return nil
	}
	whole, kept := pane.Request(served.Seq)
	if !kept {
		return nil
	}
	return []replay.Cause{{Line: fmt.Sprintf("GET %s answers %d", whole.Address().RequestURI(), whole.Status), Request: &whole}}
}

func exceptions(pane *browserpane.Pane, after int) (faults []replay.Cause) {
	entries, _ := pane.ConsoleErrors(after)
	for _, entry := range entries {
		if entry.Uncaught && entry.Local && !entry.FetchFailed {
			faults = append(faults, replay.Cause{Line: "uncaught exception: " + entry.Text, Console: &entry})
		}
	}
	return faults
}

// TakeAndCheck is Take. It also returns a 5xx or an exception that the first picture's page did not have, or nil, and goes on
// doing so in later turns until the page is mended or left. doubt says why the turn may not be to blame, or is "".
func (s *Pair) TakeAndCheck(ctx context.Context, pane *browserpane.Pane) (_ *replay.Cause, doubt string) {
	before, sound := s.state.Swap(nil), s.sound.Swap(nil)
	if pane == nil || before == nil {
		s.Take(ctx)
		return nil, ""
	}
	wasBroken := sound != nil && sound.url == before.url
	if wasBroken {
		before = sound
	}
	edited := pane.Seq()
	s.Take(ctx)
	now := lastRequest(pane, before.url)
	faults, reloaded := serverFault(pane, now), now.Seq > edited
	// What the page threw before this load may have come from a half-made edit.
	if reloaded || wasBroken {
		faults = append(faults, exceptions(pane, now.Seq)...)
	}
	for _, fault := range faults {
		if before.known[digits.ReplaceAllString(fault.Line, "")] {
			continue
		}
		s.sound.Store(before)
		switch {
		case !before.worked:
			doubt = "It had not been loaded from this address before, so Porthole cannot say whether a turn caused that."
		case !reloaded && fault.Console != nil:
			doubt = "It could not be reloaded after this turn, so Porthole cannot say whether that is mended."
		}
		return &fault, doubt
	}
	return nil, ""
}
