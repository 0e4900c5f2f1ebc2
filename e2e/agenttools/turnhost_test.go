package agenttools

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"porthole/app/project/projecttest"
	"porthole/e2e/harness"
)

func TestTheTurnHostEndsInMidTurn(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ gone, agent string }{{"agent", "sleep 5"}, {"project", "cat"}, {"socket", "cat"}} {
		t.Run("when its "+c.gone+" has gone", func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.porthole(0, "setup", "--agent", "gemini", "--yes")
			// timeout stands for the agent, as the first of the hook's ancestors that is no shell.
			agent := m.command("timeout", "600", "sh", "-c", `"$0" turn start </dev/null && echo started && `+c.agent, harness.Binary(t))
			input, err := agent.StdinPipe()
			projecttest.Must(t, err)
			output, err := agent.StdoutPipe()
			projecttest.Must(t, err)
			projecttest.Must(t, agent.Start())
			t.Cleanup(func() { _, _ = input.Close(), agent.Wait() })
			_, err = output.Read(make([]byte, 1))
			projecttest.Must(t, err)

			var host harness.Family
			for _, member := range harness.FamilyOf(os.Getpid()) {
				if line, _ := (&process.Process{Pid: int32(member.PID)}).Cmdline(); strings.Contains(line, "turn-host "+m.project) {
					host = harness.FamilyOf(member.PID)
				}
			}
			if len(host) == 0 {
				t.Fatal("no process follows the turn")
			}
			defer func() {
				if t.Failed() {
					_ = syscall.Kill(host[0].PID, syscall.SIGKILL)
				}
			}()
			switch c.gone {
			case "agent":
				projecttest.Must(t, agent.Wait())
			case "project":
				projecttest.Must(t, os.RemoveAll(m.project))
			case "socket":
				projecttest.Must(t, os.RemoveAll(filepath.Join(m.home, "run")))
			}
			host.AwaitEnd(t)
		})
	}
}
