package harness

import (
	"context"
	"fmt"
	"image"
	"math"
	"sync"

	"porthole/app/core"
	"porthole/browserpane"
	"porthole/browserpane/engine"
	"porthole/browserpane/webkit"
	"porthole/e2e/harness/spy"
	"porthole/journeys"
)

// driver is the window's own web view as a pane, so that Porthole's executor drives Porthole's UI.
var driver struct {
	once sync.Once
	pane *browserpane.Pane
	view engine.View
	err  error
}

func attach(app *core.App) error {
	driver.once.Do(func() {
		var browser *browserpane.Browser
		browser, driver.err = browserpane.New(spy.On(app.Engine.(*webkit.Engine).Host(), &driver.view), browserpane.Options{})
		if driver.err == nil {
			driver.pane, driver.err = browser.NewPane(browserpane.PaneOptions{})
		}
		if driver.err == nil {
			driver.err = driver.pane.Warm()
		}
		if driver.err == nil {
			// The answer comes after the view has reported its address.
			_, driver.err = driver.view.Call(context.Background(), `return ""`, "")
		}
	})
	return driver.err
}

func drive[T any](ctx context.Context, pane *browserpane.Pane, use func(*browserpane.Page) (T, error)) (none T, _ error) {
	page, err := pane.Guard().Drive(ctx, "the test")
	if err != nil {
		return none, err
	}
	defer page.Release()
	return use(page)
}

func performOn(ctx context.Context, pane *browserpane.Pane, step journeys.Step) (string, error) {
	return drive(ctx, pane, func(page *browserpane.Page) (string, error) {
		outcome, err := journeys.Performer{Page: page}.Perform(ctx, step)
		return outcome.Value, err
	})
}

func measureOn(ctx context.Context, pane *browserpane.Pane, target Target) (image.Rectangle, error) {
	if _, err := performOn(ctx, pane, journeys.Step{Action: journeys.Expect, Target: target, Timeout: patience}); err != nil {
		return image.Rectangle{}, err
	}
	return drive(ctx, pane, func(page *browserpane.Page) (image.Rectangle, error) {
		found, err := page.Inspect(ctx, target)
		if err == nil && found.Count != 1 {
			err = fmt.Errorf("%d elements match %s: %q", found.Count, target, found.Matches)
		}
		round, box := func(f float64) int { return int(math.Round(f)) }, found.Box
		return image.Rect(round(box.X), round(box.Y), round(box.X+box.Width), round(box.Y+box.Height)), err
	})
}

var evaluate = InApp(func(ctx context.Context, app *core.App, body string) (string, error) {
	if err := attach(app); err != nil {
		return "", err
	}
	return driver.view.Call(ctx, "return String(await (async () => {"+body+"\n})() ?? '')", "")
})

var perform = InApp(func(ctx context.Context, app *core.App, step journeys.Step) (string, error) {
	if err := attach(app); err != nil {
		return "", err
	}
	return performOn(ctx, driver.pane, step)
})

var measure = InApp(func(ctx context.Context, app *core.App, target Target) (image.Rectangle, error) {
	if err := attach(app); err != nil {
		return image.Rectangle{}, err
	}
	return measureOn(ctx, driver.pane, target)
})

// SelectedPane is the browser of the thread that the window shows. It is for functions given to InApp.
func SelectedPane(app *core.App) (*browserpane.Pane, error) {
	selected, err := app.Store.Preference("selectedThread")
	if err != nil {
		return nil, err
	}
	return PaneOf(app, selected)
}

// PaneOf is the browser of a thread. It is for functions given to InApp.
func PaneOf(app *core.App, threadID string) (*browserpane.Pane, error) {
	w, err := app.Workspace(threadID)
	if err != nil {
		return nil, err
	}
	pane, err := w.Pane()
	return pane.Raw(), err
}

var measureOnPage = InApp(func(ctx context.Context, app *core.App, target Target) (image.Rectangle, error) {
	pane, err := SelectedPane(app)
	if err != nil {
		return image.Rectangle{}, err
	}
	return measureOn(ctx, pane, target)
})
