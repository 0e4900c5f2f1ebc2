//go:build soak

package soak

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/shoptest"
	"porthole/internal/process"
	"porthole/journeys/library"
	"porthole/journeys/replay"
)

const checkout, search, pay = "checkout-with-summer", "search", "sign-in-and-pay"

var shopJourneys = []string{checkout, search, pay}

// run replays journeys with the release binary.
func run(t *testing.T, shop *shoptest.Shop, journeys ...string) []replay.Result {
	t.Helper()
	var out, progress strings.Builder
	home := t.TempDir()
	cmd := exec.Command(ui.Binary(t), append([]string{"run", "--json"}, journeys...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = shop.Dir, &out, &progress
	cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	err := process.Run(t.Context(), cmd)
	var report struct{ Journeys []replay.Result }
	if json.Unmarshal([]byte(out.String()), &report) != nil || len(report.Journeys) != len(journeys) {
		t.Fatalf("porthole run: %v\n%s%s", err, &out, &progress)
	}
	if failed := slices.ContainsFunc(report.Journeys, func(r replay.Result) bool { return r.Status != replay.Passed }); failed != (err != nil) {
		t.Errorf("the exit status (%v) disagrees with the results:\n%s", err, &progress)
	}
	return report.Journeys
}

func TestNoFalseFailure(t *testing.T) {
	shop := shoptest.Start(t)
	// One process replays this many, so that both first and later replays are tried often.
	const batch = 51
	var files []string
	for i := range batch {
		journey, err := os.ReadFile(filepath.Join(shop.Dir, library.JourneysDir, shopJourneys[i%len(shopJourneys)]+".json"))
		pt.Must(t, err)
		files = append(files, fmt.Sprintf("copies/%d.json", i))
		pt.Write(t, shop.Dir, pt.Files{files[i]: string(journey)})
	}
	for _, half := range []struct {
		name           string
		count, burners int
	}{{"quiet", *replayCount / 2, 0}, {"busy", (*replayCount + 1) / 2, runtime.NumCPU()}} {
		t.Run(half.name, func(t *testing.T) {
			for range half.burners {
				burner, err := process.Start(process.Shell("/", "while :; do :; done"))
				pt.Must(t, err)
				t.Cleanup(burner.Stop)
			}
			var times []int64
			failures := 0
			for len(times) < half.count {
				for _, result := range run(t, shop, files[:min(batch, half.count-len(times))]...) {
					if times = append(times, result.Ms); result.Status != replay.Passed {
						failures++
						t.Errorf("replay %d: %s", len(times), result.Text())
					}
				}
			}
			if slices.Sort(times); len(times) > 0 {
				t.Logf("%d replays, %d false failures; median %d ms, slowest %d ms", len(times), failures, times[len(times)/2], slices.Max(times))
			}
		})
	}
}
