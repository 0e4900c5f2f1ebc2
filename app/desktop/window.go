package desktop

import (
	"fmt"
	"net/url"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/store"
	"porthole/app/threads"
)

// WindowAPI is the window itself.
type WindowAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &WindowAPI{s} }) }

// Layout is how the person has arranged the columns. A zero width means the default.
type Layout struct {
	SidebarWidth int `json:"sidebarWidth"`
	// ToolsShare is the tools panel's part of the width beside the sidebar, from 0 to 1.
	ToolsShare  float64 `json:"toolsShare"`
	ToolsHidden bool    `json:"toolsHidden"`
	ToolTab     string  `json:"toolTab"`
}

// Opening is all that the UI needs for its first frame.
type Opening struct {
	Projects []store.Project  `json:"projects"`
	Threads  []threads.Thread `json:"threads"`
	Selected string           `json:"selected"`
	Layout   Layout           `json:"layout"`
	// Warnings are things that went wrong at the start, without stopping it.
	Warnings []string `json:"warnings"`
}

// Opening returns the state to start from.
func (w *WindowAPI) Opening() (Opening, error) {
	opening := Opening{Threads: w.app.Threads.List()}
	var err error
	if opening.Projects, err = w.app.Threads.Projects(); err != nil {
		return Opening{}, err
	}
	if opening.Selected, err = w.app.Store.Preference(selectedThreadPreference); err != nil {
		return Opening{}, err
	}
	recall(w.app.Store, layoutPreference, &opening.Layout)
	if aside := w.app.Store.SetAside; aside != "" {
		opening.Warnings = append(opening.Warnings,
			"Porthole's database was damaged, so it started a new one. The damaged file is kept at "+aside+".")
	}
	if w.app.Dirs.Temporary {
		opening.Warnings = append(opening.Warnings,
			"Your home folder cannot be written, so threads are kept in "+w.app.Dirs.Data+", which a restart may empty. Set PORTHOLE_HOME to keep them elsewhere.")
	}
	return opening, nil
}

// RememberLayout keeps the columns for the next start.
func (w *WindowAPI) RememberLayout(layout Layout) error {
	return remember(w.app.Store, layoutPreference, layout)
}

// RememberThread keeps the selection for the next start.
func (w *WindowAPI) RememberThread(threadID string) error {
	return w.app.Store.SetPreference(selectedThreadPreference, threadID)
}

// OpenLink opens a web address in the person's own browser.
func (w *WindowAPI) OpenLink(address string) error {
	link, err := url.Parse(address)
	if err != nil || link.Scheme != "http" && link.Scheme != "https" {
		return fmt.Errorf("Only http and https links can be opened, not %q.", address)
	}
	runtime.BrowserOpenURL(w.ctx, link.String())
	return nil
}

// Copy puts text on the clipboard.
func (w *WindowAPI) Copy(text string) error { return runtime.ClipboardSetText(w.ctx, text) }
