package desktop

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/jpeg"
	"time"

	"porthole/app/panes"
	"porthole/browserpane"
)

// standInLimit is how long a page that hangs may keep covering a menu.
const standInLimit = 400 * time.Millisecond

// BrowserAPI is the Browser tab.
type BrowserAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &BrowserAPI{s} }) }

func (s *shell) inPane(threadID string, do func(*browserpane.Pane) error) error {
	pane, err := s.app.Panes.Pane(threadID)
	if err != nil {
		return err
	}
	return do(pane)
}

func (s *shell) onPane(threadID string, do func(*browserpane.Pane)) error {
	return s.inPane(threadID, func(pane *browserpane.Pane) error {
		do(pane)
		return nil
	})
}

// View describes a thread's browser.
func (b *BrowserAPI) View(threadID string) (panes.View, error) { return b.app.Panes.View(threadID) }

// Place puts a thread's page over the window, or takes it away.
func (b *BrowserAPI) Place(placement panes.Placement) { b.app.Panes.Place(placement) }

// StandIn returns a picture of the page as a data address. It is never stored.
func (b *BrowserAPI) StandIn(ctx context.Context, threadID string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, standInLimit)
	defer cancel()
	var encoded bytes.Buffer
	err := b.inPane(threadID, func(pane *browserpane.Pane) error {
		picture, err := pane.Picture(ctx)
		if err != nil {
			return err
		}
		return jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 94})
	})
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}

// Navigate opens what the person typed in the address bar.
func (b *BrowserAPI) Navigate(threadID, typed string) error {
	return b.app.Panes.Navigate(threadID, typed)
}

// Warm starts the page's processes while the person is still typing its address.
func (b *BrowserAPI) Warm(threadID string) error {
	return b.inPane(threadID, func(pane *browserpane.Pane) error {
		if pane.State().URL != "" {
			return nil
		}
		return pane.Warm()
	})
}

// Back goes back.
func (b *BrowserAPI) Back(threadID string) error { return b.onPane(threadID, (*browserpane.Pane).Back) }

// Forward goes forward.
func (b *BrowserAPI) Forward(threadID string) error {
	return b.onPane(threadID, (*browserpane.Pane).Forward)
}

// Reload loads the page again.
func (b *BrowserAPI) Reload(threadID string) error {
	return b.onPane(threadID, func(pane *browserpane.Pane) {
		pane.EndIfHung()
		pane.Reload()
	})
}

// Stop ends a load.
func (b *BrowserAPI) Stop(threadID string) error { return b.onPane(threadID, (*browserpane.Pane).Stop) }

// Inspect opens WebKit's inspector.
func (b *BrowserAPI) Inspect(threadID string) error {
	return b.onPane(threadID, (*browserpane.Pane).ShowInspector)
}

// FocusPage gives the page the keyboard.
func (b *BrowserAPI) FocusPage(threadID string) error {
	return b.onPane(threadID, (*browserpane.Pane).Focus)
}

// FocusWindow takes the keyboard from the page.
func (b *BrowserAPI) FocusWindow() { b.app.Panes.FocusWindow() }

// ClaimKeys names the shortcuts that the window keeps while a page has the keyboard.
func (b *BrowserAPI) ClaimKeys(keys []string) { b.app.Panes.ClaimKeys(keys) }

// NewTab opens a blank tab.
func (b *BrowserAPI) NewTab(threadID string) error {
	return b.inPane(threadID, (*browserpane.Pane).NewTab)
}

// SelectTab shows a tab.
func (b *BrowserAPI) SelectTab(threadID string, number int) error {
	return b.inPane(threadID, func(pane *browserpane.Pane) error { return pane.SelectTab(number) })
}

// CloseTab closes a tab.
func (b *BrowserAPI) CloseTab(threadID string, number int) error {
	return b.inPane(threadID, func(pane *browserpane.Pane) error { return pane.CloseTab(number) })
}

// AnswerDialog answers the page's dialog.
func (b *BrowserAPI) AnswerDialog(threadID string, accept bool, text string) error {
	return b.inPane(threadID, func(pane *browserpane.Pane) error { return pane.AnswerDialog(accept, text) })
}

// ReleaseViewport lets a page whose size an agent has set follow the panel again.
func (b *BrowserAPI) ReleaseViewport(threadID string) error {
	return b.onPane(threadID, func(pane *browserpane.Pane) { pane.SetViewport(image.Point{}) })
}

// AllowHost lets agents and replays use a host.
func (b *BrowserAPI) AllowHost(host string) error { return panes.AllowHost(b.app.Settings, host) }

// DismissRefusal takes down the offer to allow a host.
func (b *BrowserAPI) DismissRefusal(host string) { b.app.Panes.ForgetRefusals(host) }

// SandboxProblem says why pages run without WebKit's sandbox, or "".
func (b *BrowserAPI) SandboxProblem() string { return b.engine.SandboxProblem() }

// PickForMessage lets the person point at elements for the message, and returns when they have finished.
func (b *BrowserAPI) PickForMessage(ctx context.Context, threadID string) error {
	return b.app.Panes.PickForMessage(ctx, threadID)
}

func (b *BrowserAPI) steer(threadID string, do func(*browserpane.Picker)) error {
	picker, err := b.app.Panes.Picker(threadID)
	if err == nil {
		do(picker)
	}
	return err
}

// StopPicking ends the pointing.
func (b *BrowserAPI) StopPicking(threadID string) error {
	return b.steer(threadID, (*browserpane.Picker).Stop)
}

// PickerKey passes a key from the window to the picker.
func (b *BrowserAPI) PickerKey(threadID, key string, shift bool) error {
	return b.steer(threadID, func(picker *browserpane.Picker) { picker.Key(key, shift) })
}

// HoldFocus keeps the page's menus open while the person reaches for the target button.
func (b *BrowserAPI) HoldFocus(threadID string, hold bool) error {
	return b.steer(threadID, func(picker *browserpane.Picker) { picker.HoldFocus(hold) })
}
