//go:build full

package install

import (
	"debug/elf"
	"os/exec"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
)

func TestTheCommandsAloneNeedOnlyChromium(t *testing.T) {
	t.Parallel()
	program := ui.Checkout(t, ui.StaticBinary)
	file, err := elf.Open(program)
	pt.Must(t, err)
	defer file.Close()
	if libraries, _ := file.ImportedLibraries(); len(libraries) > 0 {
		t.Errorf("it needs %v", libraries)
	}

	site := browsertest.Serve(t, "Tea")
	dir := pt.New(t, pt.Files{
		".porthole/config.json": `{"engines": ["webkit", "chromium"]}`,
		".porthole/journeys/tea.json": `{"version": 1, "name": "Tea", "description": "It is there.",
			"steps": [{"action": "open", "url": "/"}, {"action": "expect", "text": "Tea"}]}`,
	})
	env := ui.WindowlessEnv(t, t.TempDir())
	for _, c := range []struct {
		args, variable string
		status         int
		says           []string
	}{
		{"open", "", 2, []string{"this build of Porthole has no window"}},
		{"run --base-url " + site, "", 0, []string{"Not run in WebKit", "1 passed"}},
		{"run --engine webkit", "", 2, []string{"this build of Porthole has no WebKit"}},
		{"doctor", "", 0, []string{"ok    Chromium", "takes a click", "warn  Window"}},
		{"doctor", "PORTHOLE_CHROMIUM=false", 1, []string{"FAIL  Chromium", "did not start"}},
	} {
		cmd := exec.Command(program, strings.Fields(c.args)...)
		cmd.Dir, cmd.Env = dir, append(env, c.variable)
		out, _ := cmd.CombinedOutput()
		t.Logf("porthole %s\n%s", c.args, out)
		if status := cmd.ProcessState.ExitCode(); status != c.status {
			t.Errorf("it ended with status %d, want %d", status, c.status)
		}
		journeytest.WantText(t, string(out), c.says...)
	}
}
