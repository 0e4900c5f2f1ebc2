package leaktest

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func tests(run func()) func() int { return func() int { run(); return 0 } }

func blockOn(release chan struct{}) { <-release }

func TestAGoroutineLeftBehindIsNamed(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	leak := tests(func() { go blockOn(release) })
	if err := run(leak, Kept{}, 0); !strings.Contains(fmt.Sprint(err), "leaktest.blockOn") {
		t.Errorf("got %v", err)
	}
	if err := run(leak, Kept{Functions: []string{"porthole/internal/leaktest.blockOn"}}, patience); err != nil {
		t.Errorf("one that is meant to last: %v", err)
	}
}

func TestAnOrphanLeftBehindIsNamed(t *testing.T) {
	var pid int
	err := run(tests(func() {
		out, err := exec.Command("sh", "-c", "setsid sleep 600 >/dev/null 2>&1 & echo $!").Output()
		if _, _ = fmt.Sscan(string(out), &pid); pid == 0 {
			t.Fatal(err)
		}
	}), Kept{}, 0)
	if !strings.Contains(fmt.Sprint(err), fmt.Sprintf("process %d still runs", pid)) {
		t.Errorf("got %v", err)
	}
	if err := run(tests(func() { _ = syscall.Kill(pid, syscall.SIGKILL) }), Kept{}, patience); err != nil {
		t.Errorf("after it has ended: %v", err)
	}
}
