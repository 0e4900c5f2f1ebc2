package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// A Terminal is a program on a pseudo-terminal. It needs no warden: the system hangs up on it when Porthole ends,
// and a shell passes that on to its jobs.
type Terminal struct {
	// Reading gives the program's output, and fails once it has ended. Writing is typing.
	*os.File
	cmd  *exec.Cmd
	done chan struct{}
}

// StartInTerminal starts cmd in a session of its own.
func StartInTerminal(cmd *exec.Cmd, columns, rows uint16) (*Terminal, error) {
	cmd.Env = WithoutSecrets(cmd.Environ())
	opened, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	t := &Terminal{cmd: cmd, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // a shell ends with the status of its last command
		close(t.done)
	}()
	// Closing the library's own file would not end a read that waits.
	fd, err := unix.FcntlInt(opened.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, err
	}
	t.File = os.NewFile(uintptr(fd), opened.Name())
	return t, nil
}

// Resize tells the program of the terminal's new size.
func (t *Terminal) Resize(columns, rows uint16) error {
	raw, err := t.SyscallConn()
	if err != nil {
		return err
	}
	failure := raw.Control(func(fd uintptr) {
		err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: columns, Row: rows})
	})
	return errors.Join(failure, err)
}

// Stop hangs up, as closing a terminal's window does, and waits. A program that takes no notice is killed.
func (t *Terminal) Stop() {
	_ = t.Close()
	select {
	case <-t.done:
	case <-time.After(grace):
		_ = t.cmd.Process.Signal(syscall.SIGKILL)
		<-t.done
	}
}
