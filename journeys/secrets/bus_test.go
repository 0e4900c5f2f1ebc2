package secrets

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheBusIsFoundWithoutItsVariable(t *testing.T) {
	runtime := filepath.Join(t.TempDir(), "a;b")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", runtime)
	if err := os.MkdirAll(filepath.Join(runtime, "bus"), 0o700); err != nil {
		t.Fatal(err)
	}
	FindBus()
	if got := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); got != "unix:path="+filepath.Dir(runtime)+"/a%3bb/bus" {
		t.Errorf("the address is %q", got)
	}
}
