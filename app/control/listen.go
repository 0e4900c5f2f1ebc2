package control

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"porthole/internal/panics"
)

// ErrTaken means that another process holds the socket.
var ErrTaken = errors.New("Porthole is already running")

// Listener holds a socket. Callers that connect before Serve wait for it.
type Listener struct {
	socket   Socket
	lock     *flock.Flock
	listener *net.UnixListener
	file     os.FileInfo

	ctx      context.Context
	cancel   context.CancelFunc
	handlers sync.WaitGroup
	closing  sync.Once
}

// Listen takes the socket, replacing one that a crashed process left behind.
func (s Socket) Listen() (*Listener, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	l := &Listener{socket: s, lock: flock.New(s.path() + ".lock")}
	if held, err := l.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", l.lock.Path(), err)
	} else if !held {
		return nil, ErrTaken
	}
	if err := l.bind(); err != nil {
		l.lock.Close()
		return nil, fmt.Errorf("cannot listen on %s: %w", s.path(), err)
	}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l, nil
}

// ListenOrCall takes the socket or, if another process has it, sends that process the request and returns nil.
// A holder that is just starting or quitting does neither, so it tries again until that has passed.
func (s Socket) ListenOrCall(ctx context.Context, request Request) (*Listener, error) {
	retry := time.NewTicker(20 * time.Millisecond)
	defer retry.Stop()
	giveUp := time.After(30 * time.Second)
	for {
		listener, err := s.Listen()
		if !errors.Is(err, ErrTaken) {
			return listener, err
		}
		if _, err := s.Call(ctx, request); !errors.Is(err, ErrNotRunning) {
			return nil, err
		}
		select {
		case <-retry.C:
		case <-giveUp:
			return nil, fmt.Errorf("another Porthole holds %s.lock, but does not answer; end that process, then try again", s.path())
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// bind makes the socket under another name, so that it appears only once it is private and listening.
func (l *Listener) bind() error {
	draft := Socket{l.socket.dir, l.socket.name + ".new"}
	_ = os.Remove(draft.path()) // usually absent; binding reports anything else
	err := draft.withAddress(func(address string) (err error) {
		l.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
		return err
	})
	if err != nil {
		return err
	}
	l.listener.SetUnlinkOnClose(false)
	if err = os.Chmod(draft.path(), 0o600); err == nil {
		l.file, err = os.Stat(draft.path())
	}
	if err == nil {
		err = os.Rename(draft.path(), l.socket.path())
	}
	if err != nil {
		l.listener.Close()
	}
	return err
}

// Lost reports whether the socket has been deleted, as it is at logout, so that nobody can call any more.
func (l *Listener) Lost() bool {
	now, err := os.Stat(l.socket.path())
	return err != nil || !os.SameFile(now, l.file)
}

// A Handler answers a request. If it returns a Session, that gets the connection after the response.
type Handler func(ctx context.Context, request Request) (Response, Session, error)

// A Session uses a connection until it ends. It is always called, so it may release what the Handler took.
type Session func(ctx context.Context, conn io.ReadWriter)

const acceptRetry = 250 * time.Millisecond

// Serve answers requests in the background until Close.
func (l *Listener) Serve(handle Handler) {
	l.handlers.Go(func() {
		for {
			raw, err := l.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil { // out of file descriptors, say; giving up would leave every later command waiting
				slog.Warn("cannot take a command yet", "error", err)
				select {
				case <-time.After(acceptRetry):
				case <-l.ctx.Done():
				}
				continue
			}
			l.handlers.Go(func() { l.answer(newConn(raw), handle) })
		}
	})
}

func (l *Listener) answer(conn *Conn, handle Handler) {
	defer panics.Recover("a command's connection", nil)
	ctx, cancel := context.WithCancel(l.ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })

	var request Request
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	if err := conn.receive(&request); err != nil {
		_ = conn.send(Response{Error: "bad request: " + err.Error()})
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	if request.Op != OpJoin {
		// The caller has nothing more to send, so the end of its input means that it has given up.
		go func() {
			_, _ = io.Copy(io.Discard, conn)
			cancel()
		}()
	}
	var response Response
	var session Session
	err := panics.Catch(string(request.Op), func() (err error) {
		response, session, err = handle(ctx, request)
		return err
	})
	if err != nil {
		response = Response{Error: err.Error()}
	}
	_ = conn.send(response) // a caller that has gone ends the session at its first read
	if session != nil {
		session(ctx, conn)
	}
}

// Close gives up the socket, ends every connection and waits for their handlers.
func (l *Listener) Close() {
	l.closing.Do(func() {
		if !l.Lost() { // or else it may be another process's by now
			_ = os.Remove(l.socket.path()) // a socket left behind only refuses callers
		}
		l.listener.Close()
		l.cancel()
		l.handlers.Wait()
		l.lock.Close()
	})
}

// UnknownOp is the error for a request that a newer porthole command may send.
func UnknownOp(op Op) error {
	return fmt.Errorf("the running Porthole does not know %q; restart it", op)
}
