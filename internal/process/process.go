// Package process is the one way in which Porthole starts another program. It guarantees that the program
//
//   - runs in a process group of its own, and ending it ends what it started;
//   - ends when Porthole does, even if Porthole is killed;
//   - inherits no PORTHOLE_SECRET_* variable.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	secretPrefix = "PORTHOLE_SECRET_"

	// grace is how long a program may take to end by itself once it has been asked to.
	grace = 3 * time.Second

	// The warden leads the group, so the group's id cannot be reused while we may still signal it. Its input closes
	// only when Porthole is gone. Pdeathsig would reach the first child alone, and follows a thread, not the process.
	wardenScript = `trap '' TERM INT HUP; echo; read -r _; kill -TERM 0; sleep 2; kill -KILL 0`
)

// A Process is a running program together with everything that it started.
type Process struct {
	cmd      *exec.Cmd
	warden   *exec.Cmd
	lifeline io.Closer
	ending   sync.Once
	done     chan struct{}
	err      error
}

// Shell returns the command that runs line through sh in dir.
func Shell(dir, line string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Dir = dir
	return cmd
}

// WithoutSecrets returns env without the PORTHOLE_SECRET_* variables.
func WithoutSecrets(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(v string) bool { return strings.HasPrefix(v, secretPrefix) })
}

// Start starts cmd and waits for it in the background. To read its output as a stream, give it an [os.Pipe]:
// the pipes of [exec.Cmd.StdoutPipe] close as soon as the program exits.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, done: make(chan struct{})}
	if err := p.startWarden(); err != nil {
		return nil, fmt.Errorf("cannot prepare a process group: %w", err)
	}
	cmd.Env = WithoutSecrets(cmd.Environ())
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, p.Group()
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = time.Second // a program left in the background may hold the output open
	}
	if err := cmd.Start(); err != nil {
		p.end()
		return nil, err
	}
	go func() {
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
		p.end()
		close(p.done)
	}()
	return p, nil
}

// Run starts cmd and waits for it. When ctx ends first, it stops the program and returns the context's cause.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	p, err := Start(cmd)
	if err != nil {
		return err
	}
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		p.Stop()
		return context.Cause(ctx)
	}
}

func (p *Process) startWarden() error {
	p.warden = Shell("/", wardenScript)
	p.warden.Env = []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}
	p.warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	armed, err := p.warden.StdoutPipe()
	if err != nil {
		return err
	}
	if p.lifeline, err = p.warden.StdinPipe(); err != nil {
		return err
	}
	if err := p.warden.Start(); err != nil {
		return err
	}
	if _, err := armed.Read(make([]byte, 1)); err != nil {
		p.end()
		return err
	}
	return nil
}

// Group returns the id of the program's process group.
func (p *Process) Group() int { return p.warden.Process.Pid }

// Members returns the ids of the program and of all that it started and that still runs.
func (p *Process) Members() []int {
	var ids []int
	for _, m := range members(p.Group()) {
		ids = append(ids, m.pid)
	}
	return ids
}

// Done is closed once the program and all that it started have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits until [Process.Done] and returns how the program ended, as [exec.Cmd.Wait] does.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop asks the program and all that it started to end, kills what is left after three seconds, and waits.
func (p *Process) Stop() {
	p.end()
	<-p.done
}

func (p *Process) end() {
	p.ending.Do(func() {
		left := members(p.Group())
		for _, m := range left {
			m.signal(syscall.SIGTERM)
		}
		awaitExit(left, grace)
		left = append(left, members(p.Group())...)
		_ = syscall.Kill(-p.Group(), syscall.SIGKILL)
		for _, m := range left {
			m.signal(syscall.SIGKILL)
		}
		awaitExit(left, grace)
		_ = p.lifeline.Close()
		_ = p.warden.Wait()
	})
}
