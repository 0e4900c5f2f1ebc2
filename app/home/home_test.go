package home

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"
)

// withoutHome points HOME at a place where even root can make no folder, and returns Porthole's temporary one.
func withoutHome(t *testing.T) string {
	t.Cleanup(xdg.Reload)
	tmp := t.TempDir()
	for _, name := range []string{"PORTHOLE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", os.DevNull)
	t.Setenv("XDG_RUNTIME_DIR", filepath.Join(tmp, "absent"))
	t.Setenv("TMPDIR", tmp)
	xdg.Reload()
	return filepath.Join(tmp, fmt.Sprint("porthole-", os.Getuid()))
}

func TestAHomeThatCannotBeWrittenIsReplaced(t *testing.T) {
	root := withoutHome(t)
	want := Dirs{Data: root + "/data", Config: root + "/config", Cache: root + "/cache", Runtime: root + "/run", Temporary: true}
	if dirs, err := Find(); err != nil || dirs != want {
		t.Errorf("got %+v, %v", dirs, err)
	}
}

func TestATemporaryFolderThatOthersCouldHaveMadeIsRefused(t *testing.T) {
	for name, plant := range map[string]func(string) error{
		"a link": func(root string) error { return os.Symlink(t.TempDir(), root) },
		"open to all": func(root string) error {
			_ = os.Mkdir(root, 0o700)
			return os.Chmod(root, 0o777)
		},
	} {
		t.Run(name, func(t *testing.T) {
			if err := plant(withoutHome(t)); err != nil {
				t.Fatal(err)
			}
			if _, err := Find(); err == nil || !strings.Contains(err.Error(), "not this user's alone") {
				t.Errorf("got %v", err)
			}
		})
	}
}
