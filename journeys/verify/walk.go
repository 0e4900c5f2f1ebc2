package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/outline"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

const (
	// targetPatience is how long a remembered step waits for its target. The page has settled by then.
	targetPatience = 2 * time.Second
	quietPatience  = 4 * time.Second
)

// A walker takes flows through a browser.
type walker struct {
	Options
	baseline *Baseline
	// violations holds axe-core's findings by the structure of the page.
	violations   map[string][]string
	withPictures bool
	// servedBefore is the Served of the baseline that is compared with, and newFiles is set once the app has sent another.
	servedBefore map[uint32]bool
	newFiles     bool
	// cached holds the checksum of the data that each address last sent.
	cached map[string]uint32
}

// errNoServer ends a pass, since nothing more can be learned.
var errNoServer = errors.New("nothing answers")

// pass walks each record's flow once, with the data put back after each that writes. The records' walks are those of
// the baseline. more is asked for further pages each time that those of a sign-in run out.
func (w *walker) pass(ctx context.Context, records []Record, more func(signedIn bool) []Record, done func(Record, Walk)) error {
	pick := func(keep func(Flow) bool) []Record { return only(records, func(r Record) bool { return keep(r.Flow) }) }
	walkEach := func(ctx context.Context, records []Record) error {
		for _, record := range records {
			walk, err := w.walkFlow(ctx, record)
			if err != nil {
				return err
			}
			done(record, walk)
		}
		return nil
	}
	pages := func(ctx context.Context, signedIn bool) error {
		return w.walkPages(ctx, pick(func(f Flow) bool { return f.Kind == Page && f.SignedIn == signedIn }), signedIn, more, done)
	}
	writes := func(f Flow) bool { return f.Kind == Remembered && w.Restores && (f.writes() || f.SignedIn) }
	for _, record := range pick(writes) {
		if err := w.sameData(ctx, func(ctx context.Context) error { return walkEach(ctx, []Record{record}) }); err != nil {
			return err
		}
	}
	// Even a GET may count a view or open a session.
	err := w.sameData(ctx, func(ctx context.Context) error {
		err := walkEach(ctx, pick(func(f Flow) bool { return f.Kind == Remembered && !writes(f) }))
		if err == nil {
			err = pages(ctx, false)
		}
		if err == nil && w.baseline.SignIn != nil {
			err = pages(ctx, true)
		}
		return err
	})
	for _, record := range pick(func(f Flow) bool { return f.Kind == Journey }) {
		if err != nil {
			break
		}
		var walk Walk
		if walk, err = w.walkJourney(ctx, record); err == nil {
			done(record, walk)
		}
	}
	return err
}

func (w *walker) sameData(ctx context.Context, work func(context.Context) error) error {
	if w.Replay.Wrap == nil {
		return work(ctx)
	}
	return w.Replay.Wrap(ctx, work)
}

func (w *walker) mayWrite() bool { return w.Restores || w.AllowWrites }

// A session is one clean page, and the run that takes steps on it.
type session struct {
	page *browserpane.Page
	run  *replay.Run
}

// begin gives a page on which a flow's steps can run, signed in if it asks for that. If they cannot, refused is the walk.
func (w *walker) begin(ctx context.Context, flow Flow) (s session, release func(), refused *Walk, err error) {
	steps := flow.Steps
	if flow.SignedIn {
		steps = slices.Concat(w.baseline.SignIn, steps)
	}
	// A plan needs a step, and what goes wrong is for the comparison to judge.
	j := &journeys.Journey{Name: flow.Name, Viewport: flow.Viewport, ErrorsOnlyWarn: true, Steps: append(Flow{Steps: steps}.JourneySteps(), journeys.Step{Action: journeys.Reload})}
	options := w.Replay
	options.Login, options.Sessions, options.Gate = "", new(replay.Sessions), nil
	plan, err := options.Library.Plan(library.Entry{File: flow.Name, Name: flow.Name, Journey: j})
	if err == nil {
		s.run, err = replay.New(plan, options)
	}
	if err != nil {
		return s, func() {}, &Walk{Skipped: []string{err.Error()}}, nil
	}
	if s.page, release, err = w.Pages(ctx, false); err != nil {
		return s, func() {}, nil, err
	}
	s.run.Attach(s.page)
	// A field with autofocus would otherwise look different in a view's first walk.
	if err = cmp.Or(s.run.Size(ctx, s.page), s.page.AssumeFocus()); err != nil || !flow.SignedIn {
		return s, release, nil, err
	}
	refused, err = w.signIn(ctx, s)
	return s, release, refused, err
}

// notBegun is the walk of a flow that never got to its first page.
func notBegun(why string, stop *replay.Stop) *Walk {
	return &Walk{Skipped: []string{why}, failed: stop.Status == replay.Failed}
}

func patient(step journeys.Step) journeys.Step {
	if step.Gate = false; !step.Target.Empty() {
		step.Timeout, step.LoadsTakeTheirTime = int(targetPatience.Milliseconds()), true
	}
	return step
}

// fatal returns the error that ends the whole pass, if a step's failure is one.
func fatal(stop *replay.Stop) error {
	switch {
	case stop.Interrupted:
		return stop.Cause
	case stop.NoServer && strings.Contains(stop.Reason, "connection refused"):
		return fmt.Errorf("%w: %s", errNoServer, stop.Reason)
	}
	return nil
}

func (w *walker) walkFlow(ctx context.Context, record Record) (Walk, error) {
	flow := record.Flow
	w.progress(flow)
	s, release, refused, err := w.begin(ctx, flow)
	defer release()
	if err != nil {
		return Walk{}, err
	} else if refused != nil {
		return *refused, nil
	}
	defer s.page.RefuseWrites(false)
	o, skipping, omitted := w.observer(s.page, record), false, false
	for i, step := range flow.Steps {
		n, opens := i+1, step.Do.Action == journeys.Open
		if skipping = skipping && !opens; skipping {
			continue
		}
		why := w.forbids(step)
		// A walk that has written cannot be compared with one that has not.
		if why == "" && record.stoppedAtWrite(n) {
			why = neverWrote
		} else if why == writesForbidden && len(record.at(n)) > 0 {
			o.walk.Skipped = append(o.walk.Skipped, fmt.Sprintf("stops before step %d, %s: %s", n, step.Do, why))
			break
		}
		if why != "" {
			// What follows a write needs it. What follows a removal or a payment seldom does.
			skipping, omitted = !step.Gated, true
			o.walk.Skipped = append(o.walk.Skipped, fmt.Sprintf("%s step %d, %s: %s", map[bool]string{true: "stops before", false: "leaves out"}[skipping], n, step.Do, why))
			continue
		}
		if omitted && step.Do.Action == journeys.Dialog {
			continue
		}
		if omitted && step.Page != "" && step.Page != w.path(s.page.State().URL) {
			_ = s.run.Do(ctx, n, opening(step.Page).Do) // the step itself then says what is wrong
		}
		omitted = false
		// A step that was safe when it was remembered may write now.
		s.page.RefuseWrites(!w.mayWrite() && step.Do.Asks() && step.Do.Action != journeys.Login)
		done := patient(o.healed(ctx, n, step.Do))
		before := record.at(n)
		stoppedBefore := len(before) > 0 && before[0].Stopped != ""
		if stoppedBefore && done.Timeout > 0 {
			done.Timeout = 1 // it was not there in the baseline either
		}
		began := time.Now()
		stop := s.run.Do(ctx, n, done.Before(Flow{Steps: flow.Steps[n:]}.JourneySteps()...))
		if stop != nil && fatal(stop) != nil {
			return o.walk, fatal(stop)
		}
		if advice := missingSecret(stop); advice != "" {
			// That says nothing about the app.
			o.walk.Skipped = append(o.walk.Skipped, fmt.Sprintf("stops at step %d, %s: %s", n, step.Do, advice))
			break
		}
		after := ""
		if !opens {
			after = label(step.Do)
		}
		last := n == len(flow.Steps)
		if ranOut := time.Since(began) > targetPatience; stop == nil && (last || opens || ranOut) {
			s.awaitQuiet(ctx)
		}
		seen := o.observe(ctx, n, after, last && stop == nil)
		if done.Name != step.Do.Name {
			seen.Renamed = &done.Target
			w.baseline.renameInSignIn(step, done.Target)
		}
		if stop != nil {
			seen.Stopped = stop.Reason
			if covered, ok := errors.AsType[*browserpane.CoveredError](stop.Cause); ok {
				seen.Faults = append(seen.Faults, Fault{Kind: "blocked", Subject: step.Do.String(), Message: step.Do.Target.String() + " is covered by " + covered.Cover})
			}
		}
		if how := refusal(flow, o.walk.Seen); how != "" {
			o.walk.Skipped = append(o.walk.Skipped, fmt.Sprintf("what step %d, %s, does when its write succeeds: %s", n, step.Do, how))
		}
		if seen.Stopped == "" {
			continue
		}
		// Where the baseline stopped too, both go on from the next page. Otherwise all that follows would differ.
		if stoppedBefore {
			seen.Stopped = before[0].Stopped
		} else if len(before) > 0 {
			break
		}
		o.walk.Skipped, skipping = append(o.walk.Skipped, fmt.Sprintf("stops at step %d, %s: %s", n, step.Do, seen.Stopped)), true
	}
	return o.walk, context.Cause(ctx)
}

// awaitQuiet waits for the work that a step does not. An app that renders in the browser has a lot of that as it loads.
func (s session) awaitQuiet(ctx context.Context) {
	// Rendering that a step has given up on counts as background, which a quiet page may have.
	_ = s.page.AwaitRendering(ctx, quietPatience)
	_, _ = s.page.With(browserpane.StepOptions{Timeout: quietPatience}).Finish(ctx) // what is later still is not compared
	_ = s.page.AwaitRendering(ctx, quietPatience)
}

// missingSecret says what to do if a step stopped for want of a secret.
func missingSecret(stop *replay.Stop) string {
	if stop != nil {
		if missing, ok := errors.AsType[*secrets.MissingError](stop.Cause); ok {
			if missing.Keyring != nil {
				return fmt.Sprintf("passwords are not remembered; set %s%s", secrets.EnvPrefix, missing.Name)
			}
			return fmt.Sprintf("passwords are not remembered; run `porthole journey secret %s`, or set %s%[1]s", missing.Name, secrets.EnvPrefix)
		}
	}
	return ""
}

const (
	writesForbidden = `it writes; set "data" in the project's settings, or pass --allow-writes`
	neverWrote      = "it writes, and the baseline was taken without writes"
)

// stoppedAtWrite reports whether a record's walk left out step n, or with 0 any step, because it was not to write.
func (r Record) stoppedAtWrite(n int) bool {
	return len(r.Walks) > 0 && slices.ContainsFunc(r.Walks[0].Skipped, func(why string) bool {
		return (strings.HasSuffix(why, writesForbidden) || strings.HasSuffix(why, neverWrote)) && (n == 0 || strings.Contains(why, fmt.Sprintf(" step %d, ", n)))
	})
}

// WroteTooLittle reports whether a new baseline would get further, since writes have been allowed.
func (b *Baseline) WroteTooLittle(o Options) bool {
	return (o.Restores || o.AllowWrites) && slices.ContainsFunc(b.Records, func(r Record) bool { return !r.Broken && r.stoppedAtWrite(0) })
}

func (w *walker) forbids(step Step) string {
	switch {
	case step.Gated:
		return "it destroys or pays"
	case step.Writes && !w.mayWrite() && step.Do.Action != journeys.Login:
		return writesForbidden
	}
	return ""
}

// healed returns a step whose control was renamed, aimed at the one that stands in its place. Any other is left as it is.
func (o *observer) healed(ctx context.Context, n int, step journeys.Step) journeys.Step {
	if before := o.known.at(n); len(before) > 0 && before[0].Renamed != nil {
		step.Target = *before[0].Renamed
	}
	name := cmp.Or(step.Name, step.Label, step.Text)
	if name == "" || len(o.walk.Seen) == 0 || len(o.known.at(n)) == 0 || o.known.at(n)[0].Stopped != "" {
		return step
	}
	now := o.walk.Seen[len(o.walk.Seen)-1]
	before := o.known.at(now.Step)
	isTarget := func(l outline.Line) bool {
		return l.Name == name && (step.Role == "" || l.Role == step.Role) && l.Role != "text"
	}
	if len(before) == 0 || slices.ContainsFunc(now.Lines, isTarget) {
		return step
	}
	for _, e := range patterns(nil).edits(before, &now) {
		at := slices.IndexFunc(e.gone, isTarget)
		if at < 0 {
			continue
		}
		was := e.gone[at]
		alike := func(lines []outline.Line) []outline.Line {
			return slices.DeleteFunc(slices.Clone(lines), func(l outline.Line) bool { return l.Role != was.Role })
		}
		gone, added := alike(e.gone), alike(e.added)
		if len(gone) != len(added) {
			return step
		}
		renamed := step
		renamed.Target = browserpane.Target{Role: was.Role, Name: added[slices.Index(gone, was)].Name, Within: step.Within, Nth: step.Nth}
		renamed.Value = nil
		renamed = renamed.Literal()
		renamed.Value = step.Value
		if count, err := o.page.Count(ctx, renamed.Target, true); err == nil && count == 1 && renamed.Name != "" && !draft.SoundsRisky(renamed.Name) {
			return renamed
		}
	}
	return step
}

// walkJourney replays a journey as strictly as ever, and looks at the page between its steps.
func (w *walker) walkJourney(ctx context.Context, record Record) (Walk, error) {
	w.progress(record.Flow)
	entry := w.Replay.Library.Read(record.Flow.File)
	plan, err := w.Replay.Library.Plan(entry)
	if err != nil {
		return Walk{Seen: []Observation{{Faults: []Fault{{Kind: journeyFault, Subject: entry.File, Message: "the journey cannot be read: " + err.Error()}}}}}, nil
	}
	var o *observer
	begun := 0
	observe := func(ctx context.Context, last bool) {
		if step := plan.Journey.Steps[max(0, begun-1)]; begun > 0 && (last || !step.IsCheck()) {
			o.observe(ctx, begun, map[bool]string{false: label(step)}[step.Action == journeys.Open || step.IsCheck()], last)
		}
	}
	options := w.Replay
	options.Sessions = new(replay.Sessions)
	options.BeforeStep = func(ctx context.Context, at journeys.Position, _ string) error {
		if len(at) == 1 && at[0] > begun {
			observe(ctx, false)
			begun = at[0]
		}
		return nil
	}
	result := replay.Play(ctx, plan, func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
		page, release, err := w.Pages(ctx, shared)
		if err != nil {
			return nil, nil, err
		}
		// A shared profile may have new files in its cache, and not ask for them.
		o, w.newFiles = w.observer(page, record), w.newFiles || shared
		return page, func() { observe(ctx, true); release() }, nil
	}, options)
	switch {
	case result.NoServer:
		return Walk{}, fmt.Errorf("%w: %s", errNoServer, result.Failure.Message)
	case result.Interrupted && !errors.Is(result.Failure.Cause, ErrGate):
		return Walk{}, cmp.Or(context.Cause(ctx), result.Failure.Cause, errors.New(result.Failure.Message))
	case o == nil || len(o.walk.Seen) == 0:
		return Walk{Skipped: []string{result.Failure.Message}}, nil
	}
	walk := o.walk
	for i := range walk.Seen {
		seen := &walk.Seen[i]
		seen.Faults = slices.DeleteFunc(seen.Faults, func(f Fault) bool { return f.cause != nil && allows(plan.Journey, f) })
	}
	switch last := &walk.Seen[len(walk.Seen)-1]; result.Status {
	case replay.Error:
		walk.Seen, walk.Skipped = walk.Seen[:len(walk.Seen)-1], []string{result.Failure.Message}
	case replay.Failed:
		if last.After != "" && last.Step == result.Failure.Step {
			last.Stopped = result.Failure.Message // a step that could not be taken says nothing about its control
		}
		if !w.JourneysJudged {
			last.Faults = append(last.Faults, Fault{Kind: journeyFault, Subject: fmt.Sprint(entry.File, " at step ", result.Failure.Step), Message: "the journey fails. " + result.Failure.Message})
		}
	}
	return walk, nil
}

// ErrGate is for a Gate hook that leaves the rest of a journey out.
var ErrGate = errors.New("it has a gate, which is not passed here")

func allows(j *journeys.Journey, fault Fault) bool {
	said := fault.Message
	if r := fault.cause.Request; r != nil {
		said += fmt.Sprintf("\n%s %s %d\n%[1]s %[4]s %[3]d", r.Method, r.URL, r.Status, r.Address().RequestURI())
	}
	return j.ErrorsOnlyWarn || slices.ContainsFunc(j.AllowErrors, func(allowed string) bool { return strings.Contains(said, allowed) })
}

func (w *walker) progress(flow Flow) {
	if w.Progress != nil {
		w.Progress(flow.Name)
	}
}
