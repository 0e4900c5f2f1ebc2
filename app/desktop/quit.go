package desktop

import (
	"log/slog"
	"os"
	"runtime/pprof"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads"
)

// quitAsked carries the titles of the threads that closing the window would stop.
var quitAsked = events.NewTopic[[]string]("quit.asked")

// askToQuit reports whether the person is being asked first. Closing again while the question stands is a yes, so a
// window whose UI hangs can still be closed. An agent in a terminal goes on without the window.
func (s *shell) askToQuit() bool {
	var working []string
	for _, thread := range s.app.Threads.List() {
		if thread.Kind == store.Chat && thread.Status != threads.Idle {
			working = append(working, thread.Title)
		}
	}
	if len(working) == 0 || s.asked.Swap(true) {
		return false
	}
	quitAsked.Publish(s.app.Bus, working)
	s.raise()
	return true
}

// QuitAPI is the question before closing.
type QuitAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &QuitAPI{s} }) }

// Answer closes the window, or keeps it.
func (q *QuitAPI) Answer(quit bool) {
	if q.asked.Store(quit); quit {
		runtime.Quit(q.ctx)
	}
}

// quitPatience is long enough to stop agents and servers and to put a project's data back.
const quitPatience = 30 * time.Second

// quitAnyway keeps a stuck app, whose window is gone, from holding the lock that the next start needs.
// Like any sudden end it loses nothing that is stored, and the processes that Porthole started end by themselves.
func quitAnyway() {
	slog.Error("Porthole did not close in time, and ends now; this is what it was doing", "waited", quitPatience)
	_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
	os.Exit(1)
}
