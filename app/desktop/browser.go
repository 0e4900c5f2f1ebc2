package desktop

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/jpeg"
	"os/exec"
	"path/filepath"
	"time"

	"porthole/app/store"
	"porthole/app/workspace/panes"
	"porthole/internal/process"
)

const (
	// standInLimit bounds the wait for a new picture of a page that hangs.
	standInLimit = 10 * time.Second
	// mostSuggested is how many addresses drop down from the address bar.
	mostSuggested = 8
)

// BrowserAPI is the Browser tab.
type BrowserAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &BrowserAPI{s} }) }

// View describes a thread's browser.
func (b *BrowserAPI) View(p *panes.Pane) panes.View { return p.View() }

// Place puts a thread's page over the window, or takes it away.
func (b *BrowserAPI) Place(placement panes.Placement) { b.app.Shared.Window.Place(placement) }

// StandIn returns a picture of the page as a data address. It is never stored. Unless it is to be fresh, it is the
// page's last frame, which comes at once.
func (b *BrowserAPI) StandIn(ctx context.Context, p *panes.Pane, fresh bool) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, standInLimit)
	defer cancel()
	take := p.LastFrame
	if fresh {
		take = p.Picture
	}
	picture, err := take(ctx)
	if err != nil {
		return "", err
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 94})
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}

// Navigate opens what the person typed in the address bar.
func (b *BrowserAPI) Navigate(p *panes.Pane, typed string) error { return p.GoTo(typed) }

// Warm starts the page's processes while the person is still typing its address.
func (b *BrowserAPI) Warm(p *panes.Pane) error {
	if p.State().URL != "" {
		return nil
	}
	return p.Warm()
}

// Back goes back.
func (b *BrowserAPI) Back(p *panes.Pane) { p.Back() }

// Forward goes forward.
func (b *BrowserAPI) Forward(p *panes.Pane) { p.Forward() }

// Reload loads the page again.
func (b *BrowserAPI) Reload(p *panes.Pane) {
	p.EndIfHung()
	p.Reload()
}

// Stop ends a load.
func (b *BrowserAPI) Stop(p *panes.Pane) { p.Stop() }

// Inspect opens WebKit's inspector.
func (b *BrowserAPI) Inspect(p *panes.Pane) { p.ShowInspector() }

// FocusPage gives the page the keyboard.
func (b *BrowserAPI) FocusPage(p *panes.Pane) { p.Focus() }

// FocusWindow takes the keyboard from the page.
func (b *BrowserAPI) FocusWindow() { b.app.Shared.Window.FocusWindow() }

// ClaimKeys names the shortcuts that the window keeps while a page has the keyboard, and those that it gets if the
// page has no use for them.
func (b *BrowserAPI) ClaimKeys(keys, spare []string) { b.app.Shared.Window.ClaimKeys(keys, spare) }

// NewTab opens a blank tab.
func (b *BrowserAPI) NewTab(p *panes.Pane) error { return p.NewTab() }

// SelectTab shows a tab.
func (b *BrowserAPI) SelectTab(p *panes.Pane, number int) error { return p.SelectTab(number) }

// CloseTab closes a tab.
func (b *BrowserAPI) CloseTab(p *panes.Pane, number int) error { return p.CloseTab(number) }

// AnswerDialog answers the page's dialog.
func (b *BrowserAPI) AnswerDialog(p *panes.Pane, accept bool, text string) error {
	return p.AnswerDialog(accept, text)
}

// ReleaseViewport lets a page whose size an agent has set follow the panel again.
func (b *BrowserAPI) ReleaseViewport(p *panes.Pane) { p.SetViewport(image.Point{}) }

// EndMocks lets the servers answer what an agent has mocked.
func (b *BrowserAPI) EndMocks(p *panes.Pane) { p.EndMocks() }

// EndEmulation takes effect with the page's next load.
func (b *BrowserAPI) EndEmulation(p *panes.Pane) { p.EndEmulation() }

// AllowHost lets agents and replays use a host.
func (b *BrowserAPI) AllowHost(host string) error { return panes.AllowHost(b.app.Settings, host) }

// DismissRefusal takes down the offer to allow a host.
func (b *BrowserAPI) DismissRefusal(host string) { b.app.Shared.Window.ForgetRefusals(host) }

// SandboxProblem says why pages run without WebKit's sandbox, or "".
func (b *BrowserAPI) SandboxProblem() string { return b.engine.SandboxProblem() }

// PickForMessage lets the person point at elements for the message, and returns when they have finished.
func (b *BrowserAPI) PickForMessage(ctx context.Context, p *panes.Pane) error {
	return p.PickForMessage(ctx)
}

// StopPicking ends the pointing.
func (b *BrowserAPI) StopPicking(p *panes.Pane) { p.Picker.Stop() }

// PickerKey passes a key from the window to the picker.
func (b *BrowserAPI) PickerKey(p *panes.Pane, key string, shift bool) { p.Picker.Key(key, shift) }

// HoldFocus keeps the page's menus open while the person reaches for the Point button.
func (b *BrowserAPI) HoldFocus(p *panes.Pane, hold bool) { p.Picker.HoldFocus(hold) }

// Drawing returns an area's picture and marks.
func (b *BrowserAPI) Drawing(p *panes.Pane, attachmentID string) (panes.Drawing, error) {
	return p.Drawing(attachmentID)
}

// Draw gives an area its marks, and the PNG that shows them.
func (b *BrowserAPI) Draw(p *panes.Pane, attachmentID string, marks []panes.Mark, drawn []byte) error {
	return p.Draw(attachmentID, marks, drawn)
}

// SetLens keeps the page's size and zoom for the next start.
func (b *BrowserAPI) SetLens(p *panes.Pane, lens store.Lens) error { return p.SetLens(lens) }

// SetColorScheme makes the page light or dark. It says why that waits for the next load, if it does.
func (b *BrowserAPI) SetColorScheme(ctx context.Context, p *panes.Pane, scheme string) (string, error) {
	return p.UseColorScheme(ctx, scheme)
}

// Find selects the next match of a text, and counts them.
func (b *BrowserAPI) Find(ctx context.Context, p *panes.Pane, text string, backwards bool) (int, error) {
	return p.Find(ctx, text, backwards)
}

// EndFind takes the marks off the matches.
func (b *BrowserAPI) EndFind(p *panes.Pane) { p.EndFind() }

// Suggest lists the addresses of the project's history that match what was typed.
func (b *BrowserAPI) Suggest(p *panes.Pane, typed string) ([]store.Visit, error) {
	return p.Visits(typed, mostSuggested)
}

// ClearHistory forgets the project's addresses.
func (b *BrowserAPI) ClearHistory(p *panes.Pane) error { return p.ClearVisits() }

// ClearSiteData removes what the page's site has stored, and loads it again.
func (b *BrowserAPI) ClearSiteData(ctx context.Context, p *panes.Pane) error {
	return p.ClearSiteData(ctx)
}

// ShowDownloads opens their folder in the person's file manager.
func (b *BrowserAPI) ShowDownloads() error {
	return process.Detach(exec.Command("xdg-open", filepath.Join(b.app.Dirs.Data, "downloads")))
}
