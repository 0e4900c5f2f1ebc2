package browserpane

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
)

func (t *tab) scriptFailedLocked(address string) {
	fault := "the script " + strings.TrimPrefix(withoutQuery(address), originOf(t.url)) + " failed to load"
	if t.pane.browser.hosts.check(address, false) != nil {
		t.health.remoteScript = cmp.Or(t.health.remoteScript, fault)
	} else {
		t.health.script, t.health.proven = fault, false
	}
}

// mostSightings bounds what a run of redirects can pile up.
const mostSightings = 1000

// noteLocked takes in what a local page says of itself. See inpage/src/faults.ts and sightings.ts.
func (t *tab) noteLocked(event pageEvent) {
	p := t.pane
	var said string
	var sightings []inpage.Sighting
	_ = json.Unmarshal(event.Data, &said)
	switch event.Name {
	case "alert":
		p.addEventLocked(history.Event{Kind: history.AlertEvent, Text: Quote(said) + " came and went", Local: true})
	case "overlay":
		p.addEventLocked(history.Event{Kind: history.OverlayEvent, Text: "the dev server shows an error: " + said, Local: true})
	case "scriptFailed":
		t.scriptFailedLocked(said)
	case "devReload":
		t.devReloadAt = time.Now()
	case "sightings":
		if json.Unmarshal(event.Data, &sightings) == nil && len(p.sightings) < mostSightings && t.drivenAt.Equal(p.lastInputAt) && !p.navigated {
			p.sightings = append(p.sightings, sightings...)
		}
	}
}

// past says what became of a target that no local frame has a match for.
func (a *action) past(target Target) (all inpage.Past, err error) {
	paths, err := a.localFrames(nil)
	since := locked(a.pane, func() time.Duration { return time.Since(a.pane.lastInputAt) })
	earlier := locked(a.pane, func() []inpage.Sighting { return slices.Clone(a.pane.sightings) })
	for _, path := range paths {
		past, err := a.script(path).Past(target, earlier, since.Milliseconds())
		if err != nil {
			return all, err
		}
		all.Shown, all.TimedOut = all.Shown || past.Shown, all.TimedOut || past.TimedOut
		all.Missed, all.Unsure = all.Missed || past.Missed, all.Unsure || past.Unsure
	}
	return all, err
}

// checkNone holds if a target has no match once nothing is left that could show it.
func checkNone(a *action, c Condition) error {
	look := func() error {
		found, _, err := a.all(c.Target, inpage.ForCheck)
		switch count := found.count(); {
		case err != nil, count == 0:
			return err
		case c.State == Absent:
			return final{&CheckError{Found: "it is on the page", Count: count}}
		case count == 1:
			return &CheckError{Found: "it is still visible", Count: count}
		default:
			return &CheckError{Found: "the count is " + strconv.Itoa(count), Count: count}
		}
	}
	if err := look(); err != nil {
		return err
	}
	if err := a.awaitQuiet(max(time.Until(a.deadline), leastQuietWait-(a.timeout-time.Until(a.deadline)))); err != nil {
		return err
	}
	a.gaveUp = append(a.gaveUp, a.pending...)
	if err := look(); err != nil {
		return err
	}
	past, err := a.past(c.Target)
	switch {
	case c.State == Absent && past.Shown:
		return final{untrue("it has been on the page since the last input, and has gone again")}
	case c.State == Absent && past.Unsure:
		a.effect.Warning = "a part of the page that had it was removed before Porthole could tell whether it was visible"
	case past.TimedOut && c.Claim:
		a.effect.Warning = `it was shown, and is hidden only because it timed out; "state": "absent" checks that it is never shown, and a wait step lets it go`
	}
	return err
}

// sawToast turns the failure of a check for a target into a pass, if it was a toast that timed out while a step waited.
func (a *action) sawToast(c Condition, failure error) error {
	none, missing := errors.AsType[*NoMatchError](failure)
	if !missing || none.Count > 0 || c.Value != nil || c.Count != nil || cmp.Or(c.State, "visible") != "visible" {
		return failure
	}
	if past, _ := a.past(c.Target); !past.Missed {
		return failure
	}
	a.effect.Note = "it was shown, and timed out while Porthole waited for the page"
	return nil
}

// checkHealth refuses a claim that a page which failed to load would also meet.
func (a *action) checkHealth(c Condition) error {
	h := locked(a.pane, func() health {
		h := &a.tab.health
		// An error page has a title of its own, but an app without its script has the app's.
		h.proven = h.proven || c.FindsSomething() || c.Title != "" && h.script+h.remoteScript == ""
		return *h
	})
	fault := cmp.Or(h.page, h.script, h.remoteScript)
	if fault == "" || h.proven || !c.Claim {
		return nil
	}
	if h.page+h.script == "" {
		if found, _, err := a.all(Target{Text: `\S`, Match: MatchRegex}, inpage.ForRead); err != nil || found.count() > 0 {
			return err
		}
	}
	return &UnloadedError{Fault: fault}
}

// UnloadedError is a check that holds, but proves nothing.
type UnloadedError struct{ Fault string }

func (e *UnloadedError) Error() string {
	return e.Fault + ", so a check of absence or of the address alone proves nothing"
}

func (e *UnloadedError) next() string {
	return "fix what failed to load; if that is expected, first expect something that the page shows"
}
