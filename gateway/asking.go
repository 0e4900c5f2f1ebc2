package gateway

import (
	"context"
	"errors"
	"slices"
	"time"

	"porthole/internal/panics"
)

// Agents drop a silent call after 60 s, and one that reports progress after 300 s at the earliest.
const (
	silentWait   = 50 * time.Second
	progressWait = 280 * time.Second
)

var (
	errDenied = blocked(VerdictDenied, "the person did not allow this",
		"do not try again; say what you wanted to do and why")
	errStillWaiting = blocked(VerdictUnanswered, "still waiting for the person's answer",
		"make the same call again to go on waiting")
	errWithdrawn = blocked(VerdictUnanswered, "the question was withdrawn before the person answered",
		"make the call again if it is still wanted")
)

// openQuestion outlives a call that gave up waiting, so that the person sees one card however long they take.
type openQuestion struct {
	Question
	request  string // the call that it is about: an answer counts for no other
	awaited  bool   // a call is waiting for it now
	withdraw context.CancelCauseFunc
	settled  chan struct{}
	answer   Answer
	err      error
}

// ask puts a question to the person and waits. Any answer but yes is an error.
func (c *call) ask(question Question) (Answer, error) {
	began := time.Now()
	defer func() { c.waited += time.Since(began) }()

	limit := silentWait
	if c.request.Params.GetProgressToken() != nil {
		limit = progressWait
	}
	giveUp := time.NewTimer(limit - min(limit, time.Since(c.record.Time)))
	defer giveUp.Stop()

	open, err := c.thread.openQuestion(c, question)
	if err != nil {
		return Answer{}, err
	}
	select {
	case <-open.settled:
		c.thread.dropQuestion(open)
		if open.err == nil && open.answer.Choice == Deny {
			return Answer{}, errDenied
		}
		return open.answer, open.err
	case <-giveUp.C:
		c.thread.mu.Lock()
		open.awaited = false
		c.thread.mu.Unlock()
		return Answer{}, errStillWaiting
	case <-c.ctx.Done():
		c.thread.dropQuestion(open)
		return Answer{}, errWithdrawn
	}
}

// openQuestion reuses the question that the same request left open. Otherwise it withdraws those left open, and asks.
func (t *Thread) openQuestion(c *call, question Question) (*openQuestion, error) {
	request := c.request.Params.Name + string(c.request.Params.Arguments)
	t.mu.Lock()
	defer t.mu.Unlock()
	// No answer could let such a call go on.
	if t.takeOvers != c.takeOvers {
		return nil, errTakenOver
	}
	for open := range t.questions {
		if open.awaited {
			continue
		}
		if open.request == request && open.Question == question {
			open.awaited = true
			return open, nil
		}
		open.withdraw(errWithdrawn)
		delete(t.questions, open)
	}

	person := t.config.Person
	if person == nil {
		person = elicitation{c.request.Session}
	}
	ctx, withdraw := context.WithCancelCause(context.WithoutCancel(c.ctx))
	open := &openQuestion{Question: question, request: request, awaited: true, withdraw: withdraw, settled: make(chan struct{})}
	t.questions[open] = struct{}{}
	go func() {
		defer close(open.settled)
		defer panics.Recover("a question", &open.err)
		open.answer, open.err = person.Ask(ctx, question)
		switch {
		case errors.Is(context.Cause(ctx), errAlreadyAllowed):
			open.answer, open.err = Answer{Choice: AllowForThread}, nil
		case ctx.Err() != nil:
			open.answer, open.err = Answer{}, context.Cause(ctx)
		case open.err != nil:
			if !isExplained(open.err) {
				open.err = blocked(VerdictUnanswered, open.err.Error(), "stop and wait for the person")
			}
		case !slices.Contains(question.Choices(), open.answer.Choice):
			open.answer = Answer{Choice: Deny}
		case open.answer.Choice == AllowForThread:
			t.allowForThread(open)
		}
	}()
	return open, nil
}

func (t *Thread) dropQuestion(open *openQuestion) {
	open.withdraw(errWithdrawn)
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.questions, open)
}

// withdrawQuestionsLocked takes every question off the screen, and forgets answers that no call has used.
func (t *Thread) withdrawQuestionsLocked(cause error) {
	for open := range t.questions {
		open.withdraw(cause)
	}
	clear(t.questions)
}
