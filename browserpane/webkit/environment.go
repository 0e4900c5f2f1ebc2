package webkit

// #include "webkit.h"
import "C"

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
)

// WebKit and its processes read the C library's environment. Go keeps its own copy, which agents and servers get.
// Every change must come before GTK starts: adding a variable frees the list that GTK's threads read.

var busSocket = regexp.MustCompile(`^unix:path=([^,;%]+)(,|$)`)

func prepareEnvironment() error {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PORTHOLE_SECRET_") {
			setNativeEnv(name, "")
		}
	}
	// The sandbox aborts over a bus whose folder is gone, as in a container or an old tmux session.
	if socket := busSocket.FindStringSubmatch(os.Getenv("DBUS_SESSION_BUS_ADDRESS")); socket != nil {
		if _, err := os.Stat(socket[1]); err != nil {
			setNativeEnv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
		}
	}
	setNativeEnv(ownerVariable, ownerMark)
	// A tail call drops its caller from the stack, and with it the source line of `return <button/>`.
	setNativeEnv("JSC_useTailCalls", "false")
	// After each load the optimiser would recompile everything that was hot in the last document, which costs a core.
	for _, threshold := range []string{"AfterWarmUp", "AfterLongWarmUp", "Soon"} {
		setNativeEnv("JSC_thresholdForOptimize"+threshold, "5000")
	}
	if err := replaceUnusableFolders(); err != nil {
		return err
	}
	C.ph_release_gc_signal()
	return catchFailures()
}

// useDisplay has WebKit use an X display. Its sandbox reaches ":1" only through a socket in /tmp/.X11-unix, which
// cannot be made where that folder is read-only, as in WSL2. For "unix:1" the sandbox keeps this machine's network,
// and with it the display's abstract socket.
func useDisplay(name string) {
	if number, isLocal := strings.CutPrefix(name, ":"); isLocal {
		number, _, _ = strings.Cut(number, ".")
		if _, err := os.Stat("/tmp/.X11-unix/X" + number); err != nil {
			name = "unix" + name
		}
		setNativeEnv("DISPLAY", name)
	}
}

// WebKit makes sockets such as webkitgtk/a11y-proxy-XXXXXX in the runtime folder, and a socket's path has 107 bytes.
const longestRuntimeDir = 79

var (
	// runtimeDir is where WebKit writes a file for each sandboxed process. It aborts if it cannot.
	runtimeDir string
	// scratchDir stands in for the user's folders that cannot be written. It is made on demand.
	scratchDir = sync.OnceValues(func() (string, error) {
		const prefix = "porthole-webkit-"
		parent := os.TempDir()
		if len(parent+"/"+prefix+"4294967295") > longestRuntimeDir {
			parent = "/tmp"
		}
		dir, err := os.MkdirTemp(parent, prefix)
		removeScratchDir = func() { _ = os.RemoveAll(dir) }
		return dir, err
	})
	removeScratchDir = func() {}
)

// replaceUnusableFolders lets WebKit run where HOME is read-only, someone else's, or on a full disk.
func replaceUnusableFolders() (err error) {
	usable := func(variable, fallback string, test func(string) error) string {
		dir := cmp.Or(os.Getenv(variable), fallback)
		if err != nil || test(dir) == nil {
			return dir
		}
		if dir, err = scratchDir(); err != nil {
			err = cannotWrite(os.TempDir(), err)
		} else if err = canWrite(dir); err != nil {
			removeScratchDir()
		}
		setNativeEnv(variable, dir)
		return dir
	}
	home := "/"
	if account, err := user.Current(); err == nil {
		home = account.HomeDir
	}
	home = usable("HOME", home, canLookIn)
	usable("XDG_CONFIG_HOME", filepath.Join(home, ".config"), canLookIn)
	usable("XDG_DATA_HOME", filepath.Join(home, ".local/share"), canLookIn)
	cache := usable("XDG_CACHE_HOME", filepath.Join(home, ".cache"), canWrite)
	runtimeDir = usable("XDG_RUNTIME_DIR", cache, func(dir string) error {
		if len(dir) > longestRuntimeDir {
			return syscall.ENAMETOOLONG
		}
		return canWrite(dir)
	})
	return err
}

// canLookIn accepts a folder that does not exist, as the sandbox does when it looks for fonts and settings.
func canLookIn(dir string) error {
	if _, err := os.Stat(dir + "/."); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// canWrite writes a byte, since a full disk may still take an empty file.
func canWrite(dir string) error {
	probe := filepath.Join(dir, ".porthole-"+rand.Text())
	defer os.Remove(probe)
	if err := cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(probe, []byte{0}, 0o600)); err != nil {
		return cannotWrite(dir, err)
	}
	return nil
}

func cannotWrite(dir string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("the browser cannot write to %s: %w", dir, err)
}

var localeName = regexp.MustCompile(`^([a-z]{2,3}(?:_[A-Z]{2})?)(\.|@|$)`)

// languageFor gives the language tag for a locale that WebKit would pass to pages malformed ("C" for C.UTF-8,
// "de-DE@euro" for de_DE@euro), or "" for a locale that WebKit reads correctly.
func languageFor(locale string) string {
	switch parts := localeName.FindStringSubmatch(locale); {
	case parts == nil:
		return "en-US"
	case parts[2] == "@":
		return strings.ReplaceAll(parts[1], "_", "-")
	}
	return ""
}

func pageLanguage() string {
	return languageFor(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
}

func setNativeEnv(name, value string) {
	var s cStrings
	defer s.free()
	C.setenv(s.of(name), s.of(value), 1)
}

func unsetNativeEnv(name string) {
	var s cStrings
	defer s.free()
	C.unsetenv(s.of(name))
}
