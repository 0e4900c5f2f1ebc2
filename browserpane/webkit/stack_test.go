package webkit

import (
	"runtime"
	"testing"
	"unsafe"
)

//go:noinline
func useStack() {
	var frame [32 << 10]byte
	runtime.KeepAlive(&frame)
}

// CheckStackRoom fails unless a callback from GTK can take 32 KB of stack without Go having to move it.
func CheckStackRoom(t *testing.T) {
	moved := make(chan bool)
	post(func() {
		for range 8 {
			runtime.GC() // each may halve the stack
		}
		var local byte
		before := uintptr(unsafe.Pointer(&local))
		useStack()
		moved <- before != uintptr(unsafe.Pointer(&local))
	})
	if <-moved {
		t.Error("the stack had to grow")
	}
}
