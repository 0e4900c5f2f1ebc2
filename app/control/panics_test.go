package control

import (
	"context"
	"io"
	"strings"
	"testing"
)

func TestAPanicFailsItsConnectionAlone(t *testing.T) {
	socket := App(t.TempDir())
	listen(t, socket, func(_ context.Context, request Request) (Response, Session, error) {
		if request.Op == OpOpen {
			panic("in the handler")
		}
		return Response{}, func(context.Context, io.ReadWriter) { panic("in the session") }, nil
	})
	if _, err := socket.Call(t.Context(), Request{Op: OpOpen}); err == nil || !strings.Contains(err.Error(), "in the handler") {
		t.Errorf("the caller got %v", err)
	}
	for range 2 {
		conn, _, err := socket.Open(t.Context(), Request{Op: OpJoin})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadAll(conn); err != nil {
			t.Errorf("the connection ended with %v", err)
		}
		conn.Close()
	}
}
