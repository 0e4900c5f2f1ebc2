// Package workspace owns the parts of one thread: its page, its journeys, its gateway and what follows its turns.
// A [Thread] is a workspace in the app, and a [Private] one serves a command that has no window.
package workspace

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"porthole/app/afterturn"
	"porthole/app/afterturn/evidence"
	"porthole/app/afterturn/resend"
	"porthole/app/engines"
	"porthole/app/errors/server"
	"porthole/app/version"
	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/gateway"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/verify"
	"porthole/journeys/workbench"
)

// A Workspace is what both kinds have in common.
type Workspace struct {
	*Site
	Journeys     *workbench.Workbench
	Gateway      *gateway.Thread
	ServerErrors *server.Errors
	AfterTurn    *afterturn.Runner
	// Turns keeps the baseline that follows the folder's turns.
	Turns evidence.Keeper

	engine engines.Name
	parts  parts
	flows  *rememberer
}

// parts are what the two kinds supply in their own ways.
type parts struct {
	// pane gives the page, and keeps it at least until ctx ends.
	pane func(ctx context.Context) (*browserpane.Pane, error)
	// browser is the one that the page is in, or nil while there is none.
	browser func() *browserpane.Browser
	// spare gives the pool of that browser's pages that nobody is looking at.
	spare func() *replay.PagePool
	// verifies reports whether each turn is verified.
	verifies func() bool
	// interruptible gives the context of a walk, which ends when someone else uses the app. It may be nil.
	interruptible func(context.Context) (context.Context, func())
	// startServers starts the project's servers for the tests after a turn. It is nil where the person does that.
	startServers func(context.Context) error
	// approved reports whether a replay that nobody asked for may pass a plan's gates.
	approved func(context.Context, *library.Plan) bool

	journeys workbench.Config
	gateway  gateway.Config
	backlog  string
	output   afterturn.Output
}

func (w *Workspace) assemble(site *Site, p parts) (err error) {
	w.Site, w.parts = site, p
	host := site.host

	p.journeys.Dir, p.journeys.Base, p.journeys.CheckSite, p.journeys.Wrap = w.Dir, w.Base, w.CheckSite, w.SameData
	w.flows = host.rememberer(w.Dir)
	p.journeys.Background, p.journeys.Remember = w.background, w.flows.remember
	w.Journeys = workbench.New(p.journeys)
	w.Turns = w.Evidence(TurnBaseline, w.walk(func(o *verify.Options) { o.JourneysJudged = true }))

	w.ServerErrors = server.New(server.Options{Dir: w.Dir, Servers: host.Servers, Traces: host.Traces, Redactor: w})
	w.AfterTurn = afterturn.New(afterturn.Options{
		Dir: w.Dir, Backlog: p.backlog, Servers: host.Servers, Errors: w.ServerErrors, Evidence: turnEvidence{w.Turns, p.interruptible}, Output: p.output,
		Redact: w.Redact, Allow: w.allow, Base: w.Base, SameData: w.SameDataAt, Session: w.session, Replay: w.ReplayAutomatically,
		StartServers: p.startServers, FixAttempts: func() int { return host.Settings().FixAttempts },
		MapStack: func(ctx context.Context, stack string) string {
			if browser := p.browser(); browser != nil {
				return browser.Sources().Stack(ctx, stack)
			}
			return stack
		},
	})

	p.gateway.Version, p.gateway.ProjectDir, p.gateway.Journeys, p.gateway.Browser = version.Number, w.Dir, w.Journeys, w.guard
	p.gateway.BaseURL = func(ctx context.Context) string { return w.Base(ctx, "") }
	p.gateway.Verify = w.verifyForAgent
	p.gateway.Off = func() bool { return host.Settings().GatewayOff }
	w.Gateway, err = gateway.NewThread(p.gateway)
	return err
}

func (w *Workspace) guard(ctx context.Context) (*browserpane.Guard, error) {
	pane, err := w.parts.pane(ctx)
	if err != nil {
		return nil, err
	}
	return pane.Guard(), nil
}

// background gives pages out of sight. One that shares storage is in the profile of the workspace's own page.
func (w *Workspace) background(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
	pane, err := w.parts.pane(ctx)
	if err != nil {
		return nil, nil, err
	}
	if shared {
		return w.parts.spare().InProfile(ctx, pane.State().Profile)
	}
	return w.parts.spare().Clean(ctx)
}

// Redact removes the secrets that the workspace's browser knows.
func (w *Workspace) Redact(text string) string {
	text = w.host.guests.redact(text)
	if browser := w.parts.browser(); browser != nil {
		return browser.Redact(text)
	}
	return text
}

// RedactRequest is Redact for a request. Without a browser to find its secrets, only its outcome is left.
func (w *Workspace) RedactRequest(r history.Request) history.Request {
	if browser := w.parts.browser(); browser != nil {
		return browser.RedactRequest(r)
	}
	return history.Request{Method: r.Method, Status: r.Status}
}

// session is what the page now holds. Without it a resent request is refused, and says so.
func (w *Workspace) session(ctx context.Context) resend.Session {
	session := resend.Session{AddedHosts: w.host.Settings().AllowedHosts}
	pane, err := w.parts.pane(ctx)
	if err != nil {
		return session
	}
	cookies, _ := pane.Cookies(ctx)
	for _, c := range cookies {
		session.Cookies = append(session.Cookies, &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path})
	}
	for _, summary := range pane.Requests(0) {
		if r, _ := pane.RawRequest(summary.Seq); r.RequestHeaders != nil {
			session.History = append(session.History, r)
		}
	}
	return session
}

// ReplayAutomatically replays a journey that nobody asked for, in the background and without a card.
// One with gates runs only if the person has approved it as it now stands.
func (w *Workspace) ReplayAutomatically(ctx context.Context, file string) replay.Result {
	entry := w.Journeys.Library().Read(file)
	plan, err := w.Journeys.Library().Plan(entry)
	if err != nil {
		return replay.Refused(entry.Name, entry.File, err)
	}
	if len(plan.Gates) > 0 && !w.parts.approved(ctx, plan) {
		result := replay.Refused(entry.Name, entry.File, errors.New("its gates are not approved for automatic replays; choose “Pass gates in automatic replays” in its menu"))
		result.NeedsApproval, result.Interrupted = true, ctx.Err() != nil
		return result
	}
	// A login chosen by a parameter can bring gates that the approved plan does not show.
	request := workbench.Request{Shown: w.shown(ctx)}
	request.Gate = func(_ context.Context, gate library.Gate) error {
		if !slices.ContainsFunc(plan.Gates, func(approved library.Gate) bool { return approved.At == gate.At }) {
			return errors.New("this gate is not approved for automatic replays")
		}
		return nil
	}
	return w.Journeys.RunInEach(ctx, plan, request, w.replayEngines())
}

// shown is the state of the page, as a replay may know it.
func (w *Workspace) shown(ctx context.Context) browserpane.State {
	guard, err := w.guard(ctx)
	if err != nil {
		return browserpane.State{}
	}
	return guard.State()
}

// Tools is the workspace's gateway.
func (w *Workspace) Tools() *gateway.Thread { return w.Gateway }

// TakeResults hands over, once, what is to go back to an outside agent after a turn, or else what the person should hear.
func (w *Workspace) TakeResults() (feedback, notice string) {
	if feedback = w.AfterTurn.TakeFeedback(); feedback != "" {
		return feedback, ""
	}
	return "", w.AfterTurn.TakeNotice()
}
