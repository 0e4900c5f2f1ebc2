// Package panics keeps a bug in one call or connection from ending the program.
package panics

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Error is a panic that was caught.
type Error struct {
	In    string
	Cause any
}

func (e *Error) Error() string {
	return fmt.Sprintf("Porthole hit a bug in %s: %v. Try again; if it repeats, report it with the stack from standard error", e.In, e.Cause)
}

// Recover is to be deferred. It stops a panic and logs its stack. Unless err is nil, it stores an *Error there.
func Recover(in string, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	slog.Error("recovered from a panic", "in", in, "cause", cause, "stack", string(debug.Stack()))
	if err != nil {
		*err = &Error{in, cause}
	}
}

// Catch runs work, and returns its error or its panic.
func Catch(in string, work func() error) (err error) {
	defer Recover(in, &err)
	return work()
}
