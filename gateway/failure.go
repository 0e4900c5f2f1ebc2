package gateway

import (
	"errors"

	"porthole/browserpane"
	"porthole/internal/text"
)

// explainedError is a failure with advice on what to do next.
type explainedError struct {
	err     error
	next    string
	verdict Verdict
	shown   bool // the reply already says what went wrong
}

func (e *explainedError) Error() string { return e.err.Error() }
func (e *explainedError) Unwrap() error { return e.err }

func isExplained(err error) bool { return errors.As(err, new(*explainedError)) }

// showFailure ends the reply with err and what to do next. An error that is not explained may quote the page.
func (c *call) showFailure(err error) {
	message := text.IndentFollowing(text.Clip(err.Error(), 4000))
	if explained, ok := errors.AsType[*explainedError](err); !ok {
		c.reply.Untrusted(message)
	} else if !explained.shown {
		c.reply.Text(message)
	}
	c.reply.Fail(adviceFor(err))
}

// adviceFor gives the words of err's `next:` line.
func adviceFor(err error) string {
	if explained, ok := errors.AsType[*explainedError](err); ok {
		return explained.next
	}
	return browserpane.Next(err)
}

// verdictOf names the guard that err came from, or is "".
func verdictOf(err error) Verdict {
	explained, ok := errors.AsType[*explainedError](err)
	_, notLocal := errors.AsType[*browserpane.NotLocalError](err)
	switch {
	case ok && explained.verdict != "":
		return explained.verdict
	case notLocal:
		return VerdictRefused
	case errors.Is(err, browserpane.ErrTakenOver):
		return VerdictTakenOver
	}
	return ""
}

func failure(err error, next string) error {
	return &explainedError{err: err, next: next}
}

// blocked is a failure that the person or a guard caused, not the page.
func blocked(verdict Verdict, message, next string) *explainedError {
	return &explainedError{err: errors.New(message), next: next, verdict: verdict}
}

// shown marks err as one that the reply has already described in its place.
func shown(err error) error {
	return &explainedError{err: err, next: adviceFor(err), verdict: verdictOf(err), shown: true}
}
