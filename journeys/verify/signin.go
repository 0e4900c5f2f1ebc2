package verify

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
)

// signInOf returns the part of some steps that signs in, or nil.
func signInOf(steps []Step) []Step {
	way, _ := findSignIn(steps)
	return way
}

// findSignIn looks for a login, or for the way from a page with a password to what sends it. last is the number of the
// step that completes it, or 0. Steps alone cannot tell it from a sign-up, or from a wrong password.
func findSignIn(steps []Step) (way []Step, last int) {
	typed := false
	for i, step := range steps {
		_, isSecret := step.Do.Credential()
		action := step.Do.Action
		switch {
		case action == journeys.Login:
			return steps[i : i+1], i + 1
		case action == journeys.Open:
			way, typed = nil, false
		case typed && (step.Gated || step.Do.Gate):
			typed = false // the secret was for paying or destroying, which a sign-in would repeat unasked
		case step.Page != "" && !typed && (i == 0 || steps[i-1].Page != step.Page):
			way = []Step{opening(step.Page)}
		}
		// An app may check the password in the browser, and then only its next page shows which step did that.
		leaves := step.Do.Role != "link" && (i+1 == len(steps) || steps[i+1].Page != step.Page)
		if typed && (action == journeys.Click || action == journeys.Press) && (step.Writes || step.Page == "" || leaves) {
			return append(way, step), i + 1
		}
		if typed = typed || isSecret; !step.Writes && !step.Gated && !step.Do.Gate && !step.Do.IsCheck() {
			way = append(way, step)
		}
	}
	return nil, 0
}

func isLogin(way []Step) bool { return len(way) == 1 && way[0].Do.Action == journeys.Login }

var saysSignUp = regexp.MustCompile(`(?i)sign[ _-]?up|regist(er|ration)|create[ _/-](\w+ )?account|\bjoin\b`)

// signsUp reports whether a way makes an account, going by its address, its button, or a name that is new each time.
func signsUp(way []Step) bool {
	if len(way) == 0 || isLogin(way) {
		return false
	}
	path, _, _ := strings.Cut(way[0].Do.URL, "?")
	sends := way[len(way)-1].Do
	return saysSignUp.MatchString(path) || saysSignUp.MatchString(cmp.Or(sends.Name, sends.Label, sends.Text)) ||
		slices.ContainsFunc(way, func(s Step) bool { return strings.Contains(s.Do.Val(), "{{"+journeys.Unique) })
}

// waysIn lists the login that was asked for. Without one it lists how the flows and journeys sign in, and a saved login,
// the likeliest first.
func (w *walker) waysIn(flows []Flow) (ways [][]Step) {
	login := func(name string) []Step {
		return []Step{{Do: journeys.Step{Action: journeys.Login, Value: &name}.Literal()}}
	}
	if w.Replay.Login != "" {
		return [][]Step{login(w.Replay.Login)}
	}
	var doubtful [][]Step
	for _, flow := range flows {
		way, last := findSignIn(flow.Steps)
		acts := func(s Step) bool { return !s.Do.IsCheck() }
		switch {
		case way == nil || hasWay(ways, way):
		case !w.mayWrite() && !isLogin(way) && (way[len(way)-1].Writes || signsUp(way)):
		case signsUp(way) || flow.Kind == Journey && !isLogin(way) && !slices.ContainsFunc(flow.Steps[last:], acts):
			doubtful = append(doubtful, way) // it may try a wrong password, and apps count those
		default:
			ways = append(ways, way)
		}
	}
	if logins := w.Replay.Library.Logins(); len(logins) > 0 && !slices.ContainsFunc(ways, isLogin) {
		ways = append(ways, login(logins[0].Name))
	}
	for _, way := range doubtful {
		if !hasWay(ways, way) {
			ways = append(ways, way)
		}
	}
	return ways
}

func hasWay(ways [][]Step, way []Step) bool {
	wanted := digest(way)
	return slices.ContainsFunc(ways, func(other []Step) bool { return digest(other) == wanted })
}

// mustChooseSignIn reports whether the baseline has no sign-in, one that no flow takes any more, or one that did not
// work while there are now others.
func (b *Baseline) mustChooseSignIn(ways [][]Step) bool {
	switch {
	case len(ways) == 0 || b.SignIn == nil:
		return len(ways) > 0
	case isLogin(b.SignIn) || b.Broken() || slices.ContainsFunc(b.Records, Record.renamed):
		return false
	}
	return b.SignIns != digest(ways) && (!hasWay(ways, b.SignIn) || !b.Summary(Unknown).gotIn())
}

// chooseSignIn takes the first way that is seen to work. If none is, it takes the first, whose walks then say why.
func (w *walker) chooseSignIn(ctx context.Context, ways [][]Step) error {
	b := w.baseline
	if !b.mustChooseSignIn(ways) {
		return nil
	}
	chosen := ways[0]
	for i := 0; i < len(ways) && len(ways) > 1; i++ {
		if works, err := w.works(ctx, ways[i]); err != nil {
			return err
		} else if works {
			chosen = ways[i]
			break
		}
	}
	if b.SignIns = digest(ways); digest(chosen) != digest(b.SignIn) {
		b.SignIn, b.Partial = chosen, true
		b.Records = slices.DeleteFunc(b.Records, func(r Record) bool { return r.Flow.SignedIn })
	}
	return nil
}

// works tries a way in. Nothing but a sign-in form is sent, so that a sign-up cannot pass for one.
func (w *walker) works(ctx context.Context, way []Step) (works bool, _ error) {
	o := w.Options
	o.Restores, o.AllowWrites = false, false
	err := w.sameData(ctx, func(ctx context.Context) error {
		s, release, refused, err := newWalker(o, &Baseline{SignIn: way}).begin(ctx, Flow{SignedIn: true})
		defer release()
		works = err == nil && refused == nil && (isLogin(way) || !s.page.AsksToSignIn(ctx))
		return cmp.Or(err, context.Cause(ctx))
	})
	return works, err
}

// Each begins the reason for which the pages behind the sign-in were not walked.
const (
	signInFailed   = "signing in failed"
	signInWithheld = "the form does not look like a sign-in"
)

// signIn takes the baseline's way in. If it cannot, refused is the walk of the flow that was to follow.
func (w *walker) signIn(ctx context.Context, s session) (refused *Walk, err error) {
	defer func(since int) { w.noteFiles(s.page.Requests(since)) }(s.page.Seq())
	way := w.baseline.SignIn
	for i, step := range way {
		last := i == len(way)-1
		// Only a remembered step, which has its page, is known not to write.
		if last && !isLogin(way) && (step.Writes || step.Page == "") && !w.mayWrite() && (signsUp(way) || !s.page.AsksToSignIn(ctx)) {
			return &Walk{Skipped: []string{signInWithheld + ", so verify did not " + step.Do.String() + "; save a login"}}, nil
		}
		if stop := s.run.Do(ctx, i+1, patient(step.Do)); stop != nil {
			return notBegun(signInFailed+" at "+step.Do.String()+": "+cmp.Or(missingSecret(stop), stop.Reason), stop), fatal(stop)
		}
		if i == 0 || last {
			s.awaitQuiet(ctx)
		}
	}
	return nil, nil
}

// renameInSignIn has the sign-in follow a control that was renamed in the flow that it is taken from.
func (b *Baseline) renameInSignIn(step Step, now browserpane.Target) {
	if i := slices.IndexFunc(b.SignIn, func(s Step) bool { return digest(s) == digest(step) }); i >= 0 {
		b.SignIn = slices.Clone(b.SignIn)
		b.SignIn[i].Do.Target = now
	}
}
