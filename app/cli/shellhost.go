package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"porthole/app/control"
	"porthole/app/engines"
	"porthole/app/home"
	"porthole/app/workspace"
	"porthole/internal/process"
)

// startShellHost starts the process that keeps contexts between calls. It serves every project, so it gets no secrets.
func startShellHost(ctx context.Context, dirs home.Dirs) error {
	return startHost(ctx, dirs, control.Shell(dirs.Runtime), process.WithoutSecrets(os.Environ()), "browser-host")
}

// startHost runs the porthole command that serves a socket. Unlike other children it must outlive us.
func startHost(ctx context.Context, dirs home.Dirs, socket control.Socket, env []string, args ...string) error {
	ctx, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	ready := make(chan error, 2)
	if err := socket.Watch(ctx, sync.OnceFunc(func() { ready <- nil })); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dirs.Cache, args[0]+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	host := exec.Command(self, args...)
	host.Env, host.Stderr = env, log
	host.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := host.Start(); err != nil {
		return fmt.Errorf("cannot start the windowless browser: %w", err)
	}
	// It ends at once, and without an error, if another call's host came first.
	go func() { ready <- host.Wait() }()
	select {
	case err = <-ready:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("the windowless browser did not start (%w); see %s", err, log.Name())
	}
	return nil
}

type shellHostCmd struct{}

func (shellHostCmd) Run(ctx context.Context) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	listener, err := control.Shell(dirs.Runtime).ListenOrCall(ctx, control.Request{Op: control.OpPing})
	if listener == nil {
		return err
	}
	defer engines.Stop()
	ctx, quit := context.WithCancel(ctx)
	host := &shellHost{dirs: dirs, contexts: map[contextKey]*workspace.Private{}, quit: quit, idle: time.AfterFunc(workspace.IdleLimit, quit)}
	listener.Serve(host.handle)
	<-ctx.Done()
	listener.Close()
	for _, thread := range host.contexts {
		thread.Close()
	}
	return nil
}

type contextKey struct{ projectDir, name string }

// shellHost keeps a private thread for each context. It quits when the last is closed, or all have long been idle.
type shellHost struct {
	dirs home.Dirs
	quit func()
	idle *time.Timer

	mu       sync.Mutex
	contexts map[contextKey]*workspace.Private
	callers  int
}

func (h *shellHost) handle(_ context.Context, request control.Request) (control.Response, control.Session, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := contextKey{request.Dir, request.Context}
	thread := h.contexts[key]
	switch request.Op {
	case control.OpPing:
		if thread == nil {
			return control.Response{}, nil, nil
		}
		return control.Response{Thread: key.name}, nil, nil
	case control.OpClose:
		delete(h.contexts, key)
		if thread != nil {
			thread.Close()
		}
		return control.Response{}, func(context.Context, io.ReadWriter) { h.quitIfEmpty() }, nil
	case control.OpJoin:
		asked := engines.Name(request.Engine)
		if thread != nil && asked != "" && asked != thread.Engine() {
			return control.Response{}, nil, fmt.Errorf("the context %q is in %s: close it, or name another with --context", key.name, thread.Engine().Title())
		}
		if thread == nil {
			var err error
			if thread, err = newPrivate(h.dirs, key.projectDir, asked); err != nil {
				return control.Response{}, nil, err
			}
			h.contexts[key] = thread
		}
		thread.Gateway.SetFullAccess(request.FullAccess)
		h.callers++
		h.idle.Stop()
		return control.Response{Thread: key.name}, func(ctx context.Context, conn io.ReadWriter) { h.serve(ctx, thread, conn) }, nil
	default:
		return control.Response{}, nil, control.UnknownOp(request.Op)
	}
}

func (h *shellHost) serve(ctx context.Context, thread *workspace.Private, conn io.ReadWriter) {
	if err := thread.Gateway.Serve(ctx, conn, conn); err != nil {
		slog.Debug("a shell's connection broke", "error", err)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.callers--; h.callers == 0 {
		h.idle.Reset(workspace.IdleLimit)
		if engines.Failure() != nil {
			h.quit() // this caller has been told why, and the next one starts a new host
		}
	}
}

func (h *shellHost) quitIfEmpty() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.contexts) == 0 {
		h.quit()
	}
}
