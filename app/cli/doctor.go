package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"porthole/app/home"
	"porthole/app/threads/agent"
	"porthole/app/windowless"
	"porthole/browserpane"
	"porthole/browserpane/webkit"
	"porthole/journeys/secrets"
)

type doctorCmd struct{}

// A finding is one check's result. With advice, something is missing; if fatal, Porthole cannot work without it.
type finding struct {
	text, advice string
	fatal        bool
}

func (doctorCmd) Run(ctx context.Context, std *streams) error {
	defer windowless.Stop()
	// The environment is read first, since starting a windowless WebKit changes it.
	display, keyring, agents := checkDisplay(), checkKeyring(ctx), checkAgents(ctx)
	failed := false
	for _, check := range []struct {
		name string
		finding
	}{
		{"Settings", checkSettings()}, {"WebKit", checkWebKit(ctx)}, {"Display", display},
		{"Sandbox", checkSandbox()}, {"Keyring", keyring}, {"Agents", agents},
	} {
		status := "ok"
		if check.fatal {
			status, failed = "FAIL", true
		} else if check.advice != "" {
			status = "warn"
		}
		fmt.Fprintf(std.stdout, "%-4s  %-8s  %s\n", status, check.name, check.text)
		for line := range strings.Lines(check.advice) {
			fmt.Fprintf(std.stdout, "%16s%s\n", "", strings.TrimSpace(line))
		}
	}
	if failed {
		return exitError{code: exitFailed}
	}
	return nil
}

func checkSettings() finding {
	dirs, err := home.Find()
	if err != nil {
		return finding{err.Error(), "Make that folder writable, or set PORTHOLE_HOME to one that is.", true}
	}
	current, err := windowless.Settings()
	switch {
	case err != nil:
		return finding{text: err.Error(), fatal: true}
	case current.GatewayOff:
		return finding{text: "the gateway is off, so agents cannot use the browser", advice: "Switch it on in Settings, under Security."}
	case dirs.Temporary:
		return finding{text: "the home folder cannot be written, so data is in " + dirs.Data, advice: "To keep it, set PORTHOLE_HOME to a folder that lasts."}
	}
	return finding{text: "in " + dirs.Config + "; data in " + dirs.Data}
}

func checkWebKit(ctx context.Context) finding {
	name := "WebKitGTK " + webkit.Version()
	if err := clickOnAPage(ctx); err != nil {
		return finding{name + " could not show a page: " + err.Error(), "Fix that and the other findings first. If it still fails, reinstall WebKitGTK 4.1 (libwebkit2gtk-4.1-0).", true}
	}
	return finding{text: name + " loads a page and takes a click"}
}

func clickOnAPage(ctx context.Context) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><button onclick="textContent = 'Clicked'">Click</button>`)
	})}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // the page fails to load if this does

	browser, err := windowless.NewBrowser()
	if err != nil {
		return err
	}
	defer browser.Close()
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
	return err
}

func checkDisplay() finding {
	const installXvfb = "Install Xvfb (the package xvfb, or xorg-x11-server-Xvfb)."
	_, noXvfb := exec.LookPath("Xvfb")
	if noXvfb != nil {
		_, noXvfb = exec.LookPath("/usr/bin/Xvfb") // where WebKit's start looks next
	}
	name := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY"))
	switch {
	case !hasDisplay() && noXvfb != nil:
		return finding{"there is none, and no Xvfb", installXvfb, true}
	case !hasDisplay():
		return finding{text: "there is none, so only porthole mcp, browser and run work", advice: "For the window, start Porthole in a desktop session."}
	case noXvfb != nil:
		return finding{text: name + ", but no Xvfb for the windowless commands", advice: installXvfb}
	}
	return finding{text: name + " for the window, and Xvfb for the windowless commands"}
}

func checkSandbox() finding {
	problem, err := windowless.SandboxProblem()
	switch {
	case err != nil:
		return finding{text: "not checked, since WebKit did not start", advice: "Fix that first."}
	case problem != "":
		return finding{
			text: "pages run without it: " + problem,
			advice: "Install bubblewrap and xdg-dbus-proxy, and allow unprivileged user namespaces.\n" +
				"On Ubuntu 24.04 and later, install Porthole's .deb, which has the AppArmor profile for that.",
		}
	}
	return finding{text: "pages run in WebKit's sandbox"}
}

func checkKeyring(ctx context.Context) finding {
	// Asking for a sign-in that no project has reaches the keyring, and reads nothing from it.
	_, _, err := secrets.Open(os.TempDir()).State(ctx, "porthole doctor")
	if unavailable, ok := errors.AsType[*secrets.KeyringError](err); ok {
		err = unavailable.Cause
	}
	if err != nil {
		return finding{
			text:   "not available: " + err.Error(),
			advice: "To save logins, run a Secret Service such as GNOME Keyring or KWallet. Or set " + secrets.EnvPrefix + "NAME for each secret.",
		}
	}
	return finding{text: "the system keyring answers"}
}

func checkAgents(ctx context.Context) finding {
	// The app looks on the login shell's PATH. The windowless commands, checked next, do not.
	defer os.Setenv("PATH", os.Getenv("PATH"))
	os.Setenv("PATH", agent.LoginPath(ctx))
	current, _ := windowless.Settings() // checkSettings reports a failure
	var found, hints []string
	for _, program := range agent.Catalog(current.Agents) {
		if program.Installed {
			found = append(found, program.Name)
		} else {
			hints = append(hints, program.Name+": "+cmp.Or(program.Install, "its command, "+program.Command+", was not found"))
		}
	}
	if len(found) == 0 {
		return finding{text: "none found; install one to chat in the app", advice: strings.Join(hints, "\n")}
	}
	return finding{text: strings.Join(found, ", ")}
}
