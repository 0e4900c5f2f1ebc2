package webkit_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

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
