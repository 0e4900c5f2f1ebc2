// Package leaktest fails a package whose tests leave a goroutine or a process behind.
package leaktest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"go.uber.org/goleak"
)

// patience is how long what has been told to end may take on a busy machine.
const patience = 30 * time.Second

// Kept names what is meant to last as long as the process.
type Kept struct {
	Functions []string // a goroutine that is inside one of these, such as "porthole/app/x.(*T).loop"
	Programs  []string // a child process of this name
}

// Main is the whole TestMain of a package that keeps nothing.
func Main(m *testing.M) { os.Exit(Run(m.Run, Kept{})) }

// Run runs the tests and returns the exit status. A test that failed may have left anything, so then nothing is checked.
func Run(tests func() int, kept Kept) int {
	if err := run(tests, kept, patience); err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

func run(tests func() int, kept Kept, patience time.Duration) error {
	if err := adoptOrphans(); err != nil {
		return err
	}
	ignored := []goleak.Option{goleak.IgnoreCurrent()}
	// An idle connection is its pool's, and ends with its server.
	for _, function := range append(kept.Functions, "net/http.(*persistConn).readLoop", "net/http.(*persistConn).writeLoop") {
		ignored = append(ignored, goleak.IgnoreAnyFunction(function))
	}
	if code := tests(); code != 0 {
		return fmt.Errorf("exit status %d", code)
	}
	for deadline := time.Now().Add(patience); ; <-time.After(50 * time.Millisecond) {
		leaks := errors.Join(goleak.Find(ignored...), findProcesses(kept.Programs))
		if leaks == nil {
			return nil
		} else if time.Now().After(deadline) {
			return fmt.Errorf("FAIL: the tests passed, but did not end all that they started:\n%w", leaks)
		}
	}
}

// findProcesses needs to look only at children, since a process whose parent has ended becomes one.
func findProcesses(kept []string) error {
	children, err := (&process.Process{Pid: int32(os.Getpid())}).Children()
	for _, child := range children {
		name, _ := child.Name()
		// A process that has ended has no command line.
		if line, _ := child.CmdlineSlice(); len(line) > 0 && !slices.Contains(kept, name) {
			err = errors.Join(err, fmt.Errorf("process %d still runs: %.200s", child.Pid, strings.Join(line, " ")))
		}
	}
	return err
}
