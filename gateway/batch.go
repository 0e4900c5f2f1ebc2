package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/outline"
	"porthole/internal/text"
	"porthole/journeys"
)

// A batch is the steps of one call.
type batch struct {
	*call
	steps []journeys.Step
	find  string
	// opening makes the reply a snapshot, rather than a count and what changed.
	opening bool

	// names gives each ref its role and name, for the person.
	names     *outline.Outline
	since     int
	completed int
	notes     []string
	attempts  []attempt
}

func (b *batch) run() error {
	b.record.Summary = text.Plural(len(b.steps), "step")
	for i, step := range b.steps {
		if err := checkStep(step); err != nil {
			return b.refuse(i, err)
		}
	}
	b.names = b.thread.seen.lastOutline()
	page, err := b.begin()
	var described []string
	for _, step := range b.steps {
		described = append(described, b.describe(step))
	}
	b.record.Summary = strings.Join(described, "; ")
	if err != nil {
		b.count(nil)
		return err
	}

	b.since = page.Seq()
	for i, step := range b.steps {
		if err = b.perform(page, step.Before(b.steps[i+1:]...)); err != nil {
			break
		}
		b.completed++
	}
	b.count(err)
	for _, note := range b.notes {
		b.reply.Quotef("%s", text.Clip(note, max(200, 8000/len(b.notes))))
	}
	if err != nil {
		b.reply.Quotef("step %d, %s: %s", b.completed+1, b.redact(text.Clip(described[b.completed], 300)), text.Clip(err.Error(), 2000))
		if b.completed > 0 && verdictOf(err) == VerdictUnanswered {
			// The same call again would repeat what has run.
			err = &explainedError{err: err, next: fmt.Sprintf("send only the steps from %d on", b.completed+1), verdict: VerdictUnanswered}
		}
		err = shown(err)
	}
	b.showResult(page, err)
	return err
}

func checkStep(step journeys.Step) error {
	if step.Action == journeys.Group {
		return errors.New("group is for journey files; look at the page and send the steps that apply")
	}
	if step.Gate && step.AllowFailure {
		return errors.New("a gated step cannot have allowFailure")
	}
	return step.Validate()
}

// refuse answers a call whose step i cannot be performed as written.
func (b *batch) refuse(i int, err error) error {
	b.count(nil)
	return failure(fmt.Errorf("step %d: %w", i+1, err), "correct that step; none has run")
}

func (b *batch) count(err error) {
	switch _, uncertain := errors.AsType[*browserpane.UncertainError](err); {
	case uncertain:
		b.reply.Linef("completed %d of %d, uncertain: step %d may have landed", b.completed, len(b.steps), b.completed+1)
	case !b.opening:
		b.reply.Linef("completed %d of %d", b.completed, len(b.steps))
	}
}

// begin gets the person's permission and the page, and checks every ref. Nothing has run if it fails.
func (b *batch) begin() (*browserpane.Page, error) {
	if slices.ContainsFunc(b.steps, journeys.Step.Asks) {
		var question Question
		if b.mustAsk() {
			page, err := b.checkedPage()
			if err == nil {
				question, err = b.question(page)
			}
			if err != nil {
				return nil, err
			}
			b.release() // the person may use the page while they decide
		}
		if err := b.allowAs(question); err != nil {
			return nil, err
		}
	}
	return b.checkedPage()
}

func (b *batch) checkedPage() (*browserpane.Page, error) {
	lease := b.page
	if b.steps[0].Action == journeys.Tab {
		lease = b.leasePage // it may be leaving a profile that it is not allowed to use
	}
	page, err := lease()
	if err != nil {
		return nil, err
	}
	var refs []string
	for _, step := range b.steps {
		refs = append(refs, step.Refs()...)
	}
	return page, page.CheckRefs(b.ctx, refs)
}

// perform runs one step, and notes its result for the agent and for the person.
func (b *batch) perform(page *browserpane.Page, step journeys.Step) error {
	err := b.stillAllowed()
	if err == nil && step.Action != journeys.Tab {
		err = b.confirmProfile(page.State().Profile)
	}
	if err != nil {
		return err
	}
	// A step that may be skipped never proves that its field is not a password field.
	certain := !step.SkipIfMissing && !step.AllowFailure
	performer := journeys.Performer{Page: page, ProjectDir: b.thread.config.ProjectDir, BaseURL: b.baseFor(page, step)}
	outcome, err := b.workbench().Perform(b.ctx, performer, step, b.hooks())
	b.attempts = append(b.attempts, attempt{step: step, changed: outcome.Changed, failed: err != nil})

	number, record := b.completed+1, StepRecord{Text: b.describe(step)}
	switch {
	case err != nil:
		record.Error = err.Error()
	case outcome.Value != "", step.Action == journeys.Extract && outcome.Note == "":
		b.notef("%s: %s", cmp.Or(text.OneLine(step.As), fmt.Sprint("step ", number)), browserpane.Quote(outcome.Value))
	case certain && !outcome.Secret:
		record.Text += typedValue(step)
	}
	b.record.Steps = append(b.record.Steps, record)
	if outcome.Note != "" {
		b.notef("step %d: %s", number, outcome.Note)
	}
	if _, named := step.Credential(); named && err == nil {
		b.notef("warning: step %d: %s was entered as it is written: only a journey or a login fills in a secret", number, step.Val())
	}
	if outcome.Warning != "" {
		b.notef("warning: step %d: %s", number, outcome.Warning)
	}
	// Work that a step left running matters only if no later step has waited for it.
	if busy := outcome.Busy(); busy != "" && (step.IsCheck() || !b.waitsAgain()) {
		b.notef("busy: step %d is %s", number, busy)
	}
	return err
}

// waitsAgain reports whether a step after the current one waits for a quiet page.
func (b *batch) waitsAgain() bool {
	return slices.ContainsFunc(b.steps[b.completed+1:], func(s journeys.Step) bool { return s.Condition().WantsNone() })
}

// baseFor finds the project's server for a path when no page is open.
func (b *batch) baseFor(page *browserpane.Page, step journeys.Step) string {
	if find := b.thread.config.BaseURL; find != nil && step.Action == journeys.Open && strings.HasPrefix(step.URL, "/") && page.State().URL == "" {
		return find(b.ctx)
	}
	return ""
}

func (b *batch) notef(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

func (b *batch) showResult(page *browserpane.Page, failed error) {
	// If the page cannot be read, the failure has already said why.
	mayLook := b.ctx.Err() == nil && page.Err() == nil && !isPersonsVerdict(verdictOf(failed)) && (failed == nil || !b.opening)
	changed := true
	if mayLook {
		changed = b.showPage(page, pageView{find: b.find, whole: b.opening, quiet: failed != nil})
	}
	if !isPersonsVerdict(verdictOf(failed)) {
		b.showEvents(page.Guard, b.since, failed)
	}
	if repeated, times := b.thread.seen.repeats(b.attempts, changed); times >= repeatLimit {
		b.reply.Warnf("the same %s step has now run %d times with no change on the page; try something else, or read browser_console", repeated.Action, times)
	}
}

func isPersonsVerdict(verdict Verdict) bool { return verdict != "" && verdict != VerdictRefused }
