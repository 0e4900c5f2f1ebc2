package engines

import (
	"context"
	"io"
	"net"
	"net/http"

	"porthole/app/settings"
	"porthole/browserpane"
)

// A Finding is one check's result. With advice, something is missing; if fatal, Porthole cannot work without it.
type Finding struct {
	Name, Text, Advice string
	Fatal              bool
}

// Named says what was checked.
func (f Finding) Named(name string) Finding {
	f.Name = name
	return f
}

// Check tries each engine, and looks at what it needs of this machine.
func Check(ctx context.Context, current settings.Settings) (findings []Finding) {
	for _, name := range []Name{WebKit, Chromium} {
		if b, built := backends[name]; built {
			findings = append(findings, b.check(ctx, current)...)
		}
	}
	return findings
}

// clickOnAPage goes all the way: through the proxy to a server, real input, and a picture. It closes the browser.
func clickOnAPage(ctx context.Context, browser *browserpane.Browser) error {
	defer Close(browser)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><button onclick="textContent = 'Clicked'">Click</button>`)
	})}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // the page fails to load if this does

	pane, err := browser.NewPane(browserpane.PaneOptions{})
	if err != nil {
		return err
	}
	page, err := pane.Guard().Drive(ctx, "porthole doctor")
	if err == nil {
		_, err = page.Open(ctx, "http://"+listener.Addr().String())
	}
	if err == nil {
		_, err = page.Click(ctx, browserpane.Spot{Target: browserpane.Target{Text: "Click"}}, browserpane.ClickOptions{})
	}
	if err == nil {
		err = page.Check(ctx, browserpane.Condition{Target: browserpane.Target{Text: "Clicked"}})
	}
	if err == nil {
		_, err = page.Screenshot(ctx, browserpane.ScreenshotOptions{})
	}
	return err
}
