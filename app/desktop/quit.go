package desktop

import (
	"log/slog"
	"os"
	"runtime/pprof"
	"time"
)

// quitPatience is long enough to stop agents and servers and to put a project's data back.
const quitPatience = 30 * time.Second

// quitAnyway keeps a stuck app, whose window is gone, from holding the lock that the next start needs.
// Like any sudden end it loses nothing that is stored, and the processes that Porthole started end by themselves.
func quitAnyway() {
	slog.Error("Porthole did not close in time, and ends now; this is what it was doing", "waited", quitPatience)
	_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
	os.Exit(1)
}
