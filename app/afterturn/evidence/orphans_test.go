package evidence

import (
	"os"
	"path/filepath"
	"testing"

	pt "porthole/app/project/projecttest"
)

func TestABaselineGoesWithItsFolder(t *testing.T) {
	all := pt.New(t, pt.Files{"kept/turns/baseline": "", "gone/turns/baseline": "", "gone/flows/one.json": ""})
	kept, gone := Keeper{Dir: t.TempDir(), Store: filepath.Join(all, "kept/turns")}, Keeper{Dir: t.TempDir(), Store: filepath.Join(all, "gone/turns")}
	gone.dropOrphans()
	pt.Must(t, os.Remove(gone.Dir))
	kept.dropOrphans()
	for name, want := range map[string]bool{"kept/turns/baseline": true, "gone/flows/one.json": true, "gone/turns": false} {
		if _, err := os.Stat(filepath.Join(all, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
