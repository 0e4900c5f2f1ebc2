package webkit

import "runtime"

// withStackRoom runs GTK's loop so that its callbacks, which share the caller's stack, have plenty of it free.
//
// JavaScriptCore's collector interrupts this thread with a signal that cannot use the alternate stack. The kernel then
// writes over 3 KB below the stack pointer, where Go may have left under 1 KB, and so into other memory. A frame
// just over 64 KB takes a stack of 128 KB, and Go does not shrink a stack of which a quarter is in use.
//
//go:noinline
func withStackRoom(loop func()) {
	var ballast [65 << 10]byte
	loop()
	runtime.KeepAlive(&ballast)
}
