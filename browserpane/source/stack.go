package source

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// maxFrames keeps a runaway recursion from filling a message.
const maxFrames = 12

type frame struct {
	function, script string
	line, column     int
}

// JavaScriptCore writes a frame as `function@address:line:column`, and V8 as `at function (address:line:column)`.
var framePattern = regexp.MustCompile(`^(?:([^@/]*)@|at (?:async )?(?:([^(]+) \()?)?([a-z][a-z-]*://.+):(\d+):(\d+)\)?$`)

func parseFrame(text string) (frame, bool) {
	match := framePattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return frame{}, false
	}
	line, _ := strconv.Atoi(match[4])
	column, _ := strconv.Atoi(match[5])
	return frame{match[1] + match[2], match[3], line, column}, true
}

// Stack rewrites a stack in terms of the project's files, one frame a line. Runs of library frames are folded,
// and a frame without a map keeps its address.
func (r *Resolver) Stack(ctx context.Context, stack string) string {
	var lines []string
	folded := 0
	unfold := func() {
		if folded > 0 {
			lines = append(lines, fmt.Sprintf("(%d in libraries)", folded))
		}
		folded = 0
	}
	for text := range strings.Lines(stack) {
		at, ok := parseFrame(text)
		if !ok {
			continue
		}
		place := r.place(ctx, at)
		// An error thrown inside a library keeps its first frame.
		if isLibrary(place) && len(lines) > 0 {
			folded++
			continue
		}
		unfold()
		if len(lines) >= maxFrames {
			return strings.Join(append(lines, "…"), "\n")
		}
		if at.function != "" {
			place = at.function + " (" + place + ")"
		}
		lines = append(lines, "at "+place)
	}
	unfold()
	return strings.Join(lines, "\n")
}

func (r *Resolver) place(ctx context.Context, at frame) string {
	if !isLibrary(at.script) {
		if m := r.mapOf(ctx, at.script); m != nil {
			if from, line, column, ok := m.lookup(at.line, at.column); ok {
				return fmt.Sprintf("%s:%d:%d", m.path(from), line, column)
			}
		}
	}
	return fmt.Sprintf("%s:%d:%d", at.script, at.line, at.column)
}
