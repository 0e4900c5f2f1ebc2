package secrets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"
)

// unlockTime is long enough for a person to answer the keyring's own prompt.
const unlockTime = time.Minute

// KeyringError reports that the system keyring cannot be used.
type KeyringError struct{ Cause error }

func (e *KeyringError) Error() string {
	return "the system keyring is not available: " + e.Cause.Error()
}
func (e *KeyringError) Unwrap() error { return e.Cause }

type keyringOf struct{ project string }

func (k keyringOf) service() string { return "Porthole " + k.project }

func (k keyringOf) getEntry(ctx context.Context, key string) (string, bool, error) {
	value, err := askKeyring(ctx, func() (string, error) { return keyring.Get(k.service(), key) })
	if errors.Is(err, keyring.ErrNotFound) {
		return "", false, nil
	}
	return value, err == nil, err
}

func (k keyringOf) setEntry(ctx context.Context, key, value string) error {
	_, err := askKeyring(ctx, func() (string, error) { return "", keyring.Set(k.service(), key, value) })
	return err
}

func (k keyringOf) deleteEntry(ctx context.Context, key string) error {
	_, err := askKeyring(ctx, func() (string, error) { return "", keyring.Delete(k.service(), key) })
	if errors.Is(err, keyring.ErrNotFound) || errors.Is(err, errNoBus) {
		return nil
	}
	return err
}

var errNoBus = errors.New("there is no desktop session")

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// FindBus names the session bus if the environment does not: Codex removes these variables from its MCP servers. Call
// it as the program starts, because a variable that is added while GTK's threads read the environment can crash them.
func FindBus() {
	bus := filepath.Join(cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid())), "bus")
	if _, err := os.Stat(bus); err == nil && os.Getenv(busVariable) == "" {
		os.Setenv(busVariable, "unix:path="+dbus.EscapeBusAddressValue(bus))
	}
}

// askKeyring bounds a call that may wait for ever on a locked keyring.
func askKeyring(ctx context.Context, call func() (string, error)) (string, error) {
	// Asked with no bus, the D-Bus library would start one and leave it running. The Keychain needs none.
	if runtime.GOOS != "darwin" && os.Getenv(busVariable) == "" {
		return "", &KeyringError{errNoBus}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, unlockTime, errors.New("it stayed locked"))
	defer cancel()
	var value string
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", &KeyringError{context.Cause(ctx)}
	case err := <-done:
		if err != nil {
			return "", &KeyringError{err}
		}
		return value, nil
	}
}

// ProjectKey is the project's real path, or that of the same folder in the main checkout if it is in a worktree.
func ProjectKey(dir string) string {
	dir, _ = filepath.Abs(dir)
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if main := mainCheckout(top); main != "" {
			return main + strings.TrimPrefix(dir, top)
		}
	}
	return dir
}

// mainCheckout requires the repository to link back, so that a folder cannot claim another project's secrets.
func mainCheckout(worktree string) string {
	marker := filepath.Join(worktree, ".git")
	admin := strings.TrimPrefix(firstLine(marker), "gitdir: ")
	main, _, isWorktree := strings.Cut(admin, "/.git/worktrees/")
	if !isWorktree || firstLine(filepath.Join(admin, "gitdir")) != marker {
		return ""
	}
	return main
}

func firstLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return line
}
