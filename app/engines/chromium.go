package engines

import (
	"context"
	"errors"
	"sync"

	"porthole/app/settings"
	"porthole/browserpane"
	"porthole/browserpane/chromium"
)

// Each browser has a Chromium of its own, so that closing it frees everything, and a crash is mended by a new one.
// chromiums holds them by their browsers.
var chromiums sync.Map

func init() {
	backends[Chromium] = backend{
		open: func(current settings.Settings) (*browserpane.Browser, error) {
			browser, _, err := openChromium(current)
			return browser, err
		},
		stop: func() {
			for browser := range chromiums.Range {
				Close(browser.(*browserpane.Browser))
			}
		},
		check: checkChromium,
	}
}

func openChromium(current settings.Settings) (*browserpane.Browser, *chromium.Engine, error) {
	path, err := chromium.Find(current.Chromium)
	if err != nil {
		return nil, nil, err
	}
	e, err := chromium.Start(path)
	if err != nil {
		return nil, nil, err
	}
	browser, err := browserpane.New(e, browserpane.Options{})
	if err != nil {
		e.Close()
		return nil, nil, err
	}
	chromiums.Store(browser, e)
	return browser, e, nil
}

// Close closes a browser, and ends its Chromium if it has one.
func Close(browser *browserpane.Browser) {
	browser.Close()
	if e, own := chromiums.LoadAndDelete(browser); own {
		e.(*chromium.Engine).Close()
	}
}

func checkChromium(ctx context.Context, current settings.Settings) []Finding {
	f := Finding{Name: "Chromium"}
	browser, e, err := openChromium(current)
	if err == nil {
		err = clickOnAPage(ctx, browser)
	}
	switch needed := Default() == Chromium; {
	case errors.Is(err, chromium.ErrNotFound):
		f.Text, f.Fatal = "no Chrome, Chromium or Edge was found", needed
		f.Advice = "Install one, or give its path in " + chromium.PathVariable + "." + map[bool]string{false: " Only --engine chromium needs it."}[needed]
	case err != nil:
		f.Text, f.Fatal, f.Advice = err.Error(), needed, "Update or reinstall that browser, or give the path of another in "+chromium.PathVariable+"."
	default:
		f.Text = e.Path() + " " + e.Version() + " loads a page and takes a click"
		if !chromium.Sandboxed() {
			f.Text += "; as root, it has no sandbox"
		}
	}
	return []Finding{f}
}
