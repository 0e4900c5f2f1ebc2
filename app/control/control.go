// Package control is the Unix socket through which porthole commands reach a running Porthole. It lies in a folder
// that only its user can enter, and no web page can open it.
//
// A connection starts with one Request and one Response, each a line of JSON. After OpJoin it goes on as MCP.
package control

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
)

// Op is what a request asks for.
type Op string

const (
	OpPing      Op = "ping"
	OpOpen      Op = "open"       // raise the window, on Dir if given
	OpJoin      Op = "join"       // use a terminal thread's tools for as long as the connection lasts
	OpClose     Op = "close"      // end a shell context
	OpTurnStart Op = "turn-start" // an outside agent's turn begins
	OpTurnEnd   Op = "turn-end"
	OpBaseline  Op = "baseline" // wait for the baseline of a turn that is followed without the app
	OpYield     Op = "yield"    // end the walk with which that process would put data back under the caller
	OpReport    Op = "report"   // take the whole of a report that it had to shorten
)

// Request is the first line of a connection.
type Request struct {
	Op  Op     `json:"op"`
	Dir string `json:"dir,omitempty"`
	// Client is the MCP client's name.
	Client string `json:"client,omitempty"`
	// Context names a shell context, which keeps its thread between connections.
	Context string `json:"context,omitempty"`
	// Thread is the thread that this caller had before the app restarted.
	Thread string `json:"thread,omitempty"`
	// Session is the id that an outside agent gives its hooks.
	Session string `json:"session,omitempty"`
	// Ancestors are the caller's parent processes, nearest first. They tell two agents in one folder apart.
	Ancestors []int  `json:"ancestors,omitempty"`
	Prompt    string `json:"prompt,omitempty"`
	// Event is the same for two hooks that one event started, of which only the first counts.
	Event string `json:"event,omitempty"`
	// Aborted ends a turn that was cut short.
	Aborted bool `json:"aborted,omitempty"`
	// KeepInbox asks for only a preview of the inbox, since the caller may fail to deliver it.
	KeepInbox bool `json:"keepInbox,omitempty"`
	// FullAccess counts only for a private browser. The app ignores it.
	FullAccess bool `json:"fullAccess,omitempty"`
	// Engine is the one that a shell context must be in, or "" for any.
	Engine string `json:"engine,omitempty"`
	// UnderWay asks the process that follows turns without the app to take a hook only if it has that hook's turn.
	UnderWay bool `json:"underWay,omitempty"`
	// Environment is a digest of the hook's. That process gives way to a new one when it has another.
	Environment string `json:"environment,omitempty"`
}

// Response answers a Request.
type Response struct {
	Error  string `json:"error,omitempty"`
	Thread string `json:"thread,omitempty"`
	// Text is the inbox at the start of a turn, and what failed at its end.
	Text string `json:"text,omitempty"`
	// Notice is for the person, at the end of a turn.
	Notice string `json:"notice,omitempty"`
}

// Socket is one named socket in Porthole's runtime folder.
type Socket struct{ dir, name string }

// App is the window's socket.
func App(runtimeDir string) Socket { return Socket{runtimeDir, "app.sock"} }

// Shell is the socket of the windowless browser that keeps the contexts of `porthole browser`.
func Shell(runtimeDir string) Socket { return Socket{runtimeDir, "shell.sock"} }

// Turns is the socket of the process that follows the turns in one folder while there is no app.
func Turns(runtimeDir, projectDir string) Socket {
	return Socket{runtimeDir, fmt.Sprintf("turns-%.6x.sock", sha256.Sum256([]byte(projectDir)))}
}

func (s Socket) path() string { return filepath.Join(s.dir, s.name) }

// Conn is a connection whose opening lines have been read.
type Conn struct {
	net.Conn
	buffered *bufio.Reader
}

func newConn(conn net.Conn) *Conn { return &Conn{conn, bufio.NewReader(conn)} }

func (c *Conn) Read(p []byte) (int, error) { return c.buffered.Read(p) }

// maxLine bounds the opening lines, which may carry a prompt or an inbox.
const maxLine = 16 << 20

func (c *Conn) receive(into any) error {
	var line []byte
	for len(line) <= maxLine {
		part, err := c.buffered.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case err == nil:
			return json.Unmarshal(line, into)
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
	return fmt.Errorf("the message is over the limit of %d MB", maxLine>>20)
}

func (c *Conn) send(message any) error { return json.NewEncoder(c.Conn).Encode(message) }
