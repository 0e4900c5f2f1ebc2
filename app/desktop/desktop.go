// Package desktop is the window: it shows the UI with Wails and connects it to the app.
package desktop

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/logger"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/control"
	"porthole/app/core"
	"porthole/app/home"
	"porthole/browserpane/webkit"
	"porthole/frontend"
)

// shell is what the API types share.
type shell struct {
	app *core.App
	// ctx is the context that Wails' runtime functions want.
	ctx    context.Context
	engine *webkit.Engine

	// started is closed once the app has started, or failure says why it could not.
	started chan struct{}
	failure error
	closing sync.Once
	// asked is set from a question about closing until the person decides to stay.
	asked atomic.Bool
}

// Run opens the window, on the project in dir unless that is "", and returns when it closes or ctx ends.
// It must be called once, from the main goroutine. commands may be nil.
func Run(ctx context.Context, dir string, commands *control.Listener) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	app, err := core.Open(dirs)
	if err != nil {
		return showFailure(err)
	}
	app.Commands = commands
	return Show(ctx, app, dir)
}

// Show is Run for an app that is already open. It starts the app, and closes it with the window.
func Show(ctx context.Context, app *core.App, dir string) error {
	s := &shell{app: app, started: make(chan struct{})}
	window := s.windowOptions()
	window.AssetServer.Handler = pictureHandler(app.Store)
	restoreSize(app.Store, window)
	var starting sync.Once
	window.OnDomReady = func(windowCtx context.Context) {
		starting.Do(func() {
			s.ctx = windowCtx
			context.AfterFunc(ctx, func() { runtime.Quit(windowCtx) })
			go func() {
				defer close(s.started)
				s.failure = s.start(dir)
			}()
		})
	}
	// Panes close on the GTK thread, so the app closes while that still runs.
	window.OnBeforeClose = func(context.Context) (prevent bool) {
		if ctx.Err() == nil && s.askToQuit() {
			return true
		}
		s.closing.Do(func() {
			time.AfterFunc(quitPatience, quitAnyway)
			<-s.started
			rememberSize(s.ctx, app.Store)
			runtime.WindowHide(s.ctx)
			app.Close()
			webkit.EndLoop()
		})
		// Wails would end the loop from this thread, once for each request, and GTK crashes on that.
		return true
	}
	return s.run(window)
}

func (s *shell) run(window *options.App) error {
	// The window is drawn by WebKit too. A sudden end loses nothing that is stored.
	context.AfterFunc(webkit.Alive(), func() {
		fmt.Fprintln(os.Stderr, "porthole:", context.Cause(webkit.Alive()))
		os.Exit(1)
	})
	if err := webkit.RunWindow(func() error { return wails.Run(window) }); err != nil {
		return err
	}
	return s.failure
}

// showFailure gives the reason in a window too, since a start from the desktop has no terminal.
func showFailure(failure error) error {
	slog.Error("Porthole cannot start", "error", failure)
	s := &shell{started: make(chan struct{}), failure: failure}
	close(s.started)
	return s.run(s.windowOptions())
}

func (s *shell) windowOptions() *options.App {
	if _, set := os.LookupEnv("WEBKIT_DISABLE_DMABUF_RENDERER"); !set && hasNvidiaDriver() {
		os.Setenv("WEBKIT_DISABLE_DMABUF_RENDERER", "1")
	}
	// Wails chooses X11 unless XDG_SESSION_TYPE says otherwise, even where there is none.
	if os.Getenv("DISPLAY") == "" && os.Getenv("GDK_BACKEND") == "" {
		os.Setenv("GDK_BACKEND", "wayland")
	}
	return &options.App{
		Title: "Porthole", Width: 1440, Height: 900, MinWidth: 800, MinHeight: 500,
		// Without a large maximum, Wails limits the window to the screen that it opened on.
		MaxWidth: 16384, MaxHeight: 16384,
		AssetServer:              &assetserver.Options{Assets: frontend.Assets()},
		Bind:                     []any{newBridge(s)},
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		EnableDefaultContextMenu: true,
		LogLevel:                 logger.WARNING,
		Linux: &linux.Options{
			ProgramName: "porthole", Icon: frontend.Icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
	}
}

// WebKit's DMA-BUF renderer leaves windows blank on NVIDIA's driver.
func hasNvidiaDriver() bool {
	_, err := os.Stat("/proc/driver/nvidia")
	return err == nil
}

func (s *shell) start(dir string) (err error) {
	if s.engine, err = webkit.AttachToWindow(); err != nil {
		return err
	}
	s.forwardEvents()
	s.notifyWhenAway()
	core.RaiseWanted.Subscribe(s.app.Bus, func(struct{}) { s.raise() })
	runtime.OnFileDrop(s.ctx, func(_, _ int, paths []string) { filesDropped.Publish(s.app.Bus, paths) })
	if err := s.app.Start(s.engine); err != nil || dir == "" {
		return err
	}
	thread, err := s.app.Threads.OpenProject(dir)
	if err != nil {
		return err
	}
	return s.app.Store.SetPreference(selectedThreadPreference, thread.ID)
}

func (s *shell) raise() {
	runtime.WindowUnminimise(s.ctx)
	runtime.WindowShow(s.ctx)
}
