package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
)

// stillSignedInMs is how long a login's checks get to hold on a settled page, before it signs in afresh.
const stillSignedInMs = 400

// Sessions remembers the signed-in state of logins, in memory only. The zero value is ready to use.
type Sessions struct{ states sync.Map }

type sessionKey struct{ digest, origin string }

func firstLogin(plan *library.Plan) string {
	for _, step := range journeys.Walk(plan.Journey.Steps) {
		if step.Action == journeys.Login {
			return step.Val()
		}
		if inner := plan.Inner(step); inner != nil {
			if name := firstLogin(inner); name != "" {
				return name
			}
		}
	}
	return ""
}

func (r *Run) planLogin(name string) (*library.Plan, error) {
	entry, err := r.options.Library.FindLogin(name)
	if err != nil {
		return nil, err
	}
	return r.options.Library.Plan(entry)
}

// login leaves the page where the login's journey ends, signed in.
func (r *Run) login(ctx context.Context, outer *scope, at journeys.Position, name string) (detail string, err error) {
	plan := outer.plan.Logins[name]
	if plan == nil {
		if plan, err = r.planLogin(name); err != nil {
			return "", cannotRun{err}
		}
	}
	for s := outer; s != nil; s = s.parent {
		if s.plan.File == plan.File {
			return "", cannotRun{fmt.Errorf("the login %q needs itself to sign in; remove that login step from it", name)}
		}
	}
	s := r.enter(outer, plan, nil)
	s.signingIn = true
	site := journeys.Origin(cmp.Or(r.base, plan.Journey.Origin))
	if first := journeys.Origin(plan.Journey.Steps[0].URL); first != "" && !plan.Journey.ByHand {
		site = first
	}
	if site == "" {
		return "", cannotRun{errNoBase(plan)}
	}
	if plan.Journey.ByHand {
		return "used the saved sign-in", r.loginByHand(ctx, s, at, site)
	}

	key := sessionKey{plan.Digest, site}
	if state, ok := r.options.Sessions.states.Load(key); ok {
		if r.resume(ctx, s, state.(browserpane.SignIn)) {
			return "reused the signed-in state", nil
		}
		r.options.Sessions.states.Delete(key)
	}
	// Whoever was signed in before must not pass for this user.
	if err := r.page.RestoreSignIn(ctx, browserpane.SignIn{URL: site}); err != nil {
		return "", err
	}
	if err := r.sequence(ctx, s, at, plan.Journey.Steps); err != nil {
		return "", err
	}
	if state, err := r.page.SignIn(ctx); err == nil {
		r.options.Sessions.states.Store(key, state)
	}
	return "signed in", nil
}

// resume puts a remembered state back, and reports whether the checks that end the login still hold with it.
// Only the app knows whether a session has expired, so a login that ends without checks is never reused.
func (r *Run) resume(ctx context.Context, s *scope, state browserpane.SignIn) bool {
	steps := []journeys.Step{{Action: journeys.Open, URL: state.URL}}
	for _, written := range slices.Backward(s.plan.Journey.Steps) {
		if !written.IsCheck() {
			break
		}
		check, err := written.Expand(s.values)
		check.Request, check.Timeout = "", stillSignedInMs // the sign-in request is not made again
		if err == nil && check.Action == journeys.Expect && check.Validate() == nil {
			steps = append(steps, check)
		}
	}
	if len(steps) == 1 || r.page.RestoreSignIn(ctx, state) != nil {
		return false
	}
	for _, step := range steps {
		if _, err := r.execute(ctx, journeys.Origin(state.URL), step); err != nil {
			r.watch.start(r.page) // how the app treats a dead session is not what the journey tests
			return false
		}
	}
	return true
}

func (r *Run) loginByHand(ctx context.Context, s *scope, at journeys.Position, site string) error {
	again := fmt.Sprintf("sign in by hand and save the login %q again", s.plan.Name)
	saved, found, err := r.options.Secrets.State(ctx, library.Slug(s.plan.Name))
	var state browserpane.SignIn
	if !found || json.Unmarshal([]byte(saved), &state) != nil {
		if err != nil {
			again += " (" + err.Error() + ")"
		}
		return cannotRun{fmt.Errorf("no signed-in state is saved on this machine: %s", again)}
	}
	if err := r.page.RestoreSignIn(ctx, state.On(site)); err != nil {
		return err
	}
	if err = r.sequence(ctx, s, at, s.plan.Journey.Steps); err != nil && isFailure(ctx, err) {
		return cannotRun{fmt.Errorf("the saved sign-in seems to have expired (%s): %s", err.Error(), again)}
	}
	return err
}
