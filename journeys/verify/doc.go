// Package verify compares what an app does now with what it did before a change. It walks the project's journeys, the
// flows that it remembers and the pages that they link to, and guarantees that
//
//   - a finding has been seen more than once, and never on the baseline's own code;
//   - a step that wrote is repeated only where the data is put back, or writes are allowed;
//   - a remembered step that is gated and sent a request is never repeated;
//   - what was not walked is in the result.
//
// Comparing (compare.go, lines.go, looks.go and noise.go) is pure, and needs no browser.
package verify
