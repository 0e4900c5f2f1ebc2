// Package released tests the two promises: what was written against a release keeps working, and what a release stored
// opens whole. Each folder in testdata was written by the release that it is named after, and is never edited.
//
// To add a release, run TestRecordings at its commit, with -record and the path of its binary.
package released

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/e2e/harness"
)

var recordWith = flag.String("record", "", "a released binary, whose answers to the script become a folder in testdata")

func TestMain(m *testing.M) { harness.Main(m) }

// eachRelease runs a test with the folder of each release.
func eachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	entries, err := os.ReadDir("testdata")
	pt.Must(t, err)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, filepath.Join("testdata", entry.Name()))
		})
	}
}
