package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"porthole/app/afterturn"
	"porthole/app/afterturn/evidence"
	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/project/samedata"
	"porthole/app/threads"
	"porthole/journeys/verify"
)

// VerifyChanged carries a folder whose [VerifyState] or remembered flows have changed.
var VerifyChanged = events.NewTopic[string]("verify.changed")

const (
	verifyPreference = "verifyAfterTurn/"
	// uncomparedPreference holds the fingerprint of a folder's files from before the turns that have had no verdict.
	uncomparedPreference = "verifyUncompared/"
	// idleInterval is how often an idle project is looked at, and how long it must have been left alone.
	idleInterval = 5 * time.Second
	// elsewhereInterval is that time for an app that is being used from another browser, which cannot end a walk.
	elsewhereInterval = 2 * time.Minute
)

// VerifyState is what verify is doing for a thread.
type VerifyState struct {
	// Answer is "on" or "off" once the person has said whether the project is verified after each turn.
	Answer         string `json:"answer"`
	TakingBaseline bool   `json:"takingBaseline"`
	Comparing      bool   `json:"comparing"`
	// Showing is the finding that the browser shows, or "". Reached is set once its steps have run.
	Showing string `json:"showing"`
	Reached bool   `json:"reached"`
}

// VerifyState returns that.
func (t *Thread) VerifyState() VerifyState {
	state := VerifyState{Answer: t.verifyAnswer(), TakingBaseline: t.checkout.takingBaseline.Load(), Comparing: t.checkout.comparisons.Load() > 0}
	if s := t.showing.Load(); s != nil {
		state.Showing, state.Reached = s.message, s.reached.Err() != nil
	}
	return state
}

func (c *checkout) verifyChanged() { VerifyChanged.Publish(c.shared.options.Bus, c.dir) }

func (t *Thread) verifyAnswer() string {
	value, _ := t.shared.options.Store.Preference(verifyPreference + t.ProjectID)
	return value
}

func (t *Thread) verifies() bool { return t.verifyAnswer() == "on" }

// CanVerify reports whether the folder has a running site to walk.
func (t *Thread) CanVerify(ctx context.Context) bool {
	_, err := t.Turns.Options(ctx)
	return err == nil
}

// SetVerifies switches verify on or off for the project, and with it the remembering of what the person does in local pages.
func (t *Thread) SetVerifies(on bool) error {
	err := t.shared.options.Store.SetPreference(verifyPreference+t.ProjectID, map[bool]string{true: "on", false: "off"}[on])
	for _, other := range t.shared.options.Open() {
		if c := other.checkout; other.ProjectID == t.ProjectID {
			other.followPerson()
			c.walks.end()
			c.setUncompared("")
			c.verifyChanged()
			c.wake()
		}
	}
	return err
}

func (t *Thread) followPerson() { t.Journeys.RememberPerson(t.OpenPane().Raw(), t.verifies()) }

func (c *checkout) files(ctx context.Context) string {
	tree, _ := project.Survey(ctx, c.dir) // without it, no change is seen
	return tree.Fingerprint()
}

func (c *checkout) uncompared() string {
	files, _ := c.shared.options.Store.Preference(uncomparedPreference + c.dir)
	return files
}

func (c *checkout) setUncompared(files string) {
	logFailure("note what is still to be compared", c.shared.options.Store.SetPreference(uncomparedPreference+c.dir, files))
}

// noteUncompared keeps the baseline as it is until the turn that begins has had a verdict. Otherwise the faults of a
// turn that was stopped would go into the next baseline, and never be reported.
func (t *Thread) noteUncompared(ctx context.Context) {
	if c := t.checkout; t.verifies() && c.uncompared() == "" {
		c.setUncompared(c.files(ctx))
	}
}

// noteCompared lets the baseline move on if a turn has had its verdict, or needs none.
func (t *Thread) noteCompared(results afterturn.Results) {
	c := t.checkout
	judged := slices.ContainsFunc(results.Lines, func(l afterturn.Line) bool { return l.Evidence != nil && l.Evidence.Verdict != verify.Unknown })
	if before := c.uncompared(); before != "" && results.Postponed() < 0 {
		if b, err := verify.Load(t.Turns.Store); judged || err != nil || slices.Contains([]string{before, b.Files}, c.files(t.ctx)) {
			c.setUncompared("")
		}
	}
}

func (c *checkout) wake() {
	select {
	case c.awake <- struct{}{}:
	default:
	}
}

// idle returns a workspace of the folder, if its turns are verified and nothing is under way.
func (c *checkout) idle() (found *Thread) {
	busy := false
	c.each(func(t *Thread) {
		state := t.Journeys.State()
		found, busy = t, busy || t.stored().Status != threads.Idle || state.Replaying != nil || state.Mending != nil || state.Recording
	})
	if busy || found == nil || !found.verifies() {
		return nil
	}
	return found
}

// keepBaseline takes the folder's baseline whenever it is idle and its files, its data or its flows have changed.
func (c *checkout) keepBaseline(ctx context.Context) {
	tick := time.NewTicker(idleInterval)
	defer tick.Stop()
	var b idleBaseline
	var flows string
	memory := c.shared.Flows(c.dir)
	for {
		asked := false
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		case <-c.awake:
			asked = true
		}
		if now := memory.State(); now != flows {
			flows = now
			c.verifyChanged()
		}
		t := c.idle()
		if t == nil || !asked && time.Since(c.walks.lastUse()) < idleInterval {
			continue
		}
		c.each(func(t *Thread) { t.Journeys.FinishPersonStep() })
		if c.uncompared() == "" {
			b.look(ctx, t, asked)
		} else {
			c.each(func(t *Thread) { t.comparePostponed(ctx) })
		}
	}
}

// An idleBaseline decides when a baseline is due. A state is a fingerprint of the files, the data and the flows.
type idleBaseline struct {
	seen, taken     string
	seenAt, takenAt time.Time
	takenFiles      string
	takenFlows      string
	// edited counts the walks in a row during which files changed.
	edited int
}

func (b *idleBaseline) look(ctx context.Context, t *Thread, asked bool) {
	c := t.checkout
	// A flow that is remembered during the walk is not in its baseline.
	flows := t.host.Flows(c.dir).State()
	state := func() string { return t.Turns.State(ctx) + flows }
	// Someone who is editing would interrupt one walk after another.
	if now := state(); now != b.seen {
		if b.seen, b.seenAt = now, time.Now(); !asked {
			return
		}
	}
	if b.seen == b.taken && !asked {
		return
	}
	// Putting the data back would undo what is written from another browser.
	usedElsewhere := c.walks.lastUse().Before(b.takenAt) && flows == b.takenFlows
	if !asked && usedElsewhere && time.Since(b.seenAt) < elsewhereInterval && c.files(ctx) == b.takenFiles {
		return
	}
	err := c.whileIdle(ctx, t, asked, func(ctx context.Context) error {
		defer c.verifyChanged()
		defer c.takingBaseline.Store(false)
		c.takingBaseline.Store(true)
		c.verifyChanged()
		return t.Turns.RefreshAll(samedata.ForVerify(ctx))
	})
	switch {
	case errors.Is(err, ErrNoSite), errors.Is(err, errNotTrusted), errors.Is(err, afterturn.ErrInUse), errors.Is(err, samedata.ErrInterrupted):
	// An app that writes into its own folder would be walked without end.
	case errors.Is(err, evidence.ErrEdited) && b.edited == 0:
		b.edited++
	default:
		// Any other failure would come again. The next turn's card says why.
		*b = idleBaseline{taken: state(), takenAt: time.Now(), takenFiles: c.files(ctx), takenFlows: flows}
	}
}

// whileIdle does a walk that nobody waits for. Unless the person has just asked for it, it asks them no question.
func (c *checkout) whileIdle(ctx context.Context, t *Thread, asked bool, walk func(context.Context) error) error {
	c.baselining.Lock()
	defer c.baselining.Unlock()
	ctx, done := c.walks.begin(ctx)
	defer done()
	if c.idle() == nil || !asked && time.Since(c.walks.lastUse()) < idleInterval {
		return afterturn.ErrInUse
	}
	if !asked && !t.trustsDataCommands() {
		return errNotTrusted
	}
	_, err := t.Turns.Options(ctx)
	if err == nil {
		err = walk(ctx)
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (t *Thread) trustsDataCommands() bool {
	config, _ := project.Load(t.Dir)
	projectDir, err := t.projectDir()
	return err == nil && len(t.host.Trust.Untrusted(projectDir, project.Commands(t.Dir, config.Data.Snapshot, config.Data.Restore))) == 0
}

// comparePostponed gives the thread's last card the verdict that someone's use of the app put off.
func (t *Thread) comparePostponed(ctx context.Context) {
	c := t.checkout
	entry, results := t.lastResults()
	at := results.Postponed()
	if at < 0 || c.uncompared() == "" {
		return
	}
	_ = c.whileIdle(ctx, t, false, func(ctx context.Context) error {
		result := turnEvidence{t.Turns, c.beginComparison}.AfterTurn(ctx, c.uncompared())
		if ctx.Err() == nil || result.Verdict != verify.Unknown {
			results.Lines[at] = t.AfterTurn.EvidenceLine(result)
			if result.Rest != nil {
				results.Lines = slices.Insert(results.Lines, at+1, t.AfterTurn.EvidenceLine(*result.Rest))
			}
			t.shared.resultsCard(t.ID, entry)(results)
			t.noteCompared(results)
		}
		return nil
	})
}

// dropPostponed gives that up once the files are no longer those of the card's turn.
func (t *Thread) dropPostponed() {
	entry, results := t.lastResults()
	if at := results.Postponed(); at >= 0 {
		results.Lines[at] = afterturn.NotCompared
		t.shared.resultsCard(t.ID, entry)(results)
		t.noteCompared(results)
	}
}

func (t *Thread) lastResults() (entryID int64, results afterturn.Results) {
	entry, _ := t.shared.options.Store.LastEntry(t.ID, resultsKind) // there may be none
	results, _ = ResultsCard.Read(entry)
	return entry.ID, results
}
