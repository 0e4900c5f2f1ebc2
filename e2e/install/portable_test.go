//go:build full

package install

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
)

func TestABuildWithoutCgoSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "porthole")
	build := exec.Command("go", "build", "-o", program, ui.Checkout(t, "."))
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	output(t, build)

	site := browsertest.Serve(t, "Tea")
	dir := pt.New(t, pt.Files{".porthole/journeys/tea.json": `{"version": 1, "name": "Tea", "description": "It is there.",
		"steps": [{"action": "open", "url": "/"}, {"action": "expect", "text": "Tea"}]}`})
	env := ui.WindowlessEnv(t, t.TempDir())
	const noEngine = "this build of Porthole has no browser engine"
	for _, c := range []struct {
		args   string
		status int
		says   []string
	}{
		{"journey list", 0, []string{"Tea"}},
		{"open", 2, []string{"this build of Porthole has no window"}},
		{"run --base-url " + site, 2, []string{noEngine}},
		{"browser open " + site, 1, []string{noEngine}},
		{"browser close", 0, nil},
		{"doctor", 1, []string{"FAIL  Engine    " + noEngine, "warn  Window"}},
	} {
		cmd := exec.Command(program, strings.Fields(c.args)...)
		cmd.Dir, cmd.Env = dir, env
		out, _ := cmd.CombinedOutput()
		t.Logf("porthole %s\n%s", c.args, out)
		if status := cmd.ProcessState.ExitCode(); status != c.status {
			t.Errorf("it ended with status %d, want %d", status, c.status)
		}
		journeytest.WantText(t, string(out), c.says...)
	}
}
