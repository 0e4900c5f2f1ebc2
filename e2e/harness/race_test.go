//go:build race

package harness

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// complaints stands in for a test that is meant to fail.
type complaints struct {
	testing.TB
	text *strings.Builder
}

func (c complaints) Errorf(format string, args ...any) { fmt.Fprintf(c.text, format, args...) }

func TestARaceInAChildProcessFailsTheTest(t *testing.T) {
	if os.Getenv("BE_THE_CHILD") != "" {
		count, done := 0, make(chan struct{})
		go func() { count++; close(done) }()
		count++
		<-done
		return
	}
	var reported strings.Builder
	t.Run("parent", func(parent *testing.T) {
		child := exec.Command(os.Args[0], "-test.run="+t.Name())
		child.Env = []string{"BE_THE_CHILD=1", watchForRaces(complaints{parent, &reported})}
		_ = child.Run() // as in a test that does not look at how its child ended
	})
	if !RaceDetector() || !strings.Contains(reported.String(), "DATA RACE") {
		t.Errorf("the detector is on: %v. Reported: %q", RaceDetector(), &reported)
	}
}
