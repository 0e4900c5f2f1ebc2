package gateway

import (
	"errors"

	"porthole/browserpane"
)

// explainedError is a failure that knows its way out.
type explainedError struct {
	err     error
	next    string
	verdict Verdict // set when a guard, not the page, was in the way
	shown   bool    // the reply already says what went wrong
}

func (e *explainedError) Error() string { return e.err.Error() }
func (e *explainedError) Unwrap() error { return e.err }

// wayOut gives the words of err's `next:` line.
func wayOut(err error) string {
	if explained, ok := errors.AsType[*explainedError](err); ok {
		return explained.next
	}
	return browserpane.Next(err)
}

// verdictOf names the guard that err came from, or is "".
func verdictOf(err error) Verdict {
	explained, isExplained := errors.AsType[*explainedError](err)
	_, notLocal := errors.AsType[*browserpane.NotLocalError](err)
	switch {
	case isExplained && explained.verdict != "":
		return explained.verdict
	case notLocal:
		return VerdictRefused
	case errors.Is(err, browserpane.ErrTakenOver):
		return VerdictTakenOver
	}
	return ""
}

// failure gives err the words for its `next:` line.
func failure(err error, next string) error {
	return &explainedError{err: err, next: next}
}

// shown marks err as one that the reply has already described in its place.
func shown(err error) error {
	return &explainedError{err: err, next: wayOut(err), verdict: verdictOf(err), shown: true}
}
