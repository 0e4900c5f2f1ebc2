package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"porthole/app/control"
	"porthole/app/engines"
	"porthole/app/home"
	"porthole/app/project/devserver"
	"porthole/app/threads/terminal"
	"porthole/app/version"
	"porthole/app/workspace"
)

const (
	// longestTurn is how long a turn is waited for that may have been abandoned, since not every agent says so.
	longestTurn = 4 * time.Hour
	// wrapperExit is how long a program such as npx, which passes for the agent, may outlive the hook that it ran.
	wrapperExit = time.Second
	// baselineWait stays below the minute after which some agents give up on a tool.
	baselineWait = 45 * time.Second
)

// turnHostCmd follows the turns in one folder while there is no app. Unlike the browser host it serves one project,
// because that project's checks and journeys need its agent's environment.
type turnHostCmd struct {
	Dir         string `arg:""`
	Environment string `arg:""`
}

func (c turnHostCmd) Run(ctx context.Context) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	listener, err := control.Turns(dirs.Runtime, c.Dir).ListenOrCall(ctx, control.Request{Op: control.OpPing})
	if listener == nil {
		return err
	}
	defer engines.Stop()
	shared := newHost(dirs, devserver.Options{})
	defer shared.Servers.Close()
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	host := &turnHost{turnHostCmd: c, follower: shared.Follow(c.Dir, windowless(engines.First(c.Dir))), quit: quit, used: time.Now()}
	host.hooks = terminal.NewWindowless(c.Dir, host.follower)
	listener.Serve(host.handle)
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for ctx.Err() == nil && !listener.Lost() && !host.folderIsGone() && !host.retireIfUnused() {
		select {
		case <-tick.C:
		case <-ctx.Done():
		}
	}
	listener.Close()
	host.follower.Close()
	return nil
}

type turnHost struct {
	turnHostCmd
	follower *workspace.Follower
	hooks    *terminal.Windowless
	quit     func()

	mu      sync.Mutex
	used    time.Time
	hooked  bool // it has had a hook
	watched bool // it has seen an agent outlive its hook, so it can tell when they have gone
	running int  // hooks
	retired bool
}

func (h *turnHost) handle(ctx context.Context, request control.Request) (response control.Response, _ control.Session, err error) {
	switch request.Op {
	case control.OpPing:
	case control.OpClose:
		return response, h.leave, nil
	case control.OpYield:
		h.follower.Yield()
	case control.OpReport:
		response.Text = h.hooks.TakeReport(request)
	case control.OpBaseline:
		if inTurn, _ := h.hooks.State(); inTurn {
			response.Thread = h.Dir
		}
		h.follower.Yield()
		select {
		case <-h.follower.Walked():
		case <-time.After(baselineWait):
		case <-ctx.Done():
		}
	case control.OpTurnStart, control.OpTurnEnd:
		if !h.admit(request) {
			return response, h.leave, nil
		}
		defer h.hookEnded()
		response, err = h.hooks.Hook(ctx, request)
	default:
		err = control.UnknownOp(request.Op)
	}
	return response, nil, err
}

// leave keeps the caller's connection until the socket is free for another host.
func (h *turnHost) leave(ctx context.Context, _ io.ReadWriter) {
	h.follower.Yield()
	h.quit()
	<-ctx.Done()
}

// admit is false if a new host should take the hook: one with the hook's environment, or with a working engine.
func (h *turnHost) admit(request control.Request) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if request.Op == control.OpTurnStart && !request.UnderWay && h.hooked && h.running == 0 {
		h.retired = h.retired || engines.Failure() != nil || request.Environment != h.Environment && !h.hooks.Needed(request)
	}
	if !h.retired {
		h.running++
		h.hooked = h.hooked || !request.UnderWay
	}
	return !h.retired
}

func (h *turnHost) hookEnded() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.running, h.used = h.running-1, time.Now()
}

func (h *turnHost) folderIsGone() bool {
	_, err := os.Stat(h.Dir)
	return err != nil
}

// retireIfUnused reports whether the host is to quit: it has nothing to do, and its agents have gone or are long idle.
// A turn that it leaves is on disk, and is tested with the next one.
func (h *turnHost) retireIfUnused() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	inTurn, alive := h.hooks.State()
	h.watched = h.watched || alive && h.running == 0 && time.Since(h.used) > wrapperExit
	select {
	case <-h.follower.Walked():
	default:
		return false
	}
	limit := workspace.IdleLimit
	switch {
	case !alive && h.hooked && (!inTurn || h.watched):
		limit = 0
	case alive && inTurn:
		limit = longestTurn
	}
	h.retired = h.retired || h.running == 0 && time.Since(h.used) > limit
	return h.retired
}

// A turnHostClient talks to the host of the folder dir.
type turnHostClient struct {
	socket control.Socket
	dir    string
}

// continueTurn sends a hook whose turn began with the host, and so stays there even if the app has started since.
func (c turnHostClient) continueTurn(ctx context.Context, request control.Request) (_ control.Response, taken bool, _ error) {
	request.UnderWay = true
	response, err := c.socket.Call(ctx, request)
	// If the host died meanwhile, a new one takes the turn up.
	return response, err == nil && response.Thread != "" || ctx.Err() != nil, err
}

// send gives a hook to the host, which it starts if need be.
func (c turnHostClient) send(ctx context.Context, dirs home.Dirs, request control.Request) (control.Response, error) {
	request.Environment = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, version.Number, slices.Sorted(slices.Values(os.Environ())))))
	conn, response, err := c.socket.Open(ctx, request)
	if err == nil {
		defer conn.Close()
		if response.Thread != "" {
			return response, nil
		}
		_, _ = io.Copy(io.Discard, conn) // it is leaving
	} else if _, pingErr := c.socket.Call(ctx, control.Request{Op: control.OpPing}); !errors.Is(pingErr, control.ErrNotRunning) {
		return response, err
	}
	if err := startHost(ctx, dirs, c.socket, os.Environ(), "turn-host", c.dir, request.Environment); err != nil {
		return response, err
	}
	return c.socket.Call(ctx, request)
}

// stop returns once the host, if there is one, has put the data back and given up its socket.
func (c turnHostClient) stop(ctx context.Context) {
	if conn, _, err := c.socket.Open(ctx, control.Request{Op: control.OpClose}); err == nil {
		_, _ = io.Copy(io.Discard, conn)
		conn.Close()
	}
}

// ask gives the zero response if there is no host.
func (c turnHostClient) ask(op control.Op) control.Response {
	ctx, cancel := context.WithTimeout(context.Background(), 2*baselineWait)
	defer cancel()
	response, _ := c.socket.Call(ctx, control.Request{Op: op, Dir: c.dir, Ancestors: control.Ancestors()})
	return response
}

func (c turnHostClient) InTurn() bool { return c.ask(control.OpBaseline).Thread != "" }

func (c turnHostClient) TakeReport() string { return c.ask(control.OpReport).Text }

func (c turnHostClient) Yield() { c.ask(control.OpYield) }
