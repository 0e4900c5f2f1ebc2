// Package chromium is the back end for an installed Chrome, Chromium or Edge, without a window. It guarantees that the
// browser
//
//   - is a new process with a temporary profile, and never the person's own;
//   - is spoken to over a pipe, so that no other program can drive it past the guards;
//   - makes no request of its own;
//   - keeps its sandbox, unless it runs as root, where it cannot;
//   - ends with Porthole, even if Porthole is killed.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"porthole/browserpane/engine"
)

// OldestVersion is the first that tells of a navigation before it begins.
const OldestVersion = 134

const startPatience = time.Minute

// An Engine is one running browser.
type Engine struct {
	conn    *conn
	program *program
	version browser.GetVersionResult
	alive   context.Context
	fail    context.CancelCauseFunc
	closing sync.Once

	// The rest is used only on the connection's loop.
	sessions map[cdp.BrowserContextID]*session
	views    map[target.SessionID]*view
	// frames holds the view of each frame. A main frame has the id of its target.
	frames    map[cdp.FrameID]*view
	downloads map[string]*download
}

// Start starts the browser at path, which [Find] gives.
func Start(path string) (*Engine, error) {
	program, err := launch(path)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	e := &Engine{
		program: program, sessions: map[cdp.BrowserContextID]*session{}, views: map[target.SessionID]*view{},
		frames: map[cdp.FrameID]*view{}, downloads: map[string]*download{},
	}
	e.alive, e.fail = context.WithCancelCause(context.Background())
	e.conn = newConn(program.commands, program.answers)
	go e.conn.run(e.dispatch, e.ended)
	if err := e.greet(); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Engine) greet() (err error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), startPatience, errors.New("it did not answer within a minute"))
	defer cancel()
	if e.version, err = call(ctx, e.browser(), browser.GetVersion, cdp.Empty{}); err != nil {
		if e.alive.Err() != nil {
			err = errors.New(e.program.lastWords())
		}
		return fmt.Errorf("%s did not start: %w", e.program.path, err)
	}
	major, _, _ := strings.Cut(e.Version(), ".")
	if number, _ := strconv.Atoi(major); number < OldestVersion {
		return fmt.Errorf("%s is version %s, and Porthole needs %d or later: update it", e.program.path, e.Version(), OldestVersion)
	}
	// Asked of the whole browser, so that no page can load a document before it is known.
	if _, err := call(ctx, e.browser(), fetch.Enable, intercepted); err != nil {
		return err
	}
	_, err = call(ctx, e.browser(), target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		Filter: target.Filter{{Type: "page"}, {Type: "service_worker"}, {Type: "shared_worker"}},
	})
	return err
}

func (e *Engine) browser() endpoint { return endpoint{conn: e.conn} }

// Version reads like "140.0.7339.80".
func (e *Engine) Version() string {
	_, version, _ := strings.Cut(e.version.Product, "/")
	return version
}

// Path is that of the browser's program.
func (e *Engine) Path() string { return e.program.path }

// Quirks implements [engine.Engine].
func (*Engine) Quirks() engine.Quirks {
	return engine.Quirks{
		Name:              "Chromium",
		RepeatsUnanswered: true,
		RejectsOnLeaving:  true,
		FetchFailed:       "TypeError: Failed to fetch",
		ImportFailed:      "TypeError: Failed to fetch dynamically imported module",
		InjectedScript:    scriptName,
	}
}

// Alive ends, with the reason as its cause, when the browser has ended. Every page is then reported as crashed, and
// every call fails.
func (e *Engine) Alive() context.Context { return e.alive }

var errEngineClosed = errors.New("Chromium has been closed")

// Close ends the browser, and removes its profile.
func (e *Engine) Close() {
	e.closing.Do(func() {
		e.fail(errEngineClosed)
		e.program.end()
		<-e.conn.done
	})
}

// ended is the last thing that the loop does.
func (e *Engine) ended() error {
	if e.alive.Err() == nil {
		e.fail(errors.New("Chromium has stopped (" + e.program.lastWords() + ")"))
	}
	reason := context.Cause(e.alive)
	for _, v := range e.views {
		v.options.Observer.Crashed(reason.Error())
	}
	return reason
}

var browserEvents = handlers(
	on(target.AttachedToTarget, (*Engine).attached),
	on(target.DetachedFromTarget, (*Engine).detached),
	on(fetch.RequestPaused, (*Engine).requestPaused),
	on(fetch.AuthRequired, (*Engine).authRequired),
	on(browser.DownloadWillBegin, (*Engine).downloadBegan),
	on(browser.DownloadProgress, (*Engine).downloadChanged),
)

func (e *Engine) dispatch(m message) {
	if m.SessionID == "" {
		browserEvents.handle(e, m)
	} else if v := e.views[m.SessionID]; v != nil {
		viewEvents.handle(v, m)
	}
}
