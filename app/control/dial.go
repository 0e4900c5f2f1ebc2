package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// ErrNotRunning means that nothing listens on the socket.
var ErrNotRunning = errors.New("Porthole is not running")

// Open sends a request and keeps the connection.
func (s Socket) Open(ctx context.Context, request Request) (*Conn, Response, error) {
	var conn *Conn
	err := s.withAddress(func(address string) error {
		raw, err := new(net.Dialer).DialContext(ctx, "unix", address)
		conn = newConn(raw)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, Response{}, ErrNotRunning
	} else if err != nil {
		return nil, Response{}, fmt.Errorf("cannot reach Porthole at %s: %w", s.path(), err)
	}

	defer context.AfterFunc(ctx, func() { conn.Close() })()
	var response Response
	if err = conn.send(request); err == nil {
		err = conn.receive(&response)
	}
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err != nil:
		err = fmt.Errorf("Porthole did not answer: %w", err)
	case response.Error != "":
		err = errors.New(response.Error)
	default:
		return conn, response, nil
	}
	conn.Close()
	return nil, Response{}, err
}

// Call sends a request and waits for its response.
func (s Socket) Call(ctx context.Context, request Request) (Response, error) {
	conn, response, err := s.Open(ctx, request)
	if err == nil {
		conn.Close()
	}
	return response, err
}

// Watch calls appeared each time that a listener takes the socket, until ctx ends.
func (s Socket) Watch(ctx context.Context, appeared func()) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if err := watcher.Add(s.dir); err != nil {
		watcher.Close()
		return err
	}
	go func() {
		defer watcher.Close()
		for {
			select {
			case event := <-watcher.Events:
				if event.Name == s.path() && event.Has(fsnotify.Create) {
					appeared()
				}
			case err := <-watcher.Errors:
				slog.Debug("file events were lost, and the socket's may be among them", "error", err)
				appeared()
			case <-ctx.Done():
				return
			}
		}
	}()
	return nil
}
