package afterturn

import (
	"context"
	"fmt"
	"strings"

	"porthole/app/errors/page"
	"porthole/journeys/replay"
)

// mostCauses is how many of a replay's errors are written out in full. The first ones cause the rest.
const mostCauses = 3

// explain gives a failed replay's errors as Add to message does: with mapped stacks, and with the server's side.
func (r *round) explain(ctx context.Context, causes []replay.Cause) string {
	var text strings.Builder
	for i, cause := range causes {
		switch {
		case i >= mostCauses:
			fmt.Fprintf(&text, "\npage error: %s", cause.Line)
		case cause.Request != nil && cause.Request.RequestHeaders != nil:
			fmt.Fprintf(&text, "\npage error: %s%s\n", cause.Line, r.options.Errors.Explain(ctx, *cause.Request))
		case cause.Console != nil:
			entry := *cause.Console
			entry.Stack = r.options.MapStack(ctx, entry.Stack)
			text.WriteString("\n" + page.ConsoleParts(entry).Brief(2000))
		default:
			fmt.Fprintf(&text, "\npage error: %s\n", cause.Line)
		}
	}
	return r.options.Redact(strings.TrimRight(text.String(), "\n"))
}
