// Package webkit is WebKitGTK as an engine, and the only cgo in Porthole. A process has at most one Engine.
package webkit

/*
#cgo pkg-config: webkit2gtk-4.1 gtk+-3.0 x11
#include "webkit.h"
*/
import "C"

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Engine makes WebKit sessions.
type Engine struct {
	display        *virtualDisplay
	sandboxProblem func() string
}

func newEngine() *Engine {
	e := &Engine{sandboxProblem: sync.OnceValue(probeSandbox)}
	go e.sandboxProblem()
	return e
}

// StartWindowless runs WebKit on a thread and a virtual display of its own.
// Where Xvfb is not installed it uses the desktop's display, off screen.
func StartWindowless() (_ *Engine, err error) {
	if err := prepareEnvironment(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			removeScratchDir()
		}
	}()
	e := newEngine()
	display, err := startVirtualDisplay()
	switch {
	case err == nil:
		e.display = display
		useDisplay(display.name)
		setNativeEnv("XAUTHORITY", display.authority)
		unsetNativeEnv("WAYLAND_DISPLAY")
	case !errors.Is(err, exec.ErrNotFound):
		return nil, err
	case os.Getenv("DISPLAY") == "":
		return nil, errors.New("there is no display, and Xvfb is not installed: install the xvfb package")
	default:
		useDisplay(os.Getenv("DISPLAY"))
	}
	// Nothing of the desktop is needed, and each of these would cost time or differ from machine to machine.
	for name, value := range map[string]string{
		"GDK_BACKEND": "x11", "GDK_SCALE": "1", "GDK_GL": "disable", "GDK_RENDERING": "image", "NO_AT_BRIDGE": "1", "GTK_THEME": "Adwaita",
		"GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local", "GTK_IM_MODULE": "simple", "GTK_PRINT_BACKENDS": "file",
		"DBUS_SESSION_BUS_ADDRESS": "disabled:", "WEBKIT_A11Y_BUS_ADDRESS": "", "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
		"WEBKIT_DISABLE_DMABUF_RENDERER": "1",
		// Without this, WebKit loads Mesa and LLVM into this process just to look for a GPU.
		"WEBKIT_WEB_RENDER_DEVICE_FILE": "/dev/null",
	} {
		setNativeEnv(name, value)
	}

	started := make(chan bool)
	go func() {
		runtime.LockOSThread()
		ok := C.ph_init_windowless() != 0
		started <- ok
		if ok {
			C.ph_init()
			withStackRoom(func() { C.gtk_main() })
		}
	}()
	if !<-started {
		e.display.stop()
		return nil, errors.New("GTK could not open the display; check DISPLAY, or install the xvfb package")
	}
	return e, nil
}

// RunWindow readies the process for WebKit and calls loop, which must start GTK and run it until the window closes.
func RunWindow(loop func() error) (err error) {
	if err := prepareEnvironment(); err != nil {
		return err
	}
	defer func() { removeScratchDir() }()
	useDisplay(os.Getenv("DISPLAY"))
	withStackRoom(func() { err = loop() })
	return err
}

// AttachToWindow lays views over the web view of the window that RunWindow is running.
// Call it from any goroutine but GTK's own.
func AttachToWindow() (*Engine, error) {
	e := newEngine()
	attached := make(chan bool)
	post(func() {
		C.ph_init()
		attached <- C.ph_attach_to_window() != 0
	})
	if !<-attached {
		return nil, errors.New("the window has no web view to attach to")
	}
	return e, nil
}

// Close ends a windowless engine. The process must be about to exit: WebKit cannot be started twice.
func (e *Engine) Close() {
	defer removeScratchDir()
	if e.display == nil {
		return
	}
	// GTK's thread is blocked first, or it would report the end of Xvfb as a failure.
	parked := make(chan struct{})
	post(func() {
		close(parked)
		select {}
	})
	select {
	case <-parked:
		e.display.stop()
	case <-alive.Done():
		e.display.stop()
	case <-time.After(5 * time.Second):
		_ = os.Remove(e.display.authority) // GTK is busy, so Xvfb is left to end with this process
	}
}

// EndLoop ends the loop that RunWindow is running. Call it once.
func EndLoop() { post(func() { C.ph_end_loop() }) }

// SandboxProblem says why pages run without WebKit's sandbox, or is empty if they have it.
func (e *Engine) SandboxProblem() string { return e.sandboxProblem() }

// WebKit aborts the whole process when its sandbox fails to start, so the same namespaces are tried beforehand.
func probeSandbox() string {
	for _, tool := range []string{"/usr/bin/bwrap", "/usr/bin/xdg-dbus-proxy"} {
		if _, err := os.Stat(tool); err != nil {
			return tool + " is not installed"
		}
	}
	probe := exec.Command("/usr/bin/bwrap", "--unshare-uts", "--unshare-pid", "--unshare-net",
		"--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/true")
	probe.Env = []string{}
	if output, err := probe.CombinedOutput(); err != nil {
		return fmt.Sprintf("bubblewrap cannot start here (%s)", strings.TrimSpace(string(output)+" "+err.Error()))
	}
	return ""
}

// Version is that of the WebKitGTK in use.
func Version() string {
	return fmt.Sprintf("%d.%d.%d", C.webkit_get_major_version(), C.webkit_get_minor_version(), C.webkit_get_micro_version())
}

// ClipboardImage returns the clipboard's picture as PNG, or nil if it holds none.
func (e *Engine) ClipboardImage() ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	picture, err := await(ctx, surfaceImage, func(call C.uintptr_t) error {
		C.ph_clipboard_image(call)
		return nil
	})
	if err != nil || picture == nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	return encoded.Bytes(), err
}
