//go:build linux && cgo

package engines

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"

	"porthole/app/settings"
	"porthole/browserpane"
	"porthole/browserpane/webkit"
)

// WebKit can be started once in a process.
var (
	started atomic.Bool
	start   = sync.OnceValues(func() (*webkit.Engine, error) {
		started.Store(true)
		return webkit.StartWindowless()
	})
)

func init() {
	webkitAlive = webkit.Alive()
	backends[WebKit] = backend{
		open: func(settings.Settings) (*browserpane.Browser, error) { return openWebKit() },
		stop: sync.OnceFunc(func() {
			if !started.Load() {
				return
			}
			if e, err := start(); err == nil {
				e.Close()
			}
		}),
		check: func(ctx context.Context, _ settings.Settings) []Finding {
			display := checkDisplay() // first, since starting WebKit changes the environment
			return []Finding{checkWebKit(ctx).Named("WebKit"), display.Named("Display"), checkSandbox().Named("Sandbox")}
		},
	}
}

func openWebKit() (*browserpane.Browser, error) {
	e, err := start()
	if err != nil {
		return nil, err
	}
	return browserpane.New(e, browserpane.Options{})
}

// HasDisplay reports whether there is one for the window.
func HasDisplay() bool { return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" }

func checkWebKit(ctx context.Context) Finding {
	name := "WebKitGTK " + webkit.Version()
	browser, err := openWebKit()
	if err == nil {
		err = clickOnAPage(ctx, browser)
	}
	if err != nil {
		return Finding{Text: name + " could not show a page: " + err.Error(), Advice: "Fix that and the other findings first. If it still fails, reinstall WebKitGTK 4.1 (libwebkit2gtk-4.1-0).", Fatal: true}
	}
	return Finding{Text: name + " loads a page and takes a click"}
}

func checkDisplay() Finding {
	const installXvfb = "Install Xvfb (the package xvfb, or xorg-x11-server-Xvfb)."
	_, noXvfb := exec.LookPath("Xvfb")
	if noXvfb != nil {
		_, noXvfb = exec.LookPath("/usr/bin/Xvfb") // where WebKit's start looks next
	}
	name := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY"))
	switch {
	case !HasDisplay() && noXvfb != nil:
		return Finding{Text: "there is none, and no Xvfb", Advice: installXvfb, Fatal: true}
	case !HasDisplay():
		return Finding{Text: "there is none, so the window cannot open; the other commands work", Advice: "For the window, start Porthole in a desktop session."}
	case noXvfb != nil:
		return Finding{Text: name + ", but no Xvfb for the windowless commands", Advice: installXvfb}
	}
	return Finding{Text: name + " for the window, and Xvfb for the windowless commands"}
}

func checkSandbox() Finding {
	e, err := start()
	if err != nil {
		return Finding{Text: "not checked, since WebKit did not start", Advice: "Fix that first."}
	}
	if problem := e.SandboxProblem(); problem != "" {
		return Finding{
			Text: "pages run without it: " + problem,
			Advice: "Install bubblewrap and xdg-dbus-proxy, and allow unprivileged user namespaces.\n" +
				"On Ubuntu 24.04 and later, install Porthole's .deb, which has the AppArmor profile for that.",
		}
	}
	return Finding{Text: "pages run in WebKit's sandbox"}
}
