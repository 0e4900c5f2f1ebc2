package gateways

import (
	"context"

	"porthole/app/threads"
	"porthole/gateway"
)

// person puts the gateway's questions in a thread's conversation.
type person struct {
	threads  *threads.Service
	threadID string
}

func (p person) Ask(ctx context.Context, question gateway.Question) (gateway.Answer, error) {
	card := threads.Question{Title: question.Title, Detail: question.Detail, Code: question.Code}
	for _, choice := range question.Choices() {
		card.Options = append(card.Options, threads.Option{ID: string(choice), Label: choice.Label()})
	}
	last := &card.Options[len(card.Options)-1]
	last.Primary = true
	if question.Kind == gateway.AskText {
		card.Input, last.Label = "Code", "Continue"
	}
	answer, err := p.threads.Ask(ctx, p.threadID, card)
	return gateway.Answer{Choice: gateway.Choice(answer.Option), Text: answer.Text}, err
}
