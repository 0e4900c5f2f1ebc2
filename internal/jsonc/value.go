// Package jsonc reads JSON as people save it: with a byte order mark, in UTF-16, with comments and trailing commas,
// and with a number where a string is meant. Every error names the file, the line and the cause.
package jsonc

import (
	"fmt"
	"io"
	"os"
	"syscall"
)

// Limits on what is read.
const (
	MaxSize  = 5 << 20
	MaxDepth = 32
)

// Kind is the JSON type of a Value.
type Kind int

// The kinds of Value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "text", "a list", "an object"}[k]
}

// Value is a JSON value that knows where it was written.
type Value struct {
	Kind    Kind
	Line    int
	Text    string // a string's content; a number or boolean as it was spelled
	Items   []*Value
	Members []Member

	// start and end are its place in the file's text, once that is UTF-8 with \n line ends.
	start, end int
}

// Member is one field of an object.
type Member struct {
	Name  string
	Line  int
	Value *Value
}

// Get returns the named field. It returns nil if there is none, or if v is nil or no object.
func (v *Value) Get(name string) *Value {
	if v == nil {
		return nil
	}
	for _, m := range v.Members {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}

// Scalar returns the text of a string, number or boolean, and "" for anything else.
func (v *Value) Scalar() string {
	if v == nil {
		return ""
	}
	return v.Text
}

// List returns an array's items, and nil for anything else.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Error is a fault in a file. Line is 0 when it concerns the file as a whole.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

// Errorf returns an *Error.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}

// ReadFile reads just enough of a file for Parse to accept it or refuse it as too large.
func ReadFile(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &Error{File: path, Cause: "it is not a regular file"}
	}
	return io.ReadAll(io.LimitReader(f, MaxSize+1))
}

// Unmarshal parses data and decodes it into out. The file name is for errors.
func Unmarshal(file string, data []byte, out any) error {
	v, err := Parse(file, data)
	if err != nil {
		return err
	}
	return Decode(file, v, out)
}
