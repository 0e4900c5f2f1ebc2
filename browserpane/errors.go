package browserpane

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/outline"
	"porthole/internal/text"
)

// ErrTakenOver ends a lease when the person takes the page back.
var ErrTakenOver = errors.New("the person took over the page")

// Next tells an agent what to do about an error.
func Next(err error) string {
	var advised interface{ next() string }
	switch {
	case errors.As(err, &advised):
		return advised.next()
	case errors.Is(err, ErrTakenOver):
		return "stop, and ask the person before you use the page again"
	case errors.As(err, new(*outline.PageError)):
		return "ask for an earlier page"
	case errors.Is(err, ErrNoPage):
		return "call browser_open with the app's address"
	}
	return "call browser_snapshot to see the page as it is"
}

// Patience is embedded in the errors on which a step tries again until its timeout.
type Patience struct {
	// Waited is the step's timeout, once it has run out.
	Waited time.Duration
}

func (p *Patience) patience() *Patience { return p }

func (p *Patience) suffix() string {
	if p.Waited == 0 {
		return ""
	}
	return " for " + sayDuration(p.Waited)
}

func sayDuration(d time.Duration) string {
	if d%time.Second == 0 {
		return fmt.Sprintf("%d s", d/time.Second)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

// NotLocalError refuses an address, or a page or frame that is at one.
type NotLocalError struct {
	// URL is empty where the tools may not learn it.
	URL string
	// Host is set if the person could add it to the local hosts.
	Host   string
	Reason string
	// Stopped is set if the page tried to go there.
	Stopped bool
}

func (e *NotLocalError) Error() string {
	reason := e.Reason
	if reason == "" {
		reason = e.Host + " is not a local address"
	}
	switch {
	case e.Stopped:
		return "stopped the page from going to " + text.Cut(e.URL, 200) + ": " + reason
	case e.URL != "" && e.Host == "":
		return Quote(text.Cut(e.URL, 200)) + " is not a local address: " + reason
	}
	return reason
}

func (e *NotLocalError) next() string {
	if e.Host == "" {
		return "use a local page, such as http://localhost:3000, with browser_open"
	}
	return "stay on local pages with browser_open, or ask the person to allow " + e.Host + " in Porthole"
}

// LoadError is a page that did not load.
type LoadError struct{ URL, Reason string }

func (e *LoadError) Error() string { return "could not load " + e.URL + ": " + e.Reason }
func (e *LoadError) next() string {
	return "check that the server is running at that address, then call browser_open"
}

// CrashError is a page whose process has ended, or has been ended because it hung.
type CrashError struct{ Reason string }

func (e *CrashError) Error() string { return "the page was lost: " + e.Reason }
func (e *CrashError) next() string  { return "load it again with browser_open or a reload step" }

// DialogError is a page that waits for an answer.
type DialogError struct{ Dialog engine.Dialog }

func (e *DialogError) Error() string {
	return fmt.Sprintf("a dialog is open: %s %s", e.Dialog.Kind, Quote(e.Dialog.Message))
}

func (e *DialogError) next() string {
	return `answer it with browser_act and the step {"action":"dialog","accept":true}, or false`
}

// BusyError is a pane that someone else is driving.
type BusyError struct{ Driver string }

func (e *BusyError) Error() string { return "the page is in use by " + e.Driver }
func (e *BusyError) next() string  { return "try again when it has finished" }

// NoMatchError is a target that matches nothing.
type NoMatchError struct {
	Patience
	Target Target
	// Scope is set if it is another target's within.
	Scope bool
	// Nearest describes what the page has instead.
	Nearest []string
	// Count is the number of matches, if there were some, but too few for nth.
	Count int
}

func (e *NoMatchError) Error() string {
	text := "no match" + e.suffix()
	if e.Scope {
		text = "no match for within " + e.Target.String() + e.suffix()
	}
	switch {
	case e.Count > 0:
		return fmt.Sprintf("%s: nth is %d, and there are only %d", text, *e.Target.Nth, e.Count)
	case len(e.Nearest) > 0:
		return text + "; the page shows " + strings.Join(e.Nearest, ", ")
	}
	return text
}

func (e *NoMatchError) next() string {
	return "call browser_snapshot, with find, and use what it lists"
}

// AmbiguousError is a target that must match one element and matches several.
type AmbiguousError struct {
	Patience
	Target Target
	Scope  bool
	Count  int
	// Matches describes the first few.
	Matches []string
}

func (e *AmbiguousError) Error() string {
	text := fmt.Sprintf("%d matches", e.Count)
	if e.Scope {
		text += " for within " + e.Target.String()
	}
	text += ": " + strings.Join(e.Matches, "; ")
	if more := e.Count - len(e.Matches); more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return text
}

func (e *AmbiguousError) next() string { return "name one by its ref, or add within or nth" }

// StaleRefError lists refs whose elements have gone, or now mean something else.
type StaleRefError struct{ Refs []string }

func (e *StaleRefError) Error() string {
	return "stale ref " + strings.Join(e.Refs, ", ") + ": its element is gone, has changed its meaning, or never was on this page"
}

func (e *StaleRefError) next() string { return "call browser_snapshot for current refs" }

// CoveredError is a target that a click cannot reach.
type CoveredError struct {
	Patience
	// Cover is the covering element's opening tag.
	Cover string
}

func (e *CoveredError) Error() string { return "covered by " + e.Cover + e.suffix() }
func (e *CoveredError) next() string {
	return "close what covers it first; browser_snapshot lists its controls"
}

// NotReadyError is a target that is there but cannot take input: it is disabled, say, or moving.
type NotReadyError struct {
	Patience
	Reason string
}

func (e *NotReadyError) Error() string { return e.Reason + e.suffix() }

// CheckError is a condition that does not hold.
type CheckError struct {
	Patience
	// Found says what is so instead.
	Found string
	// Count is the number of elements that the condition's target matches.
	Count int
}

func (e *CheckError) Error() string {
	if e.Waited == 0 {
		return e.Found
	}
	return e.Found + " after " + sayDuration(e.Waited)
}

// RefusedError is a step that cannot work as it is written, or that a field would not take.
type RefusedError struct{ Reason, Advice string }

func (e *RefusedError) Error() string { return e.Reason }
func (e *RefusedError) next() string {
	if e.Advice == "" {
		return "correct the step; browser_inspect shows an element in detail"
	}
	return e.Advice
}

func refused(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}

// UncertainError wraps a failure after which the input may have landed all the same.
type UncertainError struct{ Err error }

func (e *UncertainError) Error() string { return e.Err.Error() }
func (e *UncertainError) Unwrap() error { return e.Err }
func (e *UncertainError) next() string {
	var lost *CrashError
	if errors.As(e.Err, &lost) || errors.Is(e.Err, ErrTakenOver) {
		return Next(e.Err)
	}
	return "call browser_snapshot to see whether it took effect before you repeat it"
}

// redactedError is an error as the tools get it. What it wraps has had its own texts redacted.
type redactedError struct {
	text string
	err  error
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.err }

func (b *Browser) redactError(err error) error {
	if err == nil {
		return nil
	}
	var texts []*string
	list := func(items []string) {
		for i := range items {
			texts = append(texts, &items[i])
		}
	}
	if e, ok := errors.AsType[*NoMatchError](err); ok {
		list(e.Nearest)
	}
	if e, ok := errors.AsType[*AmbiguousError](err); ok {
		list(e.Matches)
	}
	if e, ok := errors.AsType[*NotLocalError](err); ok {
		texts = append(texts, &e.URL)
	}
	if e, ok := errors.AsType[*LoadError](err); ok {
		texts = append(texts, &e.URL)
	}
	if e, ok := errors.AsType[*DialogError](err); ok {
		texts = append(texts, &e.Dialog.Message, &e.Dialog.Default)
	}
	if e, ok := errors.AsType[*CheckError](err); ok {
		texts = append(texts, &e.Found)
	}
	for _, text := range texts {
		*text = b.Redact(*text)
	}
	if text := b.secrets.Text(err.Error()); text != err.Error() {
		return &redactedError{text, err}
	}
	return err
}

func saySize(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }
