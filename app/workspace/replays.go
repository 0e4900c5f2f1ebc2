package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"porthole/app/threads"
	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

// A watched replay is slowed down: at full speed it is over before the eye has found the page.
const (
	watchedPace   = 350 * time.Millisecond
	watchedEnding = 900 * time.Millisecond
)

// driver is how the person's own replays appear to an agent that wants the page.
const driver = "the person's replay"

// Outcome is the conversation's card for one replay.
type Outcome struct {
	Result  replay.Result `json:"result"`
	Picture string        `json:"picture,omitempty"`
	// Sent is set once the person has sent its failure to the agent.
	Sent bool `json:"sent,omitempty"`
}

// OutcomeCard says "Journey passed" or "Journey failed".
var OutcomeCard = threads.NewCard[Outcome]("journey")

func (t *Thread) announce(result replay.Result) {
	if result.Interrupted {
		t.threads.Notice(t.ID, "Journey stopped: "+result.Title())
		return
	}
	outcome := Outcome{Result: result}
	var err error
	if result.Failure != nil && result.Failure.Picture != nil {
		outcome.Picture, err = t.shared.options.Store.SavePicture(t.ID, result.Failure.Picture)
		logFailure("keep a picture", err)
	}
	_, err = OutcomeCard.Post(t.threads, t.ID, outcome)
	logFailure("post a result", err)
}

// drive hands use the thread's own page.
func (t *Thread) drive(use func(*browserpane.Page) error) error {
	guard, err := t.guard(t.ctx)
	if err != nil {
		return err
	}
	page, err := guard.Drive(t.ctx, driver)
	if err != nil {
		return err
	}
	defer page.Release()
	return use(page)
}

// hooks are those of a replay that the person started: it passes gates, and asks them for codes.
func (t *Thread) hooks() replay.Hooks {
	return replay.Hooks{Code: func(ctx context.Context, name string) (string, error) {
		answer, err := t.threads.Ask(ctx, t.ID, threads.Question{
			Title: "A journey needs a code", Detail: "It is typed into the page, and not kept.", Input: name,
			Options: []threads.Option{{ID: "cancel", Label: "Cancel"}, {ID: "enter", Label: "Continue", Primary: true}},
		})
		if err == nil && (answer.Option != "enter" || strings.TrimSpace(answer.Text) == "") {
			err = errors.New("no code was given")
		}
		return strings.TrimSpace(answer.Text), err
	}}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Watch replays a journey in the thread's own browser, slowly enough to follow.
func (t *Thread) Watch(file string, params map[string]string, login string) error {
	return t.drive(func(page *browserpane.Page) error {
		request := workbench.Request{Params: params, Login: login, Shown: page.State(), Hooks: t.hooks()}
		request.BeforeStep = func(ctx context.Context, at journeys.Position, _ string) error {
			if at[0] <= 1 && len(at) == 1 {
				return nil
			}
			return pause(ctx, watchedPace)
		}
		request.Pages = func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
			page, release, err := replay.InPage(page)(ctx, shared)
			return page, func() { _ = pause(ctx, watchedEnding); release() }, err
		}
		t.Journeys.Run(t.ctx, t.Journeys.Library().Read(file), request)
		return nil
	})
}

// RunAll replays every enabled journey in the background, until one is interrupted.
func (t *Thread) RunAll() {
	for _, entry := range t.Journeys.Library().Enabled() {
		if t.Journeys.Run(t.ctx, entry, workbench.Request{Shown: t.shown(t.ctx), Hooks: t.hooks()}).Interrupted {
			break
		}
	}
}

// gatesApproved asks the person once about each version of a journey.
func (t *Thread) gatesApproved(ctx context.Context, plan *library.Plan) bool {
	if t.approved(plan.Digest) {
		return true
	}
	if _, declined := t.declined.Load(plan.Digest); declined {
		return false
	}
	var gates []string
	for _, gate := range plan.Gates {
		gates = append(gates, gate.String())
	}
	answer, err := t.threads.Ask(ctx, t.ID, threads.Question{
		Title:   fmt.Sprintf("Replay “%s” automatically?", plan.Name),
		Detail:  "It is new or has changed, and these steps would run without asking until it changes again.",
		Code:    strings.Join(gates, "\n"),
		Options: []threads.Option{{ID: "skip", Label: "Leave it out"}, {ID: "approve", Label: "Approve", Primary: true}},
	})
	switch {
	case err != nil:
		return false
	case answer.Option != "approve":
		t.declined.Store(plan.Digest, true)
		return false
	}
	logFailure("keep an approval", t.Approve(plan.Digest, true))
	return true
}

// Mend opens a journey for mending, and runs it up to a step if until is above 1.
func (t *Thread) Mend(file string, until int) error {
	return t.drive(func(page *browserpane.Page) error {
		err := t.Journeys.Mend(t.ctx, page, t.Journeys.Library().Read(file), nil)
		if err == nil && until > 1 {
			_, err = t.Journeys.Advance(t.ctx, page, until, t.hooks())
		}
		return err
	})
}

// Advance runs steps of the journey being mended, as Workbench.Advance does.
func (t *Thread) Advance(until int) error {
	return t.drive(func(page *browserpane.Page) error {
		_, err := t.Journeys.Advance(t.ctx, page, until, t.hooks())
		return err
	})
}
