package engine

import "context"

// Mortal is implemented by an Engine that is a program of its own, which can end while Porthole goes on.
type Mortal interface {
	// Alive ends with the program, and has the reason as its cause.
	Alive() context.Context
}

// A Coverer is a View that can tell which of a page's code has run.
type Coverer interface {
	// StartCoverage must come before the view's first page, since code that is already compiled is not counted.
	StartCoverage()
	Covering() bool
	// TakeCoverage returns what has run since the last call. It is not whole if some page's counts were lost with its process.
	TakeCoverage(context.Context) (scripts []ScriptCoverage, whole bool)
}

// ScriptCoverage is what ran of one script in one document.
type ScriptCoverage struct {
	URL string
	// Spans come after those that they lie in, and overrule them. The first is the script's top level, if that ran.
	Spans []Span
}

// A Span is a part of a script, in UTF-16 units.
type Span struct {
	Start, End int
	// Count is how often it was entered. An exception that then left it is not counted.
	Count int
	// Unsure is set for a function that ran, but whose branches were not counted.
	Unsure bool
	// Function is set for the whole of one, and TopLevel for the whole script.
	Function, TopLevel bool
}
