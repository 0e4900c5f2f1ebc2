package library_test

import (
	"os"
	"path/filepath"
	"testing"

	"porthole/journeys/library"
)

func TestDisablingChangesOnlyThat(t *testing.T) {
	const steps = `"steps": [{"action": "expect", "text": "Hi"}]`
	for _, written := range []string{"{" + steps + "}", "// ours\r\n{\r\n  \"name\": \"A\", // kept\r\n  " + steps + ",\r\n}\r\n"} {
		lib, file := library.New(t.TempDir()), library.FileFor(library.JourneysDir, "a")
		path := filepath.Join(lib.Dir(), file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(written), 0o600) != nil {
			t.Fatal("cannot write", path, err)
		}
		first := lib.Read(file).Revision
		if err := lib.SetDisabled(file, first, true); err != nil || len(lib.Enabled()) != 0 || !lib.Read(file).Disabled() {
			t.Fatalf("disabling gave %v, and left %+v", err, lib.List())
		}
		if lib.SetDisabled(file, first, false) == nil {
			t.Error("a file that had changed was written")
		}
		err := lib.SetDisabled(file, lib.Read(file).Revision, false)
		if now, _ := os.ReadFile(path); err != nil || string(now) != written {
			t.Errorf("enabling gave %v, and left %q", err, now)
		}
	}
}
