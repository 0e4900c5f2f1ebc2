package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
)

// A Wrap surrounds a replay, for instance to put the app's data back afterwards. If it cancels the context that it
// gives to run, the replay is Interrupted.
type Wrap func(ctx context.Context, run func(context.Context) error) error

// A PageSource supplies the page for one replay: with empty cookies and storage, unless shared is set.
type PageSource func(ctx context.Context, shared bool) (page *browserpane.Page, release func(), err error)

// Secrets is what a replay needs of a secrets.Store.
type Secrets interface {
	Get(ctx context.Context, name string) (string, error)
	State(ctx context.Context, login string) (state string, found bool, err error)
}

// Hooks let the caller follow, pause and stop a replay. The zero value passes gates and asks for no codes.
type Hooks struct {
	// Gate is called before each gated step. An error stops the replay.
	Gate func(context.Context, library.Gate) error
	// Code asks for a one-time code.
	Code func(ctx context.Context, name string) (string, error)
	// BeforeStep is called with each step's position. An error stops the replay.
	BeforeStep func(ctx context.Context, at journeys.Position, step string) error
}

// Options say how to replay. Library, Secrets and Sessions are required.
type Options struct {
	Library  library.Library
	Secrets  Secrets
	Sessions *Sessions
	// Base is what paths resolve against. Without it, the journey's origin serves.
	Base string
	// CheckSite is asked about each site that the journey opens or is led to.
	CheckSite SiteCheck
	Params    map[string]string
	// Login takes the place of the journey's own first login, or comes before its steps if it has none.
	Login string
	// Pictures asks for a picture after each step.
	Pictures bool
	Wrap     Wrap
	Hooks
}

// Play replays a journey from start to end. It takes a plan, so a file that changes after approval does not change the run.
func Play(ctx context.Context, plan *library.Plan, pages PageSource, o Options) Result {
	refused := func(err error) Result {
		result := Refused(plan.Name, plan.File, err)
		result.Login, result.Interrupted = o.Login, ctx.Err() != nil
		return result
	}
	run, err := New(plan, o)
	if err == nil {
		err = run.checkSecrets(ctx)
	}
	if err != nil {
		return refused(err)
	}

	var result *Result
	play := func(ctx context.Context) error {
		page, release, err := pages(ctx, plan.Journey.Start == journeys.StartShared)
		if err != nil {
			return err
		}
		defer release()
		// A page that is already open is the thread's own, and keeps its size.
		if page.State().URL == "" && (plan.Journey.Start != journeys.StartShared || plan.Journey.Viewport != "") {
			if err := run.Size(ctx, page); err != nil {
				return err
			}
		}
		result = new(run.all(ctx, page))
		return nil
	}
	if o.Wrap != nil {
		err = o.Wrap(ctx, play)
	} else {
		err = play(ctx)
	}
	switch {
	case result == nil:
		return refused(cmp.Or(err, errors.New("the replay was not started")))
	case err != nil && !result.Interrupted:
		result.Warnings = append(result.Warnings, err.Error())
	}
	return *result
}

// checkSecrets keeps a journey from getting halfway before a secret turns out to be missing.
func (r *Run) checkSecrets(ctx context.Context) error {
	for _, credential := range r.top.plan.Credentials() {
		optional := journeys.Any(r.top.plan.Journey.Steps, func(s journeys.Step) bool {
			return s.Action == journeys.Login && r.options.Login != "" || s.SkipIfEmpty && s.Val() == credential.String()
		})
		if credential.Kind == journeys.Ask || optional {
			continue
		}
		if _, err := r.options.Secrets.Get(ctx, credential.Name); err != nil {
			return err
		}
	}
	return nil
}

var errNoCheck = errors.New("no expect step ran, so the replay proves nothing")

func (r *Run) all(ctx context.Context, page *browserpane.Page) Result {
	started := time.Now()
	defer page.SetBackground(page.Background())
	r.Attach(page)
	var stop *Stop
	if r.options.Login != "" && r.replacedLogin == "" {
		stop = r.Do(ctx, 0, journeys.Step{Action: journeys.Login, Value: &r.options.Login}.Literal())
	}
	for i := 0; stop == nil && i < len(r.top.plan.Journey.Steps); i++ {
		stop = r.Do(ctx, i+1, r.top.plan.Journey.Steps[i].Before(r.top.plan.Journey.Steps[i+1:]...))
	}
	if stop == nil {
		stop = r.Finish(ctx)
	}
	if stop == nil && r.checksPassed == 0 {
		stop = &Stop{Status: Error, Failure: Failure{Message: errNoCheck.Error()}}
	}
	r.warnOfSites(ctx)
	result := Result{
		Name: r.top.plan.Name, File: r.top.plan.File, Status: Passed, Ms: time.Since(started).Milliseconds(),
		Base: r.base, Login: r.options.Login, Outputs: r.Outputs(), Errors: r.watch.lines(), Warnings: r.warnings, Steps: r.steps,
	}
	if stop != nil {
		result.Status, result.Failure = stop.Status, &stop.Failure
		result.Interrupted, result.NoServer, result.Causes = stop.Interrupted, stop.NoServer, r.watch.detailedCauses()
	}
	return result
}

// needsBase reports whether a journey opens a path before it has any page to resolve it against.
func needsBase(plan *library.Plan) bool {
	return journeys.Any(plan.Journey.Steps, func(s journeys.Step) bool {
		inner := plan.Inner(s)
		return s.Action == journeys.Open && len(s.URL) > 0 && s.URL[0] == '/' || inner != nil && inner.Journey.Origin == "" && needsBase(inner)
	})
}

func errNoBase(plan *library.Plan) error {
	return fmt.Errorf("%s opens a path, but no site is known: start the app, give --base-url, "+
		"configure a server in .porthole/config.json, or set the journey's origin", plan.File)
}
