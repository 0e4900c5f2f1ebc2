package transport

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/internal/panics"
	"porthole/internal/text"
)

// ServeLines speaks MCP to one client, a message a line, until it leaves or ctx ends. A malformed line gets an error,
// where the SDK alone would hang up.
func ServeLines(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	replies := &lineWriter{out: out}
	checked, feed := io.Pipe()
	defer checked.Close()
	// The SDK waits for calls and questions under way, and ends them only when its input ends.
	defer context.AfterFunc(ctx, func() { feed.Close() })()
	go func() {
		feed.CloseWithError(panics.Catch("reading MCP", func() error { return passMessages(in, feed, replies) }))
	}()
	err := server.Run(ctx, &mcp.IOTransport{Reader: checked, Writer: replies})
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		return nil
	}
	return err
}

func passMessages(in io.Reader, to, replies io.Writer) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, tooLong, readErr := readLine(lines)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		var err error
		switch {
		case tooLong:
			err = refuseLine(replies, nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d MB", MaxMessageBytes>>20))
		case len(line) == 0:
		case !json.Valid(line):
			err = refuseLine(replies, nil, jsonrpc.CodeParseError, "the line is not JSON; send one whole message a line")
		default:
			if _, invalid := jsonrpc.DecodeMessage(line); invalid != nil {
				err = refuseLine(replies, line, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message: "+text.Clip(invalid.Error(), 200))
			} else {
				_, err = to.Write(append(line, '\n'))
			}
		}
		if err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine reads to the end of a line, but keeps none of one that is over the limit.
func readLine(from *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		part, err := from.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(part) > MaxMessageBytes; tooLong {
			line = nil
		} else {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

func refuseLine(replies io.Writer, line []byte, code int64, message string) error {
	var request struct {
		ID any `json:"id"`
	}
	_ = json.Unmarshal(line, &request) // without a readable id, the answer's is null
	switch request.ID.(type) {
	case string, float64:
	default:
		request.ID = nil
	}
	return json.NewEncoder(replies).Encode(map[string]any{
		"jsonrpc": "2.0", "id": request.ID, "error": jsonrpc.Error{Code: code, Message: message},
	})
}

// lineWriter keeps two writers from mixing their lines. It never closes out.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (w *lineWriter) Close() error { return nil }
