package cli

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"porthole/internal/text"
)

// showProgress rewrites one line of a terminal, and "" clears it. A file or a pipe gets nothing.
func showProgress(line string) {
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && os.Getenv("TERM") != "dumb" {
		// Wrapping is switched off meanwhile, since only the last row could be cleared.
		fmt.Fprint(os.Stderr, "\r\x1b[K\x1b[?7l", text.ClipRunes(text.Printable(text.Collapse(line)), max(width-2, 40)), "\x1b[?7h\r")
	}
}
