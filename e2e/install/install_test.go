//go:build full

// Package install tests Porthole as its users get it: from `make install`, the tarball and the .deb.
package install

import (
	"fmt"
	"image"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	"porthole/app/version"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
)

func TestMain(m *testing.M) { ui.Main(m) }

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	return output(t, exec.Command(name, args...))
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// openDir is a scratch folder that any user can enter.
func openDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "porthole-install")
	pt.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	pt.Must(t, os.Chmod(dir, 0o755))
	return dir
}

func built(t *testing.T, pattern string) string {
	return ui.Checkout(t, "build/out/"+fmt.Sprintf(pattern, version.Number, runtime.GOARCH))
}

func TestMakeInstallFromAFreshClone(t *testing.T) {
	clone, prefix := filepath.Join(t.TempDir(), "porthole"), filepath.Join(openDir(t), "my programs")
	run(t, "git", "clone", "--quiet", ui.Checkout(t, "."), clone)
	run(t, "make", "-C", clone, "install", "PREFIX="+prefix)
	pt.Must(t, os.RemoveAll(clone))
	wantDesktopFiles(t, prefix, prefix)
	useTheShop(t, prefix)
}

func TestTarball(t *testing.T) {
	unpacked, prefix := t.TempDir(), openDir(t)
	run(t, "tar", "-xf", built(t, "porthole-%s-linux-%s.tar.gz"), "-C", unpacked, "--strip-components=1")
	script := filepath.Join(unpacked, "install.sh")
	run(t, script, prefix)
	run(t, script, prefix)
	wantDesktopFiles(t, prefix, prefix)
	useTheShop(t, prefix)

	pt.Write(t, prefix, pt.Files{"share/porthole/porthole.db": "the person's threads"})
	run(t, script, "--remove", prefix)
	if left := run(t, "find", prefix, "-type", "f", "-printf", "%f "); left != "porthole.db " {
		t.Errorf("removing it left %q", left)
	}
}

// The package is unpacked and not installed, since a test leaves the system as it is.
func TestDeb(t *testing.T) {
	deb, root := built(t, "porthole_%s_%s.deb"), openDir(t)
	journeytest.WantText(t, run(t, "apt-get", "install", "--simulate", "--reinstall", "--no-install-recommends", deb), "Inst porthole")
	run(t, "dpkg-deb", "--extract", deb, root)
	prefix := filepath.Join(root, "usr")
	wantDesktopFiles(t, prefix, "/usr")
	wantCompletions(t, prefix)
	useTheShop(t, prefix)
}

func wantDesktopFiles(t *testing.T, prefix, finalPrefix string) {
	t.Helper()
	share, program := filepath.Join(prefix, "share"), `"`+finalPrefix+`/bin/porthole"`
	run(t, "desktop-file-validate", filepath.Join(share, "applications/porthole.desktop"))
	for file, parts := range map[string][]string{
		"applications/porthole.desktop":           {"Exec=" + program},
		"icons/hicolor/256x256/apps/porthole.png": {"PNG"},
		"porthole/apparmor":                       {program, "userns,"},
		"doc/porthole/copyright":                  {"MIT License"},
		"doc/porthole/third-party-licences.txt":   {"wails/v2", "modernc.org/sqlite", "otelhttp", "purego", "react-dom", "SIL Open Font License"},
	} {
		content, err := os.ReadFile(filepath.Join(share, file))
		pt.Must(t, err)
		journeytest.WantText(t, string(content), parts...)
	}
}

func wantCompletions(t *testing.T, prefix string) {
	t.Helper()
	for shell, script := range map[string]string{
		"bash": `. share/bash-completion/completions/porthole; COMP_WORDS=(porthole $LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			_porthole; echo "${COMPREPLY[@]}"`,
		"zsh": `_describe() { print -- ${${(P)2}%%:*} }; fpath=(share/zsh/vendor-completions); autoload _porthole
			words=(porthole ${=LINE}); CURRENT=$#words; _porthole`,
		"fish": `source share/fish/vendor_completions.d/porthole.fish; echo (complete -C "porthole $LINE" | cut -f1)`,
	} {
		for line, want := range map[string]string{"jou": "journey", "journey im": "import", "run x --ba": "--base-url", "mcp --access fu": "full"} {
			cmd := exec.Command(shell, "-c", script)
			cmd.Dir, cmd.Env = prefix, []string{"LINE=" + line, "HOME=" + t.TempDir(), "PATH=" + prefix + "/bin:/usr/bin:/bin"}
			if got := strings.TrimSpace(output(t, cmd)); got != want {
				t.Errorf("%s completes %q to %q", shell, line, got)
			}
		}
	}
}

// useTheShop opens the example from the keyboard and replays it, as a user who is not root and has no toolchain.
func useTheShop(t *testing.T, prefix string) {
	t.Helper()
	display, home := ui.NewDisplay(t, image.Pt(1440, 900)), openDir(t)
	const nobody = 65534
	var user *syscall.Credential
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		pt.Must(t, os.Chown(home, nobody, nobody))
	}
	porthole := func(args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(prefix, "bin/porthole"), args...)
		cmd.Dir, cmd.SysProcAttr = home, &syscall.SysProcAttr{Credential: user}
		cmd.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "PATH=" + prefix + "/bin", "DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1"}
		return cmd
	}

	window := porthole()
	window.Stderr = t.Output()
	window.Env = append(window.Env, display.Env[slices.IndexFunc(display.Env, func(v string) bool { return strings.HasPrefix(v, "DISPLAY=") })])
	app := display.Start(window)
	display.AwaitWindow()
	shop := filepath.Join(home, "tea-shop")
	pt.Await(t, "the window shows its welcome", func() bool {
		display.Keys("ctrl+a", "ctrl+c")
		return strings.Contains(display.Clipboard(), "Try the example shop")
	})
	display.Keys("shift+Tab", "Return")
	pt.Await(t, "the dialog offers a folder", func() bool {
		display.Keys("ctrl+a", "ctrl+c")
		return display.Clipboard() == shop
	})
	display.Keys("Return")
	pt.Await(t, "the shop answers, and a pane shows it", func() bool {
		config, err := project.Load(shop)
		if err != nil || len(config.Servers) != 1 {
			return false
		}
		response, err := http.Get(config.Servers[0].URL)
		return err == nil && response.Body.Close() == nil && len(ui.FamilyOf(window.Process.Pid).Named("WebKitWebProces")) > 1
	})
	journeytest.WantText(t, output(t, porthole("run", "--project", shop)), "3 passed")

	family := ui.FamilyOf(window.Process.Pid)
	pt.Must(t, window.Process.Signal(syscall.SIGTERM))
	pt.Must(t, app.Wait())
	family.AwaitEnd(t)
	// Now the command has to start the shop itself.
	journeytest.WantText(t, output(t, porthole("run", "--project", shop)), "3 passed")
}
