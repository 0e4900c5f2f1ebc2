package webkit_test

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"porthole/browserpane/engine"
	"porthole/browserpane/engine/enginetest"
	"porthole/browserpane/webkit"
)

func TestEngine(t *testing.T) {
	e, err := webkit.StartWindowless()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	enginetest.Run(t, e)
	if problem := e.SandboxProblem(); pagesAreSandboxed(t) != (problem == "") {
		t.Errorf("the sandbox is not as reported (%q)", problem)
	}
	t.Run("calls keep none of their arguments", func(t *testing.T) { testCallsLeakNothing(t, e) })
	t.Run("callbacks have room for a signal's frame", webkit.CheckStackRoom)
}

func testCallsLeakNothing(t *testing.T, e *webkit.Engine) {
	session, err := e.NewSession(engine.SessionOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	view, err := session.NewView(engine.ViewOptions{Observer: engine.NoObserver{}, Size: image.Pt(100, 100)})
	if err != nil {
		t.Fatal(err)
	}
	defer view.Close()
	megabyte := strings.Repeat("x", 1<<20)
	residentAfter := func(calls int) int {
		for range calls {
			if length, err := view.Call(t.Context(), `return String(arg.length)`, megabyte); length != "1048576" {
				t.Fatalf("the page got %q characters: %v", length, err)
			}
		}
		memory, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
		if err != nil {
			t.Fatal(err)
		}
		return int(memory.RSS >> 20)
	}
	if before, after := residentAfter(10), residentAfter(150); after-before > 75 {
		t.Errorf("150 calls of 1 MB took the process from %d to %d MB", before, after)
	}
}

// pagesAreSandboxed reports whether this process's page runs in another PID namespace, as the sandbox has it do.
func pagesAreSandboxed(t *testing.T) bool {
	own, _ := os.Readlink("/proc/self/ns/pid")
	for family := []*process.Process{{Pid: int32(os.Getpid())}}; len(family) > 0; family = family[1:] {
		children, _ := family[0].Children()
		family = append(family, children...)
		if name, _ := family[0].Name(); strings.HasPrefix(name, "WebKitWebProc") {
			theirs, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/pid", family[0].Pid))
			return theirs != own
		}
	}
	t.Fatal("there is no page process")
	return false
}
