package desktop

import (
	"context"

	"porthole/app/pageerrors"
	"porthole/app/panes"
)

// LogsAPI is the Console and Network drawers.
type LogsAPI struct{ *shell }

// PageErrorsAPI is the chip that offers the browser's errors.
type PageErrorsAPI struct{ *shell }

func init() {
	expose(func(s *shell) any { return &LogsAPI{s} })
	expose(func(s *shell) any { return &PageErrorsAPI{s} })
}

// Rows lists a drawer's lines.
func (l *LogsAPI) Rows(threadID string, kind panes.LogKind) ([]panes.Row, error) {
	return l.app.Panes.Rows(threadID, kind)
}

// Details returns one line in full.
func (l *LogsAPI) Details(ctx context.Context, threadID string, kind panes.LogKind, seq int) ([]panes.Part, error) {
	_, parts, err := l.app.Panes.Details(ctx, threadID, kind, seq)
	return parts, err
}

// Attach adds one line to the message.
func (l *LogsAPI) Attach(ctx context.Context, threadID string, kind panes.LogKind, seq int) error {
	return l.app.Panes.AttachEntry(ctx, threadID, kind, seq)
}

// Clear empties a drawer.
func (l *LogsAPI) Clear(threadID string, kind panes.LogKind) { l.app.Panes.Clear(threadID, kind) }

// ExportHAR saves the requests where the person chooses, and returns the path, or "" if they cancel.
func (l *LogsAPI) ExportHAR(threadID string) (string, error) {
	har, err := l.app.Panes.HAR(threadID)
	if err != nil {
		return "", err
	}
	return l.saveAs("Export HAR", "requests.har", har)
}

// Pending lists the errors on offer.
func (p *PageErrorsAPI) Pending(threadID string) []pageerrors.Summary {
	return p.app.PageErrors.Pending(threadID)
}

// Attach adds them to the message.
func (p *PageErrorsAPI) Attach(ctx context.Context, threadID string) error {
	return p.app.PageErrors.Attach(ctx, threadID)
}

// Dismiss drops them.
func (p *PageErrorsAPI) Dismiss(threadID string) { p.app.PageErrors.Dismiss(threadID) }
