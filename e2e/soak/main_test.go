//go:build soak

// Package soak holds the long runs of `make soak`. The replays, verifies and kills run side by side, as each other's load.
package soak

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"porthole/e2e/harness"
)

var (
	replayCount   = flag.Int("replays", 12, "how many replays")
	verifyCount   = flag.Int("verifies", 4, "how many verifies of an unchanged app")
	killCount     = flag.Int("kills", 20, "how many kills")
	seed          = flag.Uint64("seed", 1, "chooses the moments of the kills")
	breakageCount = flag.Int("breakages", 2, "how many of the shop's breakages to try")
	agentCount    = flag.Int("agents", 2, "how many agents work at once")
	agentTime     = flag.Duration("time", time.Minute, "how long the agents work")
)

func TestMain(m *testing.M) { harness.Main(m) }

// inEachEngine divides a count between the engines, which run side by side.
func inEachEngine(t *testing.T, count int, test func(t *testing.T, engine string, count int)) {
	t.Parallel()
	for i, engine := range []string{"webkit", "chromium"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			test(t, engine, (count+i)/2)
			load, _ := os.ReadFile("/proc/loadavg")
			t.Log("the load over the last 1, 5 and 15 minutes:", strings.Fields(string(load))[:3])
		})
	}
}

// porthole is the release binary in a project, with all its files in home.
func porthole(t *testing.T, home, dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(harness.Binary(t), args...)
	cmd.Dir, cmd.Env = dir, append(harness.WindowlessEnv(t, home), "TMPDIR="+home)
	return cmd
}

// newHome is short, since Chromium makes a socket under TMPDIR.
func newHome(t *testing.T) string {
	home, err := os.MkdirTemp("", "soak")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	return home
}
