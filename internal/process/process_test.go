package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// The test binary stands in for Porthole when a test needs to kill it.
func TestMain(m *testing.M) {
	if line := os.Getenv("START_AND_WAIT"); line != "" {
		cmd := Shell("/", line)
		cmd.Stdout = os.Stdout
		fmt.Println(Run(context.Background(), cmd))
		return
	}
	os.Exit(m.Run())
}

// printedProcess runs start and returns the process whose id cmd prints.
func printedProcess(t *testing.T, cmd *exec.Cmd, start func() error) member {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	cmd.Stdout = w
	if err := start(); err != nil {
		t.Fatal(err)
	}
	w.Close()
	var pid int
	if _, err := fmt.Fscan(r, &pid); err != nil {
		t.Fatal(err)
	}
	m, alive := look(pid)
	if !alive {
		t.Fatalf("process %d is not running", pid)
	}
	return m
}

func TestStopEndsDescendants(t *testing.T) {
	for name, line := range map[string]string{
		"grandchild":       `sleep 600 & echo $!; wait`,
		"left the group":   `setsid sh -c 'echo $$; exec sleep 600' & wait`,
		"ignores the hint": `trap '' TERM; sleep 600 & echo $!; wait`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var p *Process
			cmd := Shell("/", line)
			child := printedProcess(t, cmd, func() (err error) { p, err = Start(cmd); return err })
			p.Stop()
			if child.alive() {
				t.Error("still running after Stop")
			}
		})
	}
}

func TestEndsWhenPortholeIsKilled(t *testing.T) {
	porthole := exec.Command(os.Args[0])
	porthole.Env = append(os.Environ(), `START_AND_WAIT=sleep 600 & echo $!; wait`)
	child := printedProcess(t, porthole, porthole.Start)
	_ = porthole.Process.Kill()
	_ = porthole.Wait()
	if awaitExit([]member{child}, 30*time.Second); child.alive() {
		t.Error("the grandchild outlived Porthole")
	}
}

func TestSecretsAreNotInherited(t *testing.T) {
	t.Setenv("PORTHOLE_SECRET_PASSWORD", "hunter2")
	t.Setenv("ORDINARY", "kept")
	var out bytes.Buffer
	cmd := Shell("/", "env")
	cmd.Stdout = &out
	if err := Run(t.Context(), cmd); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "hunter2") || !strings.Contains(out.String(), "ORDINARY=kept") {
		t.Error("want ORDINARY and no secret in the environment")
	}
}

func TestRunReportsHowItEnded(t *testing.T) {
	var exit *exec.ExitError
	if err := Run(t.Context(), Shell("/", "exit 7")); !errors.As(err, &exit) || exit.ExitCode() != 7 {
		t.Errorf("got %v, want exit status 7", err)
	}
	if err := Run(t.Context(), exec.Command("/no/such/program")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v, want a missing file", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := Run(ctx, Shell("/", "sleep 600")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}
