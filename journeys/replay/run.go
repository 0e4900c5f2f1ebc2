package replay

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/secrets"
)

// A Run is a replay in progress, which can be taken a step at a time. It is for one goroutine at once.
type Run struct {
	options Options
	base    string
	unique  string
	// replacedLogin is the value of the login steps that Options.Login stands in for.
	replacedLogin string

	page  *browserpane.Page
	watch errorWatch
	top   *scope
	// firstSeq is where the page's history stood at the start, and opened is set once a page has loaded.
	firstSeq int
	opened   bool

	// entering is the credential that the current step enters, if any.
	entering string

	steps    []StepResult
	warnings []string
	// checksPassed counts the expect steps that passed, outside logins.
	checksPassed int
	ending       ending
}

// A scope is one journey's part of a run: a used journey sees only its own parameters and results.
type scope struct {
	plan   *library.Plan
	parent *scope
	// values are real, for later steps. outputs are those that steps produced, with secrets hidden.
	values, outputs map[string]string
	redact          func(string) string
	// signingIn is set inside a login, whose checks do not count as the journey's own.
	signingIn bool
}

// New prepares a run of a plan. Attach gives it a page.
func New(plan *library.Plan, o Options) (*Run, error) {
	r := &Run{options: o, base: cmp.Or(o.Base, plan.Journey.Origin), unique: "u" + strings.ToLower(rand.Text()[:9])}
	if err := plan.CheckParams(o.Params); err != nil {
		return nil, err
	}
	if r.base == "" && needsBase(plan) {
		return nil, errNoBase(plan)
	}
	if o.Login != "" {
		if _, err := r.planLogin(o.Login); err != nil {
			return nil, err
		}
		r.replacedLogin = firstLogin(plan)
	}
	r.top = r.enter(nil, plan, o.Params)
	return r, nil
}

func (r *Run) enter(parent *scope, plan *library.Plan, params map[string]string) *scope {
	s := &scope{plan: plan, parent: parent, values: map[string]string{journeys.Unique: r.unique}, outputs: map[string]string{}}
	s.redact = func(text string) string { return r.page.Redact(text) }
	maps.Copy(s.values, plan.Journey.Params)
	maps.Copy(s.values, params)
	s.signingIn = parent != nil && parent.signingIn
	if parent != nil {
		r.page.AddBackground(plan.Journey.Background)
	}
	return s
}

func (s *scope) produce(name, value, shown string) {
	if name != "" {
		s.values[name], s.outputs[name] = value, shown
	}
}

// Attach sets the page for the steps that follow. Errors that the page had before now are ignored.
func (r *Run) Attach(page *browserpane.Page) {
	if r.page == nil {
		r.firstSeq = page.Seq()
	}
	r.page = page
	page.AddBackground(r.top.plan.Journey.Background)
	r.watch.start(page)
}

// Replan swaps in a patched plan of the same journey, and keeps the values gathered so far.
func (r *Run) Replan(plan *library.Plan) { r.top.plan = plan }

// Outputs holds the values that extract and download steps have produced.
func (r *Run) Outputs() map[string]string { return maps.Clone(r.top.outputs) }

// Last is the result of the last top-level step done.
func (r *Run) Last() StepResult { return r.steps[len(r.steps)-1] }

// Do runs a step as top-level step n. It returns nil if the journey may go on.
func (r *Run) Do(ctx context.Context, n int, step journeys.Step) *Stop {
	err := r.step(ctx, r.top, journeys.Position{n}, step)
	if err == nil {
		return nil
	}
	return r.explain(ctx, n, err)
}

// stepError is an error and the steps that it arose in, the outermost first.
type stepError struct {
	path []journeys.Step
	err  error
}

func (e *stepError) Error() string { return e.err.Error() }
func (e *stepError) Unwrap() error { return e.err }

func (r *Run) step(ctx context.Context, s *scope, at journeys.Position, written journeys.Step) error {
	started := time.Now()
	step, err := r.expand(s, written)
	result := StepResult{At: at.String(), Step: describe(r.page, step)}
	var value string
	// address is an open step's, with its credentials. The step that results show keeps their placeholders.
	var address string
	attempt := Attempt{
		Page: r.page, Step: step, At: result.At, Gate: r.options.Gate,
		Prepare: func() (err error) {
			if address, err = r.addressWithCredentials(ctx, s, written); err != nil {
				return err
			}
			return r.prepare(ctx, at, written, &step)
		},
		Perform: func() (err error) {
			actual := step
			actual.URL = cmp.Or(address, step.URL)
			value, err = r.perform(ctx, s, at, actual)
			return err
		},
	}
	if err == nil {
		err = attempt.try(ctx)
	}
	switch result.Status, result.Detail, err = attempt.settle(ctx, err); result.Status {
	case Passed:
		result.Detail = value
	case Tolerated:
		r.warnings = append(r.warnings, fmt.Sprintf("step %s, %s, failed and was allowed to: %s", at, result.Step, result.Detail))
	}
	if err = cmp.Or(err, r.watch.check(s)); err != nil {
		result.Status = Failed
	}
	result.Ms = time.Since(started).Milliseconds()
	if r.options.Pictures && result.Status != Skipped && ctx.Err() == nil {
		result.Picture = r.picture(ctx, asJPEG)
	}
	r.steps = append(r.steps, result)
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*stepError](err); ok {
		return &stepError{append([]journeys.Step{step}, inner.path...), inner.err}
	}
	return &stepError{[]journeys.Step{step}, err}
}

// expand fills in a step's placeholders, except for a credential.
func (r *Run) expand(s *scope, written journeys.Step) (journeys.Step, error) {
	if written.Action == journeys.Login && r.options.Login != "" && written.Val() == r.replacedLogin && !s.signingIn {
		written.Value = journeys.Step{Value: &r.options.Login}.Literal().Value
	}
	step, err := written.Expand(s.values)
	if step.SkipIfEmpty && is[*journeys.BlankError](err) {
		return written, skipEmpty
	}
	if err != nil {
		return written, cannotRun{err}
	}
	step.SkipIfMissing = step.SkipIfMissing || step.Action == journeys.Group
	return step, nil
}

// prepare fills in the step's credential, and calls BeforeStep.
func (r *Run) prepare(ctx context.Context, at journeys.Position, written journeys.Step, step *journeys.Step) error {
	r.entering = ""
	// The step as written decides: a parameter whose text reads {{secret.X}} is only text.
	if credential, ok := written.Credential(); ok {
		value, err := r.credentialFor(ctx, written, credential)
		if err != nil {
			return err
		}
		step.Value, r.entering = &value, value
	}
	if r.options.BeforeStep != nil && ctx.Err() == nil {
		if err := r.options.BeforeStep(ctx, at, describe(r.page, *step)); err != nil {
			return stopped{err}
		}
	}
	return nil
}

// addressWithCredentials is "" for a step whose address has none.
func (r *Run) addressWithCredentials(ctx context.Context, s *scope, written journeys.Step) (string, error) {
	credentials := written.AddressCredentials()
	if len(credentials) == 0 {
		return "", nil
	}
	values := maps.Clone(s.values)
	for _, credential := range credentials {
		value, err := r.credentialFor(ctx, written, credential)
		if err != nil {
			return "", err
		}
		values[credential.Key()] = value
	}
	step, err := written.Expand(values)
	return step.URL, err
}

func (r *Run) credentialFor(ctx context.Context, step journeys.Step, credential journeys.Credential) (string, error) {
	value, err := r.credential(ctx, credential)
	if step.SkipIfEmpty && is[*secrets.MissingError](err) {
		return "", skip("its secret is not set")
	}
	return value, err
}

// credential fetches a credential's value, and has it hidden from now on.
func (r *Run) credential(ctx context.Context, credential journeys.Credential) (string, error) {
	value, err := r.options.Secrets.Get(ctx, credential.Name)
	switch {
	case err != nil && credential.Kind == journeys.Ask && r.options.Code != nil:
		if value, err = r.options.Code(ctx, credential.Name); err != nil {
			return "", stopped{err}
		}
	case err != nil:
		return "", cannotRun{err}
	case credential.Kind == journeys.TOTP:
		if value, err = secrets.Code(value, time.Now()); err != nil {
			return "", cannotRun{fmt.Errorf("the secret %s gives no code: %w", credential.Name, err)}
		}
	}
	r.page.AddSecret(value)
	return value, nil
}

// perform returns the value that the step extracted, if any.
func (r *Run) perform(ctx context.Context, s *scope, at journeys.Position, step journeys.Step) (string, error) {
	r.page.AddBackground(step.Background)
	switch step.Action {
	case journeys.Group:
		return "", r.sequence(ctx, s, at, step.Steps)
	case journeys.Login:
		return r.login(ctx, s, at, step.Val())
	case journeys.Use:
		inner := r.enter(s, s.plan.Inner(step), step.Params)
		err := r.sequence(ctx, inner, at, inner.plan.Journey.Steps)
		for name, shown := range inner.outputs {
			s.produce(name, inner.values[name], shown)
		}
		return "", err
	}
	if step.Action == journeys.Mock {
		r.warnOfMocks() // this may end one
	}
	outcome, err := r.execute(ctx, cmp.Or(r.base, s.plan.Journey.Origin), step)
	if err = r.noteOutcome(s, at, step, outcome, err); err != nil {
		return "", err
	}
	if step.Action == journeys.Expect && !s.signingIn {
		r.checksPassed++
	}
	s.produce(step.As, outcome.RealValue, outcome.Value)
	return outcome.Value, nil
}

func (r *Run) sequence(ctx context.Context, s *scope, parent journeys.Position, steps []journeys.Step) error {
	for i, step := range steps {
		if err := r.step(ctx, s, parent.Child(i+1), step.Before(steps[i+1:]...)); err != nil {
			return err
		}
	}
	return nil
}
