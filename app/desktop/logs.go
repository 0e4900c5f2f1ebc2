package desktop

import (
	"context"

	"porthole/app/errors/page"
	"porthole/app/workspace"
	"porthole/app/workspace/panes"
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
func (l *LogsAPI) Rows(p *panes.Pane, kind panes.LogKind) []panes.Row { return p.Rows(kind) }

// Details returns one line in full.
func (l *LogsAPI) Details(ctx context.Context, p *panes.Pane, kind panes.LogKind, seq int) ([]page.Part, error) {
	_, parts, err := p.Details(ctx, kind, seq)
	return parts, err
}

// Values returns a console line's words and objects, or nothing if it has no object.
func (l *LogsAPI) Values(p *panes.Pane, seq int) []page.Value {
	return page.Values(p.OpenedConsole(seq))
}

// Attach adds one line to the message.
func (l *LogsAPI) Attach(ctx context.Context, p *panes.Pane, kind panes.LogKind, seq int) error {
	return p.AttachEntry(ctx, kind, seq)
}

// Clear empties a drawer.
func (l *LogsAPI) Clear(p *panes.Pane, kind panes.LogKind) { p.Clear(kind) }

// ExportHAR saves the requests where the person chooses, and returns the path, or "" if they cancel.
func (l *LogsAPI) ExportHAR(p *panes.Pane) (string, error) {
	return l.saveAs("Export HAR", "requests.har", p.ListedHAR())
}

// Pending lists the errors on offer.
func (p *PageErrorsAPI) Pending(t *workspace.Thread) []page.Summary { return t.PendingErrors() }

// Attach adds them to the message.
func (p *PageErrorsAPI) Attach(ctx context.Context, t *workspace.Thread) error {
	return t.AttachErrors(ctx)
}

// Dismiss drops them.
func (p *PageErrorsAPI) Dismiss(t *workspace.Thread) { t.DismissErrors() }

// Mute keeps an error off the chip in the whole project, or undoes that.
func (p *PageErrorsAPI) Mute(t *workspace.Thread, label string, muted bool) error {
	return t.MuteError(label, muted)
}

// Muted lists those errors.
func (p *PageErrorsAPI) Muted(t *workspace.Thread) []string { return t.MutedErrors() }
