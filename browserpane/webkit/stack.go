package webkit

import "runtime"

// withStackRoom runs GTK's loop so that its callbacks, which share the caller's stack, have plenty of it free.
//
// JavaScriptCore's garbage collector sends this thread a signal whose handler runs on the goroutine's stack. That needs
// over 3 KB, and Go may have left under 1 KB, so other memory would be overwritten. The 65 KB array makes Go grow the
// stack to 128 KB and keep it so: Go never shrinks a stack of which a quarter is in use.
//
//go:noinline
func withStackRoom(loop func()) {
	var ballast [65 << 10]byte
	loop()
	runtime.KeepAlive(&ballast)
}
