package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// RaceDetector reports whether the tests were built with -race. The window and Binary then are too.
func RaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Wails listens for signals a moment before it stores its context, and reads that when one comes. The detector cannot
// know that the signal came later.
var wailsOnSignal = regexp.MustCompile(`DATA RACE\nRead at .*\n.*/wails/.*Frontend\)\.Quit\.func1\(\)\n.*\n\nPrevious write .*\n.*/wails/.*Frontend\)\.Run\(\)`)

// watchForRaces returns the variable with which a data race in any child process fails the test. The reports go to
// files, since many children are killed or have their output read as something else.
func watchForRaces(t testing.TB) string {
	dir := scratchDir(t)
	t.Cleanup(func() {
		reports, _ := filepath.Glob(filepath.Join(dir, "race.*"))
		for _, path := range reports {
			text, _ := os.ReadFile(path)
			for report := range strings.SplitSeq(string(text), "==================") {
				if strings.Contains(report, "DATA RACE") && !wailsOnSignal.MatchString(report) {
					t.Errorf("a child process had a data race:%s", report)
				}
			}
		}
	})
	return "GORACE=exitcode=0 atexit_sleep_ms=0 log_path=" + filepath.Join(dir, "race")
}
