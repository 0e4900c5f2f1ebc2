package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"porthole/app/project/projecttest"
	"porthole/app/threads/agent"
	"porthole/browserpane/browsertest"
)

// toolsDir is set by Main.
var toolsDir string

// linkTools fills toolsDir with every program on PATH but the coding agents, so that no test can start the
// developer's own.
var linkTools = sync.OnceFunc(func() {
	agents := []string{"claude", "codex"}
	for _, program := range agent.Catalog(nil) {
		agents = append(agents, program.Command)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !slices.Contains(agents, entry.Name()) {
				// This fails for a name that an earlier folder has, as it should.
				_ = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(toolsDir, entry.Name()))
			}
		}
	}
})

// goEnv lets the example shop be built from the caches that are already filled.
var goEnv = sync.OnceValues(func() ([]string, error) {
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		return nil, err
	}
	env := []string{"GOPROXY=off", "GOTOOLCHAIN=local"}
	for i, value := range strings.SplitN(strings.TrimSuffix(string(out), "\n"), "\n", len(names)) {
		env = append(env, names[i]+"="+value)
	}
	return env, nil
})

func cleanEnv(t testing.TB, home string) []string {
	if toolsDir == "" {
		t.Fatal("TestMain must call harness.Main")
	}
	linkTools()
	forGo, err := goEnv()
	projecttest.Must(t, err)
	return slices.Concat(forGo, []string{
		"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "PATH=" + toolsDir, "LANG=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory", "npm_config_offline=true",
		watchForRaces(t),
	})
}

// Checkout returns a path in the repository.
func Checkout(t testing.TB, path string) string {
	t.Helper()
	dir, err := os.Getwd()
	projecttest.Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, path)
		}
	}
	t.Fatal("the test does not run in the repository")
	return ""
}

// StaticBinary has the commands alone, and no engine but Chromium.
const StaticBinary = "build/bin/static/porthole"

// Binary returns the path of the release binary, which `make build` writes, or of its twin with the race detector.
// For tests in Chromium it is StaticBinary.
func Binary(t testing.TB) string {
	t.Helper()
	path, target := Checkout(t, "build/bin/porthole"), "build"
	if browsertest.OnChromium() {
		path, target = Checkout(t, StaticBinary), "build-static"
	} else if RaceDetector() {
		path, target = Checkout(t, "build/bin/race/porthole"), "build-race"
	}
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("run `make %s` first: %v", target, err)
	}
	return path
}
