package threads

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads/agent"
)

// Question is something that only the person can decide.
type Question struct {
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	// Code is shown as it is, in a fixed-width font: a command, say.
	Code    string       `json:"code,omitempty"`
	Diffs   []agent.Diff `json:"diffs,omitempty"`
	Options []Option     `json:"options"`
	// Input, if set, names a field for the person to type in. What they type is never stored.
	Input string `json:"input,omitempty"`
	// Fields make it a form, which the primary option submits.
	Fields []agent.Field `json:"fields,omitempty"`
}

// Option is one button of a question.
type Option struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Primary bool   `json:"primary,omitempty"`
}

// Answer is what the person chose.
type Answer struct {
	Option string       `json:"option"`
	Text   string       `json:"text,omitempty"`
	Values agent.Values `json:"values,omitempty"`
}

// AskedQuestion is a question in a conversation.
type AskedQuestion struct {
	Question
	// Open is true while it can be answered.
	Open bool `json:"open"`
	// Chosen is the label of the answer, or the values of a form; it is "" for a question that was withdrawn.
	Chosen string `json:"chosen,omitempty"`
}

// Attention says that a thread needs the person.
type Attention struct {
	ThreadID string `json:"threadId"`
	Title    string `json:"title"`
	Body     string `json:"body"`
}

var (
	// QuestionCard is a question's entry.
	QuestionCard = NewCard[AskedQuestion]("question")
	// NeedsPerson is published when a thread asks, fails or finishes.
	NeedsPerson = events.NewTopic[Attention]("thread.attention")
	// ErrWithdrawn is Ask's error when the thread is stopped or deleted before the person answers.
	ErrWithdrawn = errors.New("the thread was stopped before the person answered")
)

type pendingQuestion struct {
	options []Option
	form    agent.Form
	// answer has room for one answer. Whoever takes the question out of liveThread.questions sends it, or closes it.
	answer chan Answer
}

// Ask puts a question in the conversation and waits for the first answer. If ctx ends first, it is withdrawn.
func (s *Service) Ask(ctx context.Context, threadID string, question Question) (Answer, error) {
	pending := &pendingQuestion{options: question.Options, form: agent.Form{Fields: question.Fields}, answer: make(chan Answer, 1)}
	id, err := s.openQuestion(threadID, question, pending)
	if err != nil {
		return Answer{}, err
	}
	s.callPerson(threadID, question.Title)

	withdraw := func() { s.closeQuestions(threadID, func(open int64) bool { return open == id }) }
	defer context.AfterFunc(ctx, withdraw)()
	defer context.AfterFunc(s.ctx, withdraw)()
	answer, answered := <-pending.answer

	closed := AskedQuestion{Question: question}
	if i := indexOfOption(question.Options, answer.Option); answered {
		closed.Chosen = question.Options[i].Label
		if question.Options[i].Primary {
			closed.Chosen = cmp.Or(pending.form.Describe(answer.Values), closed.Chosen)
		}
	}
	s.report(QuestionCard.Update(s, id, closed))
	switch {
	case answered:
		return answer, nil
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	}
	return Answer{}, ErrWithdrawn
}

// openQuestion makes the question answerable before anyone hears of it.
func (s *Service) openQuestion(threadID string, question Question, pending *pendingQuestion) (int64, error) {
	return QuestionCard.save(s, AskedQuestion{Question: question, Open: true}, func(data json.RawMessage) (entry store.Entry, err error) {
		err = s.change(threadID, func(l *liveThread) error {
			if entry, err = s.store.AddEntry(threadID, QuestionCard.kind, data); err != nil {
				return err
			}
			if l.questions == nil {
				l.questions = map[int64]*pendingQuestion{}
			}
			l.questions[entry.ID] = pending
			return nil
		})
		return entry, err
	})
}

// Answer answers an open question. Only the first answer counts.
func (s *Service) Answer(threadID string, questionID int64, answer Answer) error {
	return s.change(threadID, func(l *liveThread) error {
		pending, ok := l.questions[questionID]
		if !ok {
			return errors.New("That question is no longer open.")
		}
		i := indexOfOption(pending.options, answer.Option)
		if i < 0 {
			return fmt.Errorf("the question has no option %q", answer.Option)
		}
		if _, err := pending.form.Fill(answer.Values); err != nil && pending.options[i].Primary {
			return err
		}
		delete(l.questions, questionID)
		pending.answer <- answer
		return nil
	})
}

func (s *Service) closeQuestions(threadID string, which func(id int64) bool) {
	s.report(s.change(threadID, func(l *liveThread) error {
		for id, pending := range l.questions {
			if which(id) {
				delete(l.questions, id)
				close(pending.answer)
			}
		}
		return nil
	}))
}

func indexOfOption(options []Option, id string) int {
	return slices.IndexFunc(options, func(o Option) bool { return o.ID == id })
}

func (s *Service) callPerson(threadID, body string) {
	if thread, err := s.Get(threadID); err == nil {
		NeedsPerson.Publish(s.bus, Attention{ThreadID: threadID, Title: thread.Title, Body: body})
	}
}
