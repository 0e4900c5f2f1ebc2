package workbenches

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
}

// OutcomeCard says "Journey passed" or "Journey failed".
var OutcomeCard = threads.NewCard[Outcome]("journey")

func (s *Service) announce(threadID string, result replay.Result) {
	if result.Interrupted {
		s.options.Threads.Notice(threadID, "Journey stopped: "+result.Title())
		return
	}
	outcome := Outcome{Result: result}
	var err error
	if result.Failure != nil && result.Failure.Picture != nil {
		outcome.Picture, err = s.options.Store.SavePicture(threadID, result.Failure.Picture)
		logFailure("keep a picture", err)
	}
	_, err = OutcomeCard.Post(s.options.Threads, threadID, outcome)
	logFailure("post a result", err)
}

// drive hands use the page of a thread's own browser.
func (s *Service) drive(threadID string, use func(*bench, *browserpane.Page) error) error {
	b, err := s.bench(threadID)
	if err != nil {
		return err
	}
	pane, err := s.options.Panes.Pane(threadID)
	if err != nil {
		return err
	}
	page, err := pane.Guard().Drive(b.ctx, driver)
	if err != nil {
		return err
	}
	defer page.Release()
	return use(b, page)
}

// shown is the state of a thread's browser, as a replay may know it.
func (s *Service) shown(threadID string) browserpane.State {
	pane, err := s.options.Panes.Pane(threadID)
	if err != nil {
		return browserpane.State{}
	}
	return pane.Guard().State()
}

// person oversees a replay that the person started: it passes gates, and asks them for codes.
func (s *Service) person(threadID string) replay.Overseer {
	return replay.Overseer{Code: func(ctx context.Context, name string) (string, error) {
		answer, err := s.options.Threads.Ask(ctx, threadID, threads.Question{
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
func (s *Service) Watch(threadID, file string, params map[string]string, login string) error {
	return s.drive(threadID, func(b *bench, page *browserpane.Page) error {
		request := workbench.Request{Params: params, Login: login, Shown: page.State(), Overseer: s.person(threadID)}
		request.BeforeStep = func(ctx context.Context, at journeys.Position, _ string) error {
			if at[0] <= 1 && len(at) == 1 {
				return nil
			}
			return pause(ctx, watchedPace)
		}
		request.Stage = func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
			page, release, err := replay.On(page)(ctx, shared)
			return page, func() { _ = pause(ctx, watchedEnding); release() }, err
		}
		b.Run(b.ctx, b.Library().Read(file), request)
		return nil
	})
}

// RunAll replays every journey in the background, until one is interrupted.
func (s *Service) RunAll(threadID string) error {
	b, err := s.bench(threadID)
	if err != nil {
		return err
	}
	for _, entry := range b.Library().List() {
		if b.Run(b.ctx, entry, workbench.Request{Shown: s.shown(threadID), Overseer: s.person(threadID)}).Interrupted {
			break
		}
	}
	return nil
}

// ReplayAutomatically replays a journey that nobody asked for, in the background and without a card.
// One with gates runs only if the person has approved it as it now stands, and they are asked once.
func (s *Service) ReplayAutomatically(ctx context.Context, threadID, file string) replay.Result {
	b, err := s.bench(threadID)
	if err != nil {
		return replay.Refused(file, file, err)
	}
	entry := b.Library().Read(file)
	plan, err := b.Library().Plan(entry)
	if err != nil {
		return replay.Refused(entry.Name, entry.File, err)
	}
	if len(plan.Gates) > 0 && !s.approved(b, plan.Digest) && !s.askApproval(ctx, b, plan) {
		result := replay.Refused(entry.Name, entry.File, errors.New("its gates are not approved for automatic replays"))
		result.NeedsApproval, result.Interrupted = true, ctx.Err() != nil
		return result
	}
	// A login chosen by a parameter can bring gates that the approved plan does not show.
	request := workbench.Request{Shown: s.shown(threadID)}
	request.Gate = func(_ context.Context, gate library.Gate) error {
		if !slices.ContainsFunc(plan.Gates, func(approved library.Gate) bool { return approved.At == gate.At }) {
			return errors.New("this gate is not approved for automatic replays")
		}
		return nil
	}
	return b.RunQuietly(ctx, plan, request)
}

func (s *Service) askApproval(ctx context.Context, b *bench, plan *library.Plan) bool {
	if _, declined := b.declined.Load(plan.Digest); declined {
		return false
	}
	var gates []string
	for _, gate := range plan.Gates {
		gates = append(gates, gate.String())
	}
	answer, err := s.options.Threads.Ask(ctx, b.threadID, threads.Question{
		Title:   fmt.Sprintf("Replay “%s” automatically?", plan.Name),
		Detail:  "It is new or has changed, and these steps would run without asking until it changes again.",
		Code:    strings.Join(gates, "\n"),
		Options: []threads.Option{{ID: "skip", Label: "Leave it out"}, {ID: "approve", Label: "Approve", Primary: true}},
	})
	switch {
	case err != nil:
		return false
	case answer.Option != "approve":
		b.declined.Store(plan.Digest, true)
		return false
	}
	logFailure("keep an approval", s.Approve(b.threadID, plan.Digest, true))
	return true
}

// Mend opens a journey for mending, and runs it up to a step if until is above 1.
func (s *Service) Mend(threadID, file string, until int) error {
	return s.drive(threadID, func(b *bench, page *browserpane.Page) error {
		err := b.Mend(b.ctx, page, b.Library().Read(file), nil)
		if err == nil && until > 1 {
			_, err = b.Advance(b.ctx, page, until, s.person(threadID))
		}
		return err
	})
}

// Advance runs steps of the journey being mended, as Workbench.Advance does.
func (s *Service) Advance(threadID string, until int) error {
	return s.drive(threadID, func(b *bench, page *browserpane.Page) error {
		_, err := b.Advance(b.ctx, page, until, s.person(threadID))
		return err
	})
}
