package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"porthole/app/engines"
	"porthole/app/home"
	"porthole/app/threads/agent"
	"porthole/journeys/secrets"
)

type doctorCmd struct{}

type finding = engines.Finding

func (doctorCmd) Run(ctx context.Context, std *streams) error {
	defer engines.Stop()
	// The environment is read first, since starting an engine changes it.
	keyring, agents := checkKeyring(ctx).Named("Keyring"), checkAgents(ctx).Named("Agents")
	current, _ := currentSettings() // checkSettings reports a failure
	findings := append([]finding{checkSettings().Named("Settings")}, engines.Check(ctx, current)...)
	if openWindow == nil {
		findings = append(findings, finding{Name: "Window", Text: "this build has none", Advice: windowAdvice})
	}
	failed := false
	for _, check := range append(findings, keyring, agents) {
		status := "ok"
		if check.Fatal {
			status, failed = "FAIL", true
		} else if check.Advice != "" {
			status = "warn"
		}
		fmt.Fprintf(std.stdout, "%-4s  %-8s  %s\n", status, check.Name, check.Text)
		for line := range strings.Lines(check.Advice) {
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
		return finding{Text: err.Error(), Advice: "Make that folder writable, or set PORTHOLE_HOME to one that is.", Fatal: true}
	}
	current, err := currentSettings()
	switch {
	case err != nil:
		return finding{Text: err.Error(), Fatal: true}
	case current.GatewayOff:
		return finding{Text: "the gateway is off, so agents cannot use the browser", Advice: "Switch it on in Settings, under Security."}
	case dirs.Temporary:
		return finding{Text: "the home folder cannot be written, so data is in " + dirs.Data, Advice: "To keep it, set PORTHOLE_HOME to a folder that lasts."}
	}
	return finding{Text: "in " + dirs.Config + "; data in " + dirs.Data}
}

func checkKeyring(ctx context.Context) finding {
	// Asking for a sign-in that no project has reaches the keyring, and reads nothing from it.
	_, _, err := secrets.Open(os.TempDir()).State(ctx, "porthole doctor")
	if unavailable, ok := errors.AsType[*secrets.KeyringError](err); ok {
		err = unavailable.Cause
	}
	if err != nil {
		return finding{
			Text:   "not available: " + err.Error(),
			Advice: "To save logins, run a Secret Service such as GNOME Keyring or KWallet. Or set " + secrets.EnvPrefix + "NAME for each secret.",
		}
	}
	return finding{Text: "the system keyring answers"}
}

func checkAgents(ctx context.Context) finding {
	// The app looks on the login shell's PATH. The windowless commands, checked next, do not.
	defer os.Setenv("PATH", os.Getenv("PATH"))
	os.Setenv("PATH", agent.LoginPath(ctx))
	current, _ := currentSettings() // checkSettings reports a failure
	var found, hints []string
	for _, program := range agent.Catalog(current.Agents) {
		if program.Installed {
			found = append(found, program.Name)
		} else {
			hints = append(hints, program.Name+": "+cmp.Or(program.Install, "its command, "+program.Command+", was not found"))
		}
	}
	if len(found) == 0 {
		return finding{Text: "none found; install one to chat in the app", Advice: strings.Join(hints, "\n")}
	}
	return finding{Text: strings.Join(found, ", ")}
}
