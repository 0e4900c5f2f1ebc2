package control

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"porthole/app/project/projecttest"
)

func listen(t *testing.T, socket Socket, handle Handler) *Listener {
	t.Helper()
	listener, err := socket.Listen()
	if err != nil {
		t.Fatal(err)
	}
	listener.Serve(handle)
	t.Cleanup(listener.Close)
	return listener
}

func echoDir(_ context.Context, request Request) (Response, Session, error) {
	return Response{Text: request.Dir}, nil, nil
}

func TestOnePrivateSocketAtAnyDepth(t *testing.T) {
	socket := App(filepath.Join(t.TempDir(), strings.Repeat("deep", 40)))
	if _, err := socket.Call(t.Context(), Request{Op: OpPing}); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("before any listener: %v", err)
	}
	first := listen(t, socket, echoDir)
	if response, err := socket.Call(t.Context(), Request{Op: OpOpen, Dir: "/a\nb"}); err != nil || response.Text != "/a\nb" {
		t.Fatalf("got %+v, %v", response, err)
	}
	if info, err := os.Stat(socket.path()); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the socket is %v, %v", info, err)
	}
	if _, err := socket.Listen(); !errors.Is(err, ErrTaken) {
		t.Fatalf("a second listener got %v", err)
	}
	first.Close()
	listen(t, socket, echoDir)
}

func TestSocketOfACrashedProcessIsReplacedAndAnnounced(t *testing.T) {
	socket := App(t.TempDir())
	crashed, err := socket.Listen()
	if err != nil {
		t.Fatal(err)
	}
	crashed.listener.Close()
	crashed.lock.Close()
	if _, err := socket.Call(t.Context(), Request{Op: OpPing}); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("a dead socket gave %v", err)
	}

	answers := make(chan error, 1)
	if err := socket.Watch(t.Context(), func() {
		_, err := socket.Call(t.Context(), Request{Op: OpPing})
		answers <- err
	}); err != nil {
		t.Fatal(err)
	}
	listen(t, socket, echoDir)
	if err := <-answers; err != nil {
		t.Fatalf("the socket was announced before it worked: %v", err)
	}
}

func TestHandlerEndsWhenItsCallerGivesUp(t *testing.T) {
	socket := App(t.TempDir())
	ctx, giveUp := context.WithCancel(t.Context())
	ended := make(chan struct{})
	listen(t, socket, func(ctx context.Context, _ Request) (Response, Session, error) {
		giveUp()
		<-ctx.Done()
		close(ended)
		return Response{}, nil, ctx.Err()
	})
	if _, err := socket.Call(ctx, Request{Op: OpTurnEnd}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	<-ended
}

func TestJoinKeepsTheConnection(t *testing.T) {
	socket := Shell(t.TempDir())
	listen(t, socket, func(context.Context, Request) (Response, Session, error) {
		return Response{Thread: "t1"}, func(_ context.Context, conn io.ReadWriter) { _, _ = io.WriteString(conn, "after") }, nil
	})
	conn, response, err := socket.Open(t.Context(), Request{Op: OpJoin})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if rest, _ := io.ReadAll(conn); response.Thread != "t1" || string(rest) != "after" {
		t.Fatalf("got %+v, then %q", response, rest)
	}
}

func TestCommandsAreTakenAgainAfterAFailureToAccept(t *testing.T) {
	socket := App(t.TempDir())
	listener, err := socket.Listen()
	projecttest.Must(t, err)
	defer listener.Close()
	logged, warnings := io.Pipe()
	log.SetOutput(warnings)
	defer log.SetOutput(os.Stderr)
	projecttest.Must(t, listener.listener.SetDeadline(time.Now()))
	listener.Serve(echoDir)
	_, err = logged.Read(make([]byte, 1))
	projecttest.Must(t, errors.Join(err, logged.Close(), listener.listener.SetDeadline(time.Time{})))
	_, err = socket.Call(t.Context(), Request{Op: OpPing})
	projecttest.Must(t, err)
}
