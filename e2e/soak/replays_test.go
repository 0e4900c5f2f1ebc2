//go:build soak

package soak

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/e2e/shoptest"
	"porthole/internal/process"
	"porthole/journeys/library"
	"porthole/journeys/replay"
)

const checkout, search, pay = "checkout-with-summer", "search", "sign-in-and-pay"

var shopJourneys = []string{checkout, search, pay}

// run replays journeys with the release binary.
func run(t *testing.T, shop *shoptest.Shop, engine string, journeys ...string) []replay.Result {
	t.Helper()
	var out, progress strings.Builder
	cmd := porthole(t, newHome(t), shop.Dir, append([]string{"run", "--json", "--engine", engine}, journeys...)...)
	cmd.Stdout, cmd.Stderr = &out, &progress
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

func TestReplays(t *testing.T) {
	// One process replays a batch. Replays on one database take turns, so each engine has several shops.
	const batch, shops = 51, 2
	inEachEngine(t, *replayCount, func(t *testing.T, engine string, count int) {
		var mu sync.Mutex
		var times []int64
		failures := 0
		var lanes sync.WaitGroup
		for lane := range shops {
			shop, files := shoptest.Start(t), make([]string, batch)
			for i := range files {
				journey, err := os.ReadFile(filepath.Join(shop.Dir, library.JourneysDir, shopJourneys[i%len(shopJourneys)]+".json"))
				pt.Must(t, err)
				files[i] = fmt.Sprintf("copies/%d.json", i)
				pt.Write(t, shop.Dir, pt.Files{files[i]: string(journey)})
			}
			lanes.Go(func() {
				for left := (count + lane) / shops; left > 0; left -= batch {
					results := run(t, shop, engine, files[:min(batch, left)]...)
					mu.Lock()
					for _, result := range results {
						if times = append(times, result.Ms); result.Status != replay.Passed {
							failures++
							t.Errorf("replay %d: %s", len(times), result.Text())
						}
					}
					mu.Unlock()
				}
			})
		}
		lanes.Wait()
		if slices.Sort(times); len(times) > 0 {
			t.Logf("%d replays, %d false failures; median %d ms, slowest %d ms", len(times), failures, times[len(times)/2], slices.Max(times))
		}
	})
}
