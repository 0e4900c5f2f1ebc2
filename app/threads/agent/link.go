package agent

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/coder/acp-go-sdk"

	"porthole/internal/process"
)

const (
	maxUpdate  = 64 << 20
	maxRequest = 10<<20 - 2 // the SDK's own limit, less the line's end

	// exitWait lets a program that has closed its output finish exiting, so that its status can be reported.
	exitWait = time.Second
)

// link is an agent's process and the JSON-RPC connection to it.
type link struct {
	*acp.Connection
	process *process.Process
	input   *os.File
	log     tail
	// deaf is set once a write has failed, which can be the first sign that the agent has ended.
	deaf atomic.Bool

	// readEnded is closed when the agent's output ends or cannot be used; readErr then says which.
	readEnded chan struct{}
	readErr   error
}

// connect starts cmd. Updates reach onUpdate in order, and before any request or response that follows them.
func connect(cmd *exec.Cmd, onRequest acp.MethodHandler, onUpdate func(json.RawMessage)) (*link, error) {
	agentIn, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer agentIn.Close()
	output, agentOut, err := os.Pipe()
	if err != nil {
		input.Close()
		return nil, err
	}
	defer agentOut.Close()

	l := &link{input: input, readEnded: make(chan struct{})}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = agentIn, agentOut, &l.log
	if l.process, err = process.Start(cmd); err != nil {
		input.Close()
		output.Close()
		return nil, err
	}
	sdkIn, toSDK := io.Pipe()
	l.Connection = acp.NewConnection(onRequest, l, sdkIn)
	l.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		l.readErr = l.read(output, toSDK, onUpdate)
		close(l.readEnded)
		toSDK.Close()
		output.Close()
	}()
	return l, nil
}

func (l *link) Write(data []byte) (int, error) {
	n, err := l.input.Write(data)
	if err != nil {
		l.deaf.Store(true)
	}
	return n, err
}

func (l *link) outputEnded() bool {
	select {
	case <-l.readEnded:
		return true
	default:
		return false
	}
}

// read handles updates itself, which makes a fast agent wait. The SDK would queue them, and hang up at 1,024.
func (l *link) read(output io.Reader, toSDK io.Writer, onUpdate func(json.RawMessage)) error {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxUpdate)
	for lines.Scan() {
		var message struct {
			ID     json.RawMessage `json:"id"`
			Method string          `json:"method"`
			Params struct {
				Update json.RawMessage `json:"update"`
			} `json:"params"`
		}
		line := lines.Bytes()
		err := json.Unmarshal(line, &message)
		switch {
		case message.ID != nil && len(line) > maxRequest:
			return errors.New("It sent a request or response of more than 10 MB.")
		case message.ID != nil:
			if _, err := fmt.Fprintf(toSDK, "%s\n", line); err != nil {
				return err
			}
		case err != nil:
			fmt.Fprintf(&l.log, "%s\n", line)
		case message.Method == acp.ClientMethodSessionUpdate:
			onUpdate(message.Params.Update)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("It sent a message of more than 64 MB.")
	}
	return lines.Err()
}

// ending explains why the agent can no longer be reached.
func (l *link) ending(name string) *Failure {
	failure := &Failure{Title: name + " stopped unexpectedly", Advice: "Retry starts it again, with the conversation so far."}
	if l.outputEnded() && l.readErr != nil {
		l.close()
		failure.Output = l.readErr.Error()
		return failure
	}
	select {
	case <-l.process.Done():
	case <-time.After(exitWait):
	}
	l.close()
	if err := l.process.Wait(); err != nil {
		fmt.Fprintf(&l.log, "\n%v", err)
	}
	failure.Output = l.log.String()
	return failure
}

// close ends the agent and all that it started.
func (l *link) close() {
	l.input.Close()
	l.process.Stop()
}
